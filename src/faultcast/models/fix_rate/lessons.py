"""What one year of fixes says about the weights, and how far to move them for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.core.arrays import Floats

# A year with this many fixes counts half as much as one with very many: fixes are not
# independent, so more of them in one year soon stop adding evidence.
_HALF_WEIGHT_FIXES = 20
# Ridge penalties to choose among, from the most cautious.
PENALTIES = (200.0, 80.0, 30.0)


def shares_of(scores: Floats) -> Floats:
    """Shares that sum to 1, from their logs up to a constant."""
    shares = np.exp(scores - scores.max())
    return np.asarray(shares / shares.sum())


@dataclass(frozen=True, eq=False)
class Lesson:
    """The slope and curvature, at some weights, of the log likelihood of where fixes fell."""

    slope: Floats
    curvature: Floats

    @classmethod
    def of(cls, inputs: Floats, fixes: Floats, weights: Floats) -> Self:
        shares = shares_of(inputs @ weights)
        centred = inputs - shares @ inputs
        per_fix = 1 / (fixes.sum() + _HALF_WEIGHT_FIXES)
        spread = (centred.T * shares) @ centred
        return cls(per_fix * (fixes @ centred), per_fix * fixes.sum() * spread)

    def gain(self, step: Floats) -> float:
        """How much likelier the fixes are with the weights moved by a step."""
        return float(step @ self.slope - step @ self.curvature @ step / 2)


def newton_step(lessons: Sequence[Lesson], penalty: float, pull: Floats | float = 0.0) -> Floats:
    """The move that suits the lessons best, under a ridge penalty centred on ``pull``."""
    slope = np.sum([lesson.slope for lesson in lessons], axis=0)
    curvature = np.sum([lesson.curvature for lesson in lessons], axis=0)
    stiffened = curvature + penalty * np.eye(len(slope))
    return np.asarray(np.linalg.solve(stiffened, slope + penalty * pull), dtype=np.float64)


def supported_step(lessons: Sequence[Lesson]) -> Floats | None:
    """The move for a repository's own years, oldest first; None if a back-test supports none.

    Each penalty is tried as it would have been used: learning from the years before each one,
    and judged on that one.
    """
    gains = {
        penalty: sum(
            lessons[year].gain(newton_step(lessons[:year], penalty))
            for year in range(1, len(lessons))
        )
        for penalty in PENALTIES
    }
    best = max(gains, key=gains.__getitem__)
    return newton_step(lessons, best) if gains[best] > 0 else None
