"""Tables 1 to 4 and Figures 3 to 7: seventeen learners and their ensembles on one set."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, NamedTuple

from faultcast.core.dataset import Dataset
from faultcast.evaluation.curves import mean_curves
from faultcast.evaluation.protocols import Protocol
from faultcast.evaluation.reproduction import leaking
from faultcast.evaluation.reproduction.answers import ONLY, baselines, recipe
from faultcast.evaluation.reproduction.experiments import (
    Claim,
    Experiment,
    Figures,
    Plans,
    Settings,
    Study,
    Trials,
    figures_of,
)
from faultcast.evaluation.reproduction.learning_paradigms import printed
from faultcast.evaluation.reproduction.runner import Runner, Trial
from faultcast.evaluation.statistics.intervals import mean_interval
from faultcast.evaluation.statistics.paired import paired_t_test
from faultcast.recipes.catalog import find_recipe
from faultcast.recipes.recipe import RecipeChoice

BEST = "gradient-boosting"


class _Family(NamedTuple):
    key: str
    title: str
    printed: dict[str, Figures]
    ensemble: str | None = None
    labelled: float = 1.0
    plotted: bool = True


_FAMILIES = (
    _Family("supervised", "Table 1 and Figure 3: supervised", printed.SUPERVISED),
    _Family("bagged", "Figure 4: bagging", printed.BAGGED, "bagging"),
    _Family("boosted", "Figure 5: boosting", printed.BOOSTED, "boosting"),
    _Family("stacked", "Figure 6: stacking", printed.STACKED),
    _Family("semi", "Table 3: semi-supervised", printed.SEMI_SUPERVISED, None, 0.5, plotted=False),
    _Family("self", "Table 4: self-supervised", printed.SELF_SUPERVISED, plotted=False),
)
_NOTES = [
    "The paper calls its data GHPR, but the counts that it gives are those of PROMISE's kc1.",
    "The paper's column is one 80:20 split. The fair one has five such folds.",
    "Table 1 appears to take clean as the positive class, with the confusion matrix transposed. "
    "Its rates stand here under their usual names; its F1, FNR and R squared are left out.",
    "The printed confusion matrix has 1,332 positive rows of 2,109, but the set has 326 "
    "defective ones, and a test set 422 rows.",
]


def study(datasets: Sequence[Dataset], settings: Settings, runner: Runner) -> Study:
    (dataset,), seed = datasets, settings.seed
    plans = Plans.held_out(dataset, 0.2, seed)
    if settings.quick:
        plans = plans._replace(fair=replace(plans.fair, splits=plans.fair.splits[:1]))
    ten = Protocol("k-fold", folds=10)
    folds = Plans(leaking.split_at_random(dataset, ten, seed), ten(dataset, [seed]))
    families = {family.key: dict(_submit(family, plans, runner)) for family in _FAMILIES}
    tested = {
        name: folds.submit(runner, recipe, choice=RecipeChoice(name))
        for name in printed.SIGNIFICANCE
    }
    simple, simple_in_folds = plans.submit(runner, baselines), folds.submit(runner, baselines)
    runner.finish()

    experiments = []
    plots: list[dict[str, Any]] = []
    for family in _FAMILIES:
        trials = families[family.key]
        entries = [trials[name].entry(name, family.printed[name]) for name in trials]
        entries += simple.baseline_entries()
        measures = ("accuracy", "auc")
        experiments.append(Experiment(family.key, family.title, measures, entries, leaking.COPIES))
        plots += _curves(family, trials) if family.plotted else []
    experiments.insert(1, _significance(tested, simple_in_folds))
    notes = ["Quick run: the fair column has one of its five folds, except in Table 2."]
    notes = notes * settings.quick + _NOTES
    if not find_spec("jax"):
        notes.append('The five networks were left out. They need: pip install ".[neural]"')
    return Study(experiments, [Claim("supervised", BEST, "accuracy")], plots, notes=notes)


def _submit(family: _Family, plans: Plans, runner: Runner) -> Iterator[tuple[str, Trials]]:
    plans = Plans(*(plan.with_labelled_share(family.labelled) for plan in plans))
    for name in family.printed:
        if find_recipe(name).extra is None or find_spec("jax"):
            choice = RecipeChoice(name, ensemble=family.ensemble)
            yield name, plans.submit(runner, recipe, choice=choice)


def _curves(family: _Family, trials: dict[str, Trials]) -> Iterator[dict[str, Any]]:
    for side, protocol in enumerate(("the paper's way (leaking)", "fair")):
        yield {
            "kind": "curves",
            "experiment": family.key,
            "title": f"ROC and precision-recall curves, {protocol}",
            "curves": {name: mean_curves(trials[name][side].rounds(ONLY)) for name in trials},
        }


def _significance(tested: dict[str, Trials], simple: Trials) -> Experiment:
    entries = []
    for name, trials in tested.items():
        entry = trials.entry(name, printed.SIGNIFICANCE[name])
        # Folds share their training rows, which the paper's plain t-test does not allow for.
        overlap = 1 / (len(trials.fair.keys) - 1)
        theirs = _tested(trials.paper_protocol, tested[BEST].paper_protocol, 0.0)
        fair = _tested(trials.fair, tested[BEST].fair, overlap)
        entries.append(
            replace(
                entry,
                paper_protocol={**entry.paper_protocol, **theirs},
                fair={**entry.fair, **fair},
            )
        )
    title = f"Table 2: ten folds, and the t-test against {BEST}"
    entries += simple.baseline_entries()
    return Experiment("significance", title, ("accuracy", "p_value"), entries, leaking.COPIES)


def _tested(trial: Trial, best: Trial, test_to_train: float) -> Figures:
    own, others = (
        [figures_of(given.predictions[ONLY])["accuracy"] or 0.0 for given in one.answers]
        for one in (trial, best)
    )
    interval = mean_interval(own, test_to_train)
    return {
        "margin": (interval.high - interval.low) / 2 if interval else None,
        "p_value": None if trial is best else paired_t_test(own, others, test_to_train),
    }
