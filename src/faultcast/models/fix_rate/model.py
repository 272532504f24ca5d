"""The default model: the prior, moved by a repository's own past as far as that has helped."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import Snapshot
from faultcast.models.fix_rate.families import membership
from faultcast.models.fix_rate.forecast import Forecast
from faultcast.models.fix_rate.lessons import Lesson, shares_of, supported_step
from faultcast.models.fix_rate.prior import Prior


@dataclass(frozen=True, eq=False)
class FixRateModel:
    """A log-linear model of each row's expected fixes.

    Attributes
    ----------
    step
        How the repository's own past moved the prior's weights, if it did.
    """

    prior: Prior
    step: Floats | None = None

    @property
    def weights(self) -> Floats:
        return self.prior.weights + (0 if self.step is None else self.step)

    def describe(self) -> dict[str, object]:
        return {"model": self.prior.id, "adapted": self.step is not None}

    def remarks(self) -> list[str]:
        return []

    def forecast(self, snapshot: Snapshot) -> Forecast:
        shares = shares_of(self.prior.inputs(snapshot) @ self.weights)
        expected = self.prior.total_fixes(snapshot) * shares
        return Forecast(snapshot, expected, self.prior.risk(snapshot, expected))

    def contributions(self, snapshot: Snapshot) -> Floats:
        """For each row and family, the log of the factor by which it exceeds the median row."""
        families = membership(list(self.prior.shares))
        terms = self.prior.inputs(snapshot) @ (self.weights[:, None] * families)
        return np.asarray(terms - np.median(terms, axis=0))


class PriorLearner:
    """Makes the model for a date from the snapshots whose fixes were known by then."""

    def __init__(self, prior: Prior) -> None:
        self._prior = prior
        self._lessons: dict[Snapshot, Lesson] = {}

    def __call__(self, known: Sequence[Snapshot]) -> FixRateModel:
        prior = self._prior
        for snapshot in set(known) - self._lessons.keys():
            inputs = prior.inputs(snapshot)
            self._lessons[snapshot] = Lesson.of(inputs, snapshot.outcome, prior.weights)
        return FixRateModel(prior, supported_step([self._lessons[past] for past in known]))
