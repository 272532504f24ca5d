"""Where a risk stands among a repository's recent changes, and what follows from that."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.change_set import ChangeSet
from faultcast.core.errors import InputError
from faultcast.models.change_risk.model import ChangeRiskModel, chance

RECENT_COMMITS = 1000
LEAST_TO_COMPARE = 30
FAST_TRACK_RISK = 0.05
FAST_TRACK_PERCENTILE = 50

_NUMBER = r"\d*\.?\d+"
_LIMIT = re.compile(
    rf"(?P<chance>{_NUMBER})|(?P<percent>{_NUMBER}) ?%|p(?P<rank>{_NUMBER})"
    rf"|(?P<ordinal>\d+)(?:st|nd|rd|th)(?: percentile)?"
)


def recent(changes: ChangeSet, until: int) -> ChangeSet:
    """The last counted commits up to this row of the history."""
    past = changes.counted & (changes.commit <= until)
    return changes.where(past & (np.cumsum(past) > past.sum() - RECENT_COMMITS))


@dataclass(frozen=True, eq=False)
class Scale:
    """Sorted risks to compare with. ``own`` is False where they are the pool's."""

    risks: Floats
    own: bool

    @classmethod
    def of(cls, model: ChangeRiskModel, past: ChangeSet, merged_by: Ints | None = None) -> Self:
        """``merged_by`` names each commit's merge, so that a branch counts as one change."""
        odds = model.change_odds(past)
        if merged_by is not None:
            odds = np.bincount(np.unique(merged_by, return_inverse=True)[1], odds).astype(float)
        if len(odds) < LEAST_TO_COMPARE:
            return cls(model.prior.typical_risks, own=False)
        return cls(np.sort(chance(odds)), own=True)

    def percentile(self, risk: Floats) -> Floats:
        """The percentage of the changes that were less risky."""
        return 100.0 * np.searchsorted(self.risks, risk) / len(self.risks)


def is_low(risk: Floats, percentile: Floats) -> Bools:
    """Low enough to fast-track: in itself, and for this repository."""
    return (risk <= FAST_TRACK_RISK) & (percentile <= FAST_TRACK_PERCENTILE)


@dataclass(frozen=True)
class Limit:
    """The most that a gate lets through: a chance, or a percentile.

    Examples
    --------
    >>> [str(Limit.parse(written)) for written in (0.3, "30%", "p90", "90th")]
    ['30%', '30%', 'p90', 'p90']
    """

    percent: float
    is_percentile: bool

    @classmethod
    def parse(cls, written: str | float) -> Self:
        if found := _LIMIT.fullmatch(str(written).strip().lower().replace(",", ".")):
            kind = str(found.lastgroup)
            percent = float(found[kind]) * (100 if kind == "chance" else 1)
            if percent <= 100:
                return cls(percent, is_percentile=kind in ("rank", "ordinal"))
        raise InputError(
            "--fail-above takes a chance from 0 to 1, such as 0.3 or 30%, or a percentile of "
            f"this repository's changes, such as p90; not {written!r}."
        )

    def __str__(self) -> str:
        return f"p{self.percent:g}" if self.is_percentile else f"{self.percent:g}%"

    def is_exceeded(self, risk: float, percentile: float) -> bool:
        # Written so that an undefined risk fails.
        return not (percentile if self.is_percentile else 100 * risk) <= self.percent
