"""An experiment in three columns: printed, ours under the paper's protocol, and ours if fair."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from math import sqrt
from statistics import fmean
from typing import Any, NamedTuple

from faultcast.core.dataset import Dataset
from faultcast.core.predictions import Predictions
from faultcast.core.ranking import auc
from faultcast.evaluation.confusion import Confusion
from faultcast.evaluation.measures import mean_of_defined
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.protocols import Protocol
from faultcast.evaluation.reproduction.answers import BASELINES, ONLY
from faultcast.evaluation.reproduction.leaking import split_at_random
from faultcast.evaluation.reproduction.runner import Fit, Runner, Trial

Figures = Mapping[str, float | None]

COLUMNS = ("printed", "paper_protocol", "fair")
MEAN = "mean"


def confusion_figures(confusion: Confusion) -> Figures:
    """The counts, their rates, and the errors of the labels, which is how the papers take them."""
    rates = confusion.rates()
    wrong, defective = rates["miss_rate"], confusion.tp + confusion.fn
    assert wrong is not None
    share = defective / (defective + confusion.tn + confusion.fp)
    r2 = 1 - wrong / (share * (1 - share)) if 0 < share < 1 else None
    return {**asdict(confusion), **rates, "mae": wrong, "rmse": sqrt(wrong), "r2": r2}


def figures_of(*rounds: Predictions) -> Figures:
    """The mean AUC of the rounds, and all that follows from their summed confusion matrix."""
    area = mean_of_defined(auc(part.risk, part.labels.astype(float)) for part in rounds)
    whole = Predictions.pooled(rounds)
    return {"auc": area, **confusion_figures(Confusion.of(whole.flagged, whole.labels))}


@dataclass(frozen=True)
class Entry:
    """One method on one table. A ``detail`` is left out of the tables that people read."""

    method: str
    printed: Figures = field(default_factory=dict)
    paper_protocol: Figures = field(default_factory=dict)
    fair: Figures = field(default_factory=dict)
    table: str = ""
    detail: bool = False


class Trials(NamedTuple):
    """The same thing tried under both protocols."""

    paper_protocol: Trial
    fair: Trial

    def entry(self, method: str, printed: Figures | None = None, answer: str = ONLY) -> Entry:
        theirs, fair = (figures_of(*trial.rounds(answer)) for trial in self)
        return Entry(method, printed or {}, theirs, fair, self.fair.plan.dataset.name)

    def baseline_entries(self) -> list[Entry]:
        return [self.entry(name, answer=name) for name in BASELINES]


class Plans(NamedTuple):
    paper_protocol: Plan
    fair: Plan

    @classmethod
    def held_out(cls, dataset: Dataset, test_share: float, seed: int) -> Plans:
        """The paper's one random split, and fair folds of about that size, each a round."""
        theirs = split_at_random(dataset, Protocol("hold-out", test_share=test_share), seed)
        fair = Protocol("k-fold", folds=round(1 / test_share))(dataset, [seed])
        splits = [replace(split, round=number) for number, split in enumerate(fair.splits)]
        return cls(theirs, replace(fair, splits=splits))

    def submit(self, runner: Runner, fit: Fit, **options: Any) -> Trials:
        return Trials(*(runner.submit(plan, fit, **options) for plan in self))


@dataclass(frozen=True)
class Experiment:
    """One of a paper's tables.

    Attributes
    ----------
    measures
        The one or two that people see; JSON and CSV hold all.
    leak
        How the paper's protocol lets test rows reach the learner, if it does.
    """

    key: str
    title: str
    measures: tuple[str, ...]
    entries: list[Entry]
    leak: str | None = None


class Claim(NamedTuple):
    """Where to find a headline figure. By default its table is the mean, or the only one."""

    experiment: str
    method: str
    measure: str
    table: str | None = None


@dataclass(frozen=True)
class Study:
    """All that was found for one paper.

    Attributes
    ----------
    plots
        Data of the figures that do not follow from the entries: a ``kind`` and a ``title`` each.
    findings
        Sentences on what was measured besides.
    notes
        Where the run departs from the paper.
    """

    experiments: list[Experiment]
    claims: list[Claim]
    plots: list[dict[str, Any]] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Settings:
    quick: bool = False
    seed: int = 0
    colony_runs: int = 1


def with_means(entries: Sequence[Entry]) -> list[Entry]:
    """Each method's mean over the tables, followed by the entries themselves as details."""
    means = []
    for method in dict.fromkeys(entry.method for entry in entries):
        own = [entry for entry in entries if entry.method == method]
        printed, theirs, fair = (
            _mean([getattr(entry, column) for entry in own]) for column in COLUMNS
        )
        means.append(Entry(method, printed, theirs, fair, MEAN))
    return means + [replace(entry, detail=True) for entry in entries]


def _mean(each: list[Figures]) -> Figures:
    """Of the measures that every table has: a mean over only some would not compare."""
    means = {}
    for measure in each[0]:
        values = [value for figures in each if (value := figures.get(measure)) is not None]
        if len(values) == len(each):
            means[measure] = fmean(values)
    return means
