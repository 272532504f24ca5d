"""Tables 4 to 15: samplers, the ant colony, nine classifiers and the best two joined."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from faultcast.core.dataset import Dataset
from faultcast.evaluation.confusion import Confusion
from faultcast.evaluation.protocols import Protocol
from faultcast.evaluation.reproduction import leaking
from faultcast.evaluation.reproduction.answers import baselines, recipe
from faultcast.evaluation.reproduction.dynamic_classifier.fits import (
    PRINTED_FORESTS,
    SMALL_FORESTS,
    TUNED,
    UNTUNED,
    fixed_members,
    whole_system,
)
from faultcast.evaluation.reproduction.experiments import (
    Claim,
    Entry,
    Experiment,
    Figures,
    Plans,
    Settings,
    Study,
    Trials,
    confusion_figures,
)
from faultcast.evaluation.reproduction.runner import Fit, Runner
from faultcast.recipes.recipe import RecipeChoice

QUICK_ROWS, QUICK_FOLDS = 4000, 3

# Table 11, as the text gives it. Its random forest is the tuned one.
PRINTED: dict[str, Figures] = {
    "decision-tree": confusion_figures(Confusion(11237, 2033, 428, 9605)),
    "logistic": confusion_figures(Confusion(7720, 3299, 3945, 8339)),
    "gradient-boosting": confusion_figures(Confusion(8934, 3231, 2731, 8407)),
    "adaboost": confusion_figures(Confusion(8718, 3539, 2947, 8099)),
    "extra-trees": confusion_figures(Confusion(11209, 1048, 456, 10590)),
    "bagging": confusion_figures(Confusion(11238, 1413, 427, 10225)),
    "random-forest": {"accuracy": 0.9238},
    "knn": confusion_figures(Confusion(10451, 3319, 1214, 8319)),
    "naive-bayes": confusion_figures(Confusion(3267, 907, 8398, 10731)),
    UNTUNED: {"accuracy": 0.9391},
    TUNED: confusion_figures(Confusion(11208, 911, 457, 10727)),
}
_PRINTED_SAMPLERS = {"oversample": 0.9379, "undersample": 0.7548}
_PRINTED_COUNTS = {"none": (38838, 8780), "oversample": (38838, 38838), "undersample": (8780, 8780)}
_OTHER_SELECTORS = ("none", "variance", "chi2", "info-gain")

_HOLD_OUT = Protocol("hold-out", test_share=0.3)
_LEAK = (
    "the table is resampled before the split, so that copies of test rows are trained on, and "
    "features, members and their sizes are chosen on the test rows"
)
_NOTES = [
    "The public copy of the unified set has 34,063 of the paper's 47,618 rows.",
    "The printed figures come from the paper's text; those of Tables 14 and 15 are not in it.",
    "Members see logged metrics, which helps logistic regression, k-NN and naive Bayes.",
    "Under the paper's protocol the test rows are half defective, so all clean scores 50%.",
]


def study(datasets: Sequence[Dataset], settings: Settings, runner: Runner) -> Study:
    (dataset,), seed, runs = datasets, settings.seed, settings.colony_runs
    notes = list(_NOTES)
    if settings.quick:
        drawn = np.random.default_rng(seed).permutation(len(dataset))[:QUICK_ROWS]
        dataset = dataset.take(np.sort(drawn))
        notes.insert(0, f"Quick run: {len(dataset):,} of the rows, and {QUICK_FOLDS} folds.")
    balanced = {
        balance: leaking.balanced_before_splitting(dataset, balance, seed)
        for balance in _PRINTED_COUNTS
    }

    def plans_of(protocol: Protocol, balance: str = "oversample") -> Plans:
        theirs = leaking.split_at_random(balanced[balance], protocol, seed)
        return Plans(theirs, protocol(dataset, [seed]))

    plans = plans_of(_HOLD_OUT)
    submit = partial(_submit, runner, plans)
    system, simple = submit(whole_system, colony_runs=runs), plans.submit(runner, baselines)
    others = {
        name: submit(fixed_members, members=SMALL_FORESTS, select=name) for name in _OTHER_SELECTORS
    }
    samplers = {
        balance: _forest(runner, plans_of(_HOLD_OUT, balance), balance)
        for balance in _PRINTED_SAMPLERS
    }
    runner.finish()
    found = [trial.answers[0].findings for trial in system]
    folds = plans_of(Protocol("k-fold", folds=QUICK_FOLDS if settings.quick else 10))
    validate = partial(runner.submit, fit=fixed_members, members=PRINTED_FORESTS)
    validated = Trials(
        validate(folds.paper_protocol, leak=True, select=found[0]["features"]),
        validate(folds.fair, leak=False, select="aco", colony_runs=runs),
    )
    simple_in_folds = folds.submit(runner, baselines)
    runner.finish()

    def experiment(key: str, title: str, entries: list[Entry], beside: Trials) -> Experiment:
        entries = entries + beside.baseline_entries()
        return Experiment(key, title, ("accuracy", "mcc"), entries, _LEAK)

    sampled = [samplers[b].entry(b, {"accuracy": score}) for b, score in _PRINTED_SAMPLERS.items()]
    members = [system.entry(name, figures, name) for name, figures in PRINTED.items()]
    ablation = [trials.entry(name) for name, trials in others.items()]
    ablation += [system.entry("aco"), system.entry("aco, tuned", answer=TUNED)]
    title = f"Table 14: {len(folds.fair.splits)} folds, with the printed sizes of both forests"
    experiments = [
        _class_counts(balanced),
        experiment("samplers", "Table 6: a random forest after each sampler", sampled, simple),
        experiment("classifiers", "Tables 7 to 13: the classifiers", members, simple),
        experiment("folds", title, [validated.entry(TUNED)], simple_in_folds),
        experiment("ablation", "Table 15: selectors, for two small forests", ablation, simple),
    ]
    findings = [
        _choices("Under the paper's protocol", found[0]),
        _choices("Under the fair one", found[1]),
        "The paper kept 34 features, extra trees of 10 and a random forest of 164.",
    ]
    plots = [_frequencies(found, runs)] if runs > 1 else []
    return Study(experiments, [Claim("classifiers", TUNED, "accuracy")], plots, findings, notes)


def _submit(runner: Runner, plans: Plans, fit: Fit, **options: Any) -> Trials:
    return Trials(
        runner.submit(plans.paper_protocol, fit, leak=True, **options),
        runner.submit(plans.fair, fit, leak=False, **options),
    )


def _forest(runner: Runner, plans: Plans, balance: str) -> Trials:
    forest = RecipeChoice("random-forest")
    return Trials(
        runner.submit(plans.paper_protocol, recipe, choice=forest),
        runner.submit(plans.fair, recipe, choice=replace(forest, balance=balance)),
    )


def _class_counts(balanced: dict[str, Dataset]) -> Experiment:
    entries = [
        Entry(
            balance,
            dict(zip(("clean", "defective"), _PRINTED_COUNTS[balance], strict=True)),
            {"clean": len(dataset) - dataset.n_defective, "defective": dataset.n_defective},
            table=dataset.name,
        )
        for balance, dataset in balanced.items()
    ]
    title = "Tables 4 and 5: rows after each sampler"
    return Experiment("counts", title, ("clean", "defective"), entries)


def _choices(protocol: str, found: dict[str, Any]) -> str:
    members = (str(RecipeChoice(name, params=tuned)) for name, tuned in found["members"].items())
    return (
        f"{protocol}, the colony kept {len(found['features'])} features, and the members are "
        f"{' and '.join(members)}."
    )


def _frequencies(found: list[dict[str, Any]], runs: int) -> dict[str, Any]:
    theirs, fair = (each["selection_frequency"] for each in found)
    return {
        "kind": "shares",
        "experiment": "ablation",
        "title": f"How often {runs} colony runs chose each feature",
        "label": "Share of runs",
        "series": {"paper's way (leaking)": theirs, "fair": fair},
    }
