"""Tables 5 to 12: twelve learners on eight NASA sets, with and without SMOTE."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from faultcast.core.dataset import Dataset
from faultcast.evaluation.protocols import Protocol
from faultcast.evaluation.reproduction import leaking
from faultcast.evaluation.reproduction.answers import baselines, recipe
from faultcast.evaluation.reproduction.experiments import (
    Claim,
    Entry,
    Experiment,
    Figures,
    Plans,
    Settings,
    Study,
    Trials,
    with_means,
)
from faultcast.evaluation.reproduction.runner import Runner
from faultcast.recipes.recipe import RecipeChoice

FORESTS = ("cs-forest", "forest-pa", "functional-tree")
SINGLE = (*FORESTS, "naive-bayes", "1nn", "c45")
ENSEMBLES = tuple(f"{kind}{forest}" for forest in FORESTS for kind in ("", "bagged-", "boosted-"))

_TEN_FOLDS = Protocol("k-fold", folds=10)
_LEAK = "SMOTE runs before the split, so training rows are interpolated from test rows"
# The key, the paper's tables, the learners and the balancing.
_EXPERIMENTS = (
    ("original", "Tables 5 and 6", SINGLE, "none"),
    ("smote", "Tables 7 and 8, with SMOTE", SINGLE, "smote"),
    ("ensembles", "Tables 9 and 10", ENSEMBLES, "none"),
    ("ensembles_smote", "Tables 11 and 12, with SMOTE", ENSEMBLES, "smote"),
)
_NOTES = [
    "Both columns use ten folds and the learners as the paper ran them: CS-Forest with WEKA's "
    "backward costs, and a functional tree whose scores are 0 or 1.",
    "Without SMOTE the paper's protocol is fair, so both columns come from the same fits.",
    "Tables 13 and 14 repeat these figures beside those of other papers, which are not rerun.",
]


def study(datasets: Sequence[Dataset], settings: Settings, runner: Runner) -> Study:
    smallest = min(datasets, key=len)
    comparisons = {
        key: [
            _Comparison(dataset, learners, balance, settings.seed, runner)
            for dataset in ([smallest] if settings.quick and learners is ENSEMBLES else datasets)
        ]
        for key, _, learners, balance in _EXPERIMENTS
    }
    runner.finish()
    printed, experiments = _printed(), []
    for key, tables, _, balance in _EXPERIMENTS:
        entries = [entry for each in comparisons[key] for entry in each.entries(printed)]
        count = len(comparisons[key])
        experiments.append(
            Experiment(
                key,
                f"{tables}: {f'mean of {count} sets' if count > 1 else smallest.name}",
                ("accuracy", "auc"),
                with_means(entries) if count > 1 else entries,
                _LEAK if balance == "smote" else None,
            )
        )
    cut = [f"Quick run: bagging and boosting ran on {smallest.name} alone."] * settings.quick
    claims = [Claim("smote", forest, "auc") for forest in ("cs-forest", "forest-pa")]
    return Study(experiments, claims, notes=[*cut, *_NOTES])


class _Comparison:
    """Learners on one set."""

    def __init__(
        self, dataset: Dataset, learners: Sequence[str], balance: str, seed: int, runner: Runner
    ) -> None:
        self._balance, self._table = balance, dataset.name
        whole = dataset
        if balance != "none":
            whole = leaking.balanced_before_splitting(dataset, balance, seed)
        plans = Plans(leaking.split_at_random(whole, _TEN_FOLDS, seed), _TEN_FOLDS(dataset, [seed]))
        self._baselines = plans.submit(runner, baselines)
        self._trials = {}
        for name in learners:
            theirs, fair = (
                runner.submit(
                    plan,
                    recipe,
                    choice=_as_run(name, inside_folds),
                    labels_as_scores=name == "functional-tree",
                )
                for plan, inside_folds in zip(plans, ("none", balance), strict=True)
            )
            self._trials[name] = Trials(theirs, fair)

    def entries(self, printed: dict[tuple[str, ...], Figures]) -> Iterator[Entry]:
        for name, trials in self._trials.items():
            yield trials.entry(name, printed.get((self._balance, name, self._table)))
        yield from self._baselines.baseline_entries()


def _as_run(name: str, balance: str) -> RecipeChoice:
    """The settings that give the paper's figures, which are not quite those that it states."""
    params: dict[str, object] = {}
    if name.endswith("cs-forest"):
        params["cost_matrix"] = [[1, 1], [5, 0]]
    if name.endswith("functional-tree"):
        params["model_type"] = "inner"
    if name.startswith("boosted-"):
        params["resample"] = True
    return RecipeChoice(name, balance, params=params)


def _printed() -> dict[tuple[str, ...], Figures]:
    with Path(__file__).with_name("printed.csv").open(encoding="utf-8", newline="") as file:
        return {
            (row["balance"], row["recipe"], row["table"]): {
                measure: float(row[measure]) for measure in ("accuracy", "auc")
            }
            for row in csv.DictReader(file)
        }
