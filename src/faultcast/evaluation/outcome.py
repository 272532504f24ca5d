"""What one method did on one plan."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.errors import FaultcastError
from faultcast.core.predictions import Predictions
from faultcast.core.ranking import auc
from faultcast.evaluation.confusion import Confusion
from faultcast.evaluation.curves import mean_curves
from faultcast.evaluation.measures import MEASURES, Measures, measure, measure_rounds
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.statistics.intervals import Interval, auc_influence, influence_interval
from faultcast.evaluation.store import CellResult

ALL_CLEAN = "all clean"
# With fewer rows of a class than this, a normal interval is too narrow to show.
LEAST_FOR_INTERVAL = 10


@dataclass(frozen=True, eq=False)
class Outcome:
    """``cells`` holds a result or an error for each split; ``resumed`` of them were stored.

    ``ranked_by`` scores the dataset's rows in place of the risks wherever only order counts.
    The size baseline needs it, since pooling each fold's calibration would blur its order.
    """

    plan: Plan
    method: str
    cells: list[CellResult | Exception]
    resumed: int = 0
    ranked_by: Floats | None = None

    @classmethod
    def all_clean(cls, plan: Plan) -> Self:
        """The answer that flags nothing, which is what an accuracy has to beat."""
        cells: list[CellResult | Exception] = []
        for split in plan.splits:
            test, zeros = plan.dataset.take(split.test), np.zeros(len(split.test))
            predictions = Predictions(zeros, zeros > 0, test.labels, test.effort)
            cells.append(CellResult(predictions, split.test, {}, 0.0))
        return cls(plan, ALL_CLEAN, cells)

    @property
    def errors(self) -> list[tuple[int, str]]:
        """The position of each split that failed, and why."""
        return [
            (
                at,
                str(cell) if isinstance(cell, FaultcastError) else f"{type(cell).__name__}: {cell}",
            )
            for at, cell in enumerate(self.cells)
            if isinstance(cell, Exception)
        ]

    @cached_property
    def results(self) -> list[CellResult]:
        """Of every split, or of none: scores on just the splits that worked would not compare."""
        finished = [cell for cell in self.cells if isinstance(cell, CellResult)]
        return finished if len(finished) == len(self.cells) else []

    @cached_property
    def _rounds(self) -> list[list[CellResult]]:
        rounds: dict[tuple[int, int], list[CellResult]] = {}
        for split, result in zip(self.plan.splits, self.results, strict=False):
            rounds.setdefault((split.seed, split.round), []).append(result)
        return list(rounds.values())

    @cached_property
    def rounds(self) -> list[Predictions]:
        """The pooled predictions of each repeat, test project or release."""
        return [Predictions.pooled([cell.predictions for cell in cells]) for cells in self._rounds]

    @cached_property
    def measures(self) -> Measures:
        if not self.results:
            return dict.fromkeys(MEASURES)
        found = measure_rounds(self.rounds)
        if self.ranked_by is not None:
            ordered = measure_rounds(self.rankings)
            found |= {name: ordered[name] for name in ("auc", "average_precision")}
        return found

    @cached_property
    def rankings(self) -> list[Predictions]:
        """The rounds, with the scores that order their rows as risks."""
        if self.ranked_by is None:
            return self.rounds
        return [
            replace(pooled, risk=self.ranked_by[np.concatenate([cell.rows for cell in cells])])
            for cells, pooled in zip(self._rounds, self.rounds, strict=True)
        ]

    @cached_property
    def split_measures(self) -> list[Measures]:
        return [measure(result.predictions) for result in self.results]

    @property
    def confusion(self) -> Confusion:
        """Summed over every split."""
        whole = Predictions.pooled(self.rounds)
        return Confusion.of(whole.flagged, whole.labels)

    @property
    def findings(self) -> dict[str, dict[str, int]]:
        """For the features kept and the members chosen, in how many splits each was."""
        counts: dict[str, Counter[str]] = {}
        for result in self.results:
            for kind, names in result.findings.items():
                if isinstance(names, list):
                    counts.setdefault(kind, Counter()).update(list(dict.fromkeys(names)))
        return {kind: dict(counted.most_common()) for kind, counted in counts.items()}

    def on_new_rows(self) -> Self:
        """Without the test rows that have the very features of a training row."""
        cells: list[CellResult | Exception] = []
        for result, seen in zip(self.results, self.plan.seen_in_training(), strict=True):
            labels = np.where(seen, -1, result.predictions.labels)
            cells.append(replace(result, predictions=replace(result.predictions, labels=labels)))
        return replace(self, cells=cells)

    def auc_interval(self, less: Outcome | None = None) -> Interval | None:
        """The 95% interval of the AUC, or of its lead over another outcome of the same plan.

        It covers the luck of which rows were tested, and counts copies of a row as one.
        """
        area, influence = self.measures["auc"], self._influence
        if area is None or influence is None:
            return None
        if less is None:
            interval = influence_interval(area, influence, self.plan.groups)
            return Interval(max(interval.low, 0.0), min(interval.high, 1.0))
        if (other := less.measures["auc"]) is None or less._influence is None:
            return None
        return influence_interval(area - other, influence - less._influence, self.plan.groups)

    @cached_property
    def _influence(self) -> Floats | None:
        dataset = self.plan.dataset
        total, tested, counted = np.zeros(len(dataset)), np.zeros(len(dataset), bool), 0
        for cells, predictions in zip(self._rounds, self.rankings, strict=True):
            known = predictions.labels >= 0
            rows = np.concatenate([cell.rows for cell in cells])[known]
            risk, defective = predictions.risk[known], predictions.labels[known].astype(float)
            if auc(risk, defective) is not None:
                total += np.bincount(rows, auc_influence(risk, defective), len(dataset))
                tested[rows], counted = True, counted + 1
        enough = np.bincount(dataset.labels[tested], minlength=2).min() >= LEAST_FOR_INTERVAL
        return total / counted if enough else None

    def summary(self) -> dict[str, Any]:
        """The measures, then the AUC's interval and the seconds spent, as one row of a report."""
        low, high = self.auc_interval() or (None, None)
        seconds = sum(result.seconds for result in self.results) if self.results else None
        return {**self.measures, "auc_low": low, "auc_high": high, "seconds": seconds}


def curves_of(outcomes: Iterable[Outcome]) -> dict[str, dict[str, list[float]]]:
    """The ROC and precision-recall curves of each method that has any."""
    return {one.method: found for one in outcomes if (found := mean_curves(one.rankings))}
