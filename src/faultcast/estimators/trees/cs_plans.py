"""The top two levels of CS-Forest's trees: which good cuts each one is made to start with."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.estimators.trees.growth import (
    Criterion,
    Sample,
    cut_gains,
    divide,
    sorted_positions,
)
from faultcast.estimators.trees.samples import midpoints

# Of the sample's weight: smaller reductions in cost are rounding.
_LEAST_GAIN = 1e-6


class Cut(NamedTuple):
    column: int
    place: int
    threshold: float


class Plan(NamedTuple):
    """A root, and the cuts forced on its two sides, if any."""

    root: Cut
    seconds: tuple[Cut | None, Cut | None] = (None, None)


@dataclass(frozen=True)
class Planner:
    """``gaps`` holds the least distance between two candidate cuts of each column."""

    X: Floats
    criterion: Criterion
    goodness: float
    gaps: Floats

    def plans(self, sample: Sample, wanted: int) -> list[Plan]:
        """Good roots; while more are wanted, their good second levels; then the next best roots."""
        roots = self.good_cuts(sample, self.goodness)
        plans = [Plan(root) for root in roots]
        for root in roots:
            if len(plans) >= wanted:
                break
            sides = self.sides(sample, root)
            left, right = (self.good_cuts(side, self.goodness) for side in sides)
            sizes = [side.weights.sum() for side in sides]
            further = int(np.average([len(left), len(right)], weights=sizes) + 1e-9)
            # Each side's best cut is the one that the root's own tree took.
            for rank in range(1, min(further + 1, max(len(left), len(right)))):
                plans.append(Plan(root, (_at(left, rank), _at(right, rank))))
        if len(plans) < wanted:
            plans += [Plan(root) for root in self.good_cuts(sample, 1.0)[len(roots) :]]
        return plans[:wanted]

    def sides(self, sample: Sample, cut: Cut) -> tuple[Sample, Sample]:
        return divide(sample, cut.column, cut.place, self.criterion.min_leaf)

    def good_cuts(self, sample: Sample, goodness: float) -> list[Cut]:
        """Well separated cuts that reduce cost nearly as much as the best, best first."""
        gains = cut_gains(sample, self.criterion)
        enough = max(gains.max(initial=0) * (1 - goodness), _LEAST_GAIN * sample.weights.sum())
        found = []
        for column in np.flatnonzero((gains >= enough).any(axis=1)).tolist():
            places = np.flatnonzero(gains[column] >= enough)
            neighbours = sorted_positions(sample.order[column][np.array([places - 1, places])])
            thresholds = midpoints(*self.X[sample.rows[neighbours], column])
            # Rounding lets equal gains tie, whatever order their weights were added in.
            remaining = gains[column, places].round(7)
            while remaining[best := remaining.argmax()] > 0:
                found.append((-remaining[best], Cut(column, int(places[best]), thresholds[best])))
                remaining[np.abs(thresholds - thresholds[best]) <= self.gaps[column]] = 0
        return [cut for _, cut in sorted(found)]


def _at(cuts: list[Cut], rank: int) -> Cut | None:
    return cuts[rank] if rank < len(cuts) else None
