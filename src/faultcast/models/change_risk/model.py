"""The prior, with a correction learnt from one repository's own labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.change_set import ChangeSet, Outcomes
from faultcast.core.snapshot import HORIZON, YEAR
from faultcast.models.change_risk.prior import ChangePrior

# With fewer traced bugs, the labels mostly show that the fixes are not being recognised.
LEAST_BUGS = 5
MOST_COMMITS = 2000
# Chosen on held-out repositories: own labels improve the level of risk, but seldom the order.
HALF_LIFE = 1.5 * YEAR
LEVEL_PENALTY = 30.0
SLOPE_PENALTY = 1000.0
_NEWTON_STEPS = 3


def chance(odds: Floats) -> Floats:
    return odds / (1 + odds)


@dataclass(frozen=True, eq=False)
class ChangeRiskModel:
    """The chance that a fix within a year will be traced back to a change.

    Attributes
    ----------
    level, slopes
        What is added to the prior's log odds: a constant, and a weight for each input.
    learnt_from
        How many of the repository's own commits moved them from zero.
    """

    prior: ChangePrior
    level: float
    slopes: Floats
    learnt_from: int = 0

    @classmethod
    def unadapted(cls, prior: ChangePrior) -> Self:
        return cls(prior, 0.0, np.zeros(len(prior.features)))

    @classmethod
    def as_of(cls, prior: ChangePrior, outcomes: Outcomes, now: float) -> Self:
        """Learn from the commits whose label was final by then; later ones are unknown."""
        settled = outcomes.settled(now)
        known = outcomes.where(settled & (np.cumsum(settled) > settled.sum() - MOST_COMMITS))
        if known.buggy.sum() < LEAST_BUGS:
            return cls.unadapted(prior)
        changes, inputs = known.changes, prior.inputs(known.changes)
        weights = np.exp2((changes.time + HORIZON - now) / HALF_LIFE)
        # Centred, so that the slopes do not stand in for the level.
        centre = np.average(inputs, axis=0, weights=weights[changes.edit_row] + 1e-12)
        terms = np.column_stack([np.ones(len(inputs)), inputs - centre])
        fitted = _correction(known, prior.log_odds(inputs), terms, weights)
        return cls(prior, float(fitted[0] - centre @ fitted[1:]), fitted[1:], len(changes))

    def odds(self, inputs: Floats) -> Floats:
        """Each edit's odds of holding a bug."""
        return np.exp(self.prior.log_odds(inputs) + inputs @ self.slopes + self.level)

    def change_odds(self, changes: ChangeSet) -> Floats:
        return changes.total(self.odds(self.prior.inputs(changes)))


def _correction(known: Outcomes, log_odds: Floats, terms: Floats, weights: Floats) -> Floats:
    """Ridge logistic regression by Fisher scoring, with the prior as its offset."""
    changes = known.changes
    first_edits = np.searchsorted(changes.edit_row, np.arange(len(changes)))
    penalty = np.append(LEVEL_PENALTY, np.full(terms.shape[1] - 1, SLOPE_PENALTY))
    fitted = np.zeros(terms.shape[1])
    for _ in range(_NEWTON_STEPS):
        edit_odds = np.exp(log_odds + terms @ fitted)
        odds = changes.total(edit_odds)
        jacobian = np.add.reduceat(terms * edit_odds[:, None], first_edits) / odds[:, None]
        risk = chance(odds)
        gradient = jacobian.T @ (weights * (known.buggy - risk)) - penalty * fitted
        information = (jacobian.T * (weights * risk * (1 - risk))) @ jacobian + np.diag(penalty)
        step = np.linalg.solve(information, gradient)
        # Far from the optimum a whole step overshoots.
        fitted += step / max(1.0, float(np.abs(step).max()))
    return fitted
