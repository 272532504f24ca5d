"""Sections 5.1 to 5.5: selectors, the ensemble beside its members, and how many it needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from faultcast.core.dataset import Dataset
from faultcast.evaluation.reproduction import leaking
from faultcast.evaluation.reproduction.answers import baselines
from faultcast.evaluation.reproduction.average_probability.fits import (
    ALL,
    ENSEMBLE,
    GREEDY,
    GREEDY_G_MEAN,
    LEARNERS,
    MEMBERS,
    RANKINGS,
    answer_name,
    first_members,
    selected_on_inner_folds,
    selected_on_test_rows,
)
from faultcast.evaluation.reproduction.experiments import (
    MEAN,
    Claim,
    Entry,
    Experiment,
    Plans,
    Settings,
    Study,
    Trials,
    with_means,
)
from faultcast.evaluation.reproduction.runner import Runner

QUICK_TABLES = ("ant-1.7", "KC3", "PC2")
NEAR_ONE = ("MC1", "PC2", "PC4")
# AUC by table, learner and selection, as the text gives them.
PRINTED = {
    (MEAN, ENSEMBLE, ALL): 0.83,
    (MEAN, "weighted-svm", ALL): 0.78,
    (MEAN, "random-forest", ALL): 0.80,
    ("PC2", ENSEMBLE, ALL): 0.92,
    ("PC2", "weighted-svm", ALL): 0.54,
    ("PC2", "random-forest", ALL): 0.74,
    ("PC2", "weighted-svm", GREEDY): 0.85,
    ("ant-1.7", "weighted-svm", ALL): 0.04,
    ("ant-1.7", "weighted-svm", GREEDY): 0.90,
} | {(table, ENSEMBLE, GREEDY): 1.0 for table in NEAR_ONE}

_LEAK = f"subsets of features are scored and chosen on the test rows, and {leaking.COPIES}"
_NOTES = [
    "The printed figures come from the paper's text. Where it says that an AUC approaches 1, "
    "1 is shown. It names no set for 0.83, 0.78 and 0.80, which stand here as means.",
    "The text gives the last two of those in both orders, and gives the weighted SVM on PC2 as "
    "both 0.54 and 0.78.",
    "The paper names no version of the NASA sets, so these are the uncleaned ones.",
    "Its column is one 70:30 split, with few defects to test on. The fair one has three folds.",
    "A small ensemble stands in for the learner while the greedy search orders the features.",
    "For the G-mean, a learner flags rows above its mean risk on the training rows.",
    "The paper also tries more than eight members, but does not name them.",
]


def study(datasets: Sequence[Dataset], settings: Settings, runner: Runner) -> Study:
    trials, simple, seed = [], [], settings.seed
    for dataset in datasets:
        if settings.quick and dataset.name not in QUICK_TABLES:
            continue
        plans = Plans.held_out(dataset, 0.3, seed)
        theirs = runner.submit(plans.paper_protocol, selected_on_test_rows)
        trials.append(Trials(theirs, runner.submit(plans.fair, selected_on_inner_folds)))
        simple.append(plans.submit(runner, baselines, at_defect_rate=True))
    runner.finish()

    def compared(methods: dict[str, tuple[str, str]]) -> list[Entry]:
        """Each method is a learner and a selection."""
        entries = []
        for both, beside in zip(trials, simple, strict=True):
            entries += [both.entry(name, answer=answer_name(*methods[name])) for name in methods]
            entries += beside.baseline_entries()
        return list(_with_printed(with_means(entries), methods))

    def learners(selection: str) -> list[Entry]:
        return compared({learner: (learner, selection) for learner in LEARNERS})

    selections = (ALL, *RANKINGS, GREEDY, GREEDY_G_MEAN)
    selectors = compared({selection: (ENSEMBLE, selection) for selection in selections})
    sizes = compared({name: (name, ALL) for name in map(first_members, range(1, len(MEMBERS) + 1))})
    enhanced, by_g_mean, both = learners(GREEDY), learners(GREEDY_G_MEAN), ("auc", "g_mean")
    experiments = [
        Experiment("selectors", "Table 3: the ensemble by selector", both, selectors, _LEAK),
        Experiment("learners", "Table 2: on all features", both, learners(ALL), leaking.COPIES),
        Experiment("enhanced", "Table 4: after greedy selection", both, enhanced, _LEAK),
        Experiment("g_mean", "Table 5: selected by G-mean", both, by_g_mean, _LEAK),
        Experiment("members", "Section 5.3: adding members", ("auc",), sizes, leaking.COPIES),
    ]
    tables = [both.fair.plan.dataset.name for both in trials]
    claims = [Claim("enhanced", ENSEMBLE, "auc", table) for table in NEAR_ONE if table in tables]
    findings = [_best_g_mean(by_g_mean), *map(_kept, trials)]
    cut = [f"Quick run: only {', '.join(tables)}."] * settings.quick
    return Study(experiments, claims, list(map(_paths, trials)), findings, cut + _NOTES)


def _with_printed(entries: list[Entry], methods: dict[str, tuple[str, str]]) -> Iterator[Entry]:
    """A table's own row is shown where the paper has a figure for it."""
    for entry in entries:
        printed = PRINTED.get((entry.table, *methods.get(entry.method, ("", ""))))
        yield entry if printed is None else replace(entry, printed={"auc": printed}, detail=False)


def _best_g_mean(entries: list[Entry]) -> str:
    own = [entry for entry in entries if entry.method == ENSEMBLE and entry.table != MEAN]
    best = max(own, key=lambda entry: entry.paper_protocol["g_mean"] or 0.0)
    return (
        "The paper claims a G-mean of 1 and names no set. Under its leaking protocol our highest "
        f"is {best.paper_protocol['g_mean']:.3f}, on {best.table}, where the fair one is "
        f"{best.fair['g_mean']:.3f}."
    )


def _kept(both: Trials) -> str:
    theirs, fair = ([given.findings["kept"][GREEDY] for given in trial.answers] for trial in both)
    always = [name for name in fair[0] if all(name in kept for kept in fair)]
    return (
        f"On {both.fair.plan.dataset.name}, greedy selection on the test rows kept "
        f"{', '.join(theirs[0])}. Kept in every fair fold: {', '.join(always) or 'none'}."
    )


def _paths(both: Trials) -> dict[str, Any]:
    return {
        "kind": "lines",
        "experiment": "selectors",
        "title": f"{both.fair.plan.dataset.name}: the ensemble as features are added (leaking)",
        "labels": ["Features", "AUC on the test rows"],
        "series": both.paper_protocol.answers[0].findings["paths"],
    }
