"""From a learner's score to a probability and a decision, fitted on held-back training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from faultcast.core.arrays import Floats
from faultcast.core.ranking import mcc, running_totals

# Keeps scores of exactly 0 and 1 finite, without tying their neighbours.
_MARGIN = 0.002
# Calibration may flatten a ranking but never reverse it.
_LEAST_SLOPE = 0.02
# With few defects the slope is mostly noise, so it is drawn towards one.
_SLOPE_PRIOR = 4.0


def _log_odds(scores: Floats) -> Floats:
    return np.log((scores + _MARGIN) / (1 - scores + _MARGIN))


@dataclass(frozen=True)
class Calibration:
    """Platt scaling of a score's log odds."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, scores: Floats) -> Floats:
        return np.asarray(expit(self.slope * _log_odds(scores) + self.intercept))

    @classmethod
    def fit(cls, scores: Floats, defective: Floats) -> Self:
        odds = _log_odds(scores)

        def loss(line: Floats) -> tuple[float, Floats]:
            z = line[0] * odds + line[1]
            errors = expit(z) - defective
            value = (np.logaddexp(0, z) - defective * z).sum()
            pull = _SLOPE_PRIOR * (line[0] - 1)
            gradient = np.array([errors @ odds + pull, errors.sum()])
            return value + pull * (line[0] - 1) / 2, gradient

        best = minimize(loss, [1.0, 0.0], jac=True, bounds=[(_LEAST_SLOPE, None), (None, None)])
        return cls(*map(float, best.x))


def best_threshold(risk: Floats, defective: Floats) -> float:
    """The risk from which flagging rows gives the best MCC.

    Each label is averaged with its risk, which smooths a curve that few defects make jagged.
    """
    expected = (risk + defective) / 2
    levels, hits, alarms = running_totals(risk, expected, 1 - expected)
    if len(levels) < 2:
        return 0.5
    quality = mcc(hits[:-1], alarms[:-1], hits[-1] - hits[:-1], alarms[-1] - alarms[:-1])
    best = int(np.nan_to_num(quality, nan=-1).argmax())
    return float(levels[best : best + 2].mean())
