"""Tables 3 to 11 and Figure 3: three classifiers, three ensembles and their fuzzy fusion."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from faultcast.core.dataset import Dataset
from faultcast.estimators.systems.fuzzy import mamdani
from faultcast.evaluation.confusion import Confusion
from faultcast.evaluation.reproduction import leaking
from faultcast.evaluation.reproduction.answers import ONLY, baselines
from faultcast.evaluation.reproduction.experiments import (
    Claim,
    Entry,
    Experiment,
    Plans,
    Settings,
    Study,
    confusion_figures,
    figures_of,
)
from faultcast.evaluation.reproduction.fusion_system.fits import ON_TRAINING_ROWS, system
from faultcast.evaluation.reproduction.runner import Runner, Trial
from faultcast.recipes.recipe import RecipeChoice

FUSED = "fused"
# Tables 4 to 9: on the test rows, then on the training rows.
PRINTED = {
    "naive-bayes": (Confusion(46, 80, 82, 865), Confusion(80, 145, 220, 2061)),
    "svm": (Confusion(24, 40, 104, 905), Confusion(40, 71, 260, 2135)),
    "c45": (Confusion(51, 61, 77, 884), Confusion(100, 84, 200, 2122)),
    "bagging": (Confusion(55, 32, 73, 913), Confusion(164, 1, 136, 2205)),
    "voting": (Confusion(58, 48, 70, 897), Confusion(39, 10, 261, 2196)),
    "stacking": (Confusion(54, 34, 74, 911), Confusion(53, 5, 247, 2201)),
}
PRINTED_FUSED = Confusion(62, 19, 66, 926)
PRINTED_FEATURES = [
    "LOC_BLANK",
    "LOC_CODE_AND_COMMENT",
    "CYCLOMATIC_DENSITY",
    "PARAMETER_COUNT",
    "HALSTEAD_CONTENT",
    "NUM_OPERATORS",
    "PERCENT_COMMENTS",
]

# The paper names the settings that it tuned, but not the values that it tried.
_GRID = {"C": (1.0, 10.0), "degree": (1, 2), "confidence": (0.1, 0.3, 0.5)}
_MEASURES = ("accuracy", "recall")
_LEAK = f"{leaking.COPIES}, and the tuned system is the one that did best on the test rows"
_NOTES = [
    "The paper's column is one 70:30 split. The fair one has three folds.",
    "Table 12 lists figures of other papers, which are not rerun.",
]


def study(datasets: Sequence[Dataset], settings: Settings, runner: Runner) -> Study:
    (dataset,), seed = datasets, settings.seed
    plans = Plans.held_out(dataset, 0.3, seed)
    seven = replace(dataset, features=dataset.features.select(PRINTED_FEATURES))
    on_seven = Plans(*(replace(plan, dataset=seven) for plan in plans))
    unselected = RecipeChoice("isdps", select="none")
    whole = plans.submit(runner, system, choice=RecipeChoice("isdps"))
    with_all = plans.submit(runner, system, choice=unselected)
    with_seven = on_seven.submit(runner, system, choice=unselected)
    tried = [
        runner.submit(plans.paper_protocol, system, choice=RecipeChoice("isdps", params=params))
        for params in (dict(zip(_GRID, values, strict=True)) for values in product(*_GRID.values()))
    ]
    simple = plans.submit(runner, baselines)
    runner.finish()

    fused, beside = confusion_figures(PRINTED_FUSED), simple.baseline_entries()
    tested = [whole.entry(name, confusion_figures(PRINTED[name][0]), name) for name in PRINTED]
    tested += [whole.entry(FUSED, fused), _tuned_on_test_rows(tried), *beside]
    selections = [whole.entry("FEFS"), with_seven.entry("the paper's seven", fused)]
    selections += [with_all.entry("all features"), *beside]
    experiments = [
        Experiment("test", "Tables 4 to 11: on the test rows", _MEASURES, tested, _LEAK),
        _on_training_rows(whole.paper_protocol),
        Experiment(
            "features", "Table 3: the system by its features", _MEASURES, selections, leaking.COPIES
        ),
    ]
    kept = whole.paper_protocol.answers[0].findings["features_kept"]
    findings = [
        f"On the paper's split FEFS kept {len(kept)} features, {len({*kept} & {*PRINTED_FEATURES})}"
        f" of them among the paper's seven: {', '.join(kept)}."
    ]
    notes = ["Quick run: nothing is cut, as the full run is short."] * settings.quick + _NOTES
    return Study(experiments, [Claim("test", FUSED, "accuracy")], [_surface()], findings, notes)


def _tuned_on_test_rows(tried: list[Trial]) -> Entry:
    scores = (figures_of(*trial.rounds(ONLY)) for trial in tried)
    best = max(scores, key=lambda figures: figures["accuracy"] or 0.0)
    return Entry(f"{FUSED}, tuned", paper_protocol=best, table=tried[0].plan.dataset.name)


def _on_training_rows(trial: Trial) -> Experiment:
    entries = [
        Entry(
            name,
            confusion_figures(confusion),
            figures_of(*trial.rounds(ON_TRAINING_ROWS + name)),
            table=trial.plan.dataset.name,
        )
        for name, (_, confusion) in PRINTED.items()
    ]
    leak = "the figures for training rows score the very rows that were learnt"
    return Experiment("training", "Table 11: on the training rows", _MEASURES, entries, leak)


def _surface() -> dict[str, Any]:
    risks = np.linspace(0, 1, 41)
    bagging, voting = (axis.ravel() for axis in np.meshgrid(risks, risks))
    heights = mamdani(np.column_stack([bagging, voting, np.full(len(bagging), 0.525)]))
    return {
        "kind": "surface",
        "experiment": "test",
        "title": "Figure 3: the rule surface, while stacking is undecided",
        "labels": ["Risk by bagging", "Risk by voting", "Fused output"],
        "heights": heights.reshape(len(risks), -1).round(4).tolist(),
    }
