"""How past commits would have been scored, against the bugs later traced to them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.change_set import ChangeSet, Outcomes
from faultcast.core.progress import track
from faultcast.core.ranking import auc
from faultcast.core.report import Row
from faultcast.core.snapshot import DAY, YEAR
from faultcast.evaluation.effort import popt, recall_at_effort
from faultcast.evaluation.reliability import brier_score, calibration_error, reliability
from faultcast.models.change_risk.model import ChangeRiskModel, chance
from faultcast.models.change_risk.prior import ChangePrior
from faultcast.models.change_risk.standing import Scale, is_low, recent

OURS, LINES_ADDED, SMALLEST_FIRST = "faultcast", "lines added", "smallest first"
RELEARN_EVERY = YEAR // 2
# With fewer commits of either kind, one more or less decides the comparison.
LEAST_OF_EACH = 5
RESAMPLES = 200
GATE_PERCENTILE = 90


def walk_forward(
    prior: ChangePrior, changes: ChangeSet, outcomes: Outcomes
) -> tuple[Floats, Floats]:
    """Each commit's risk and percentile, by the model as it stood when its half-year began."""
    risk, percentile = np.zeros(len(changes)), np.zeros(len(changes))
    periods = (changes.time - changes.time[:1]) // RELEARN_EVERY
    for period in track(np.unique(periods).tolist(), "Walking forward"):
        within = periods == period
        model = ChangeRiskModel.as_of(prior, outcomes, changes.time[0] + period * RELEARN_EVERY)
        risk[within] = chance(model.change_odds(changes.where(within)))
        past = recent(changes, int(changes.commit[within][0]) - 1)
        percentile[within] = Scale.of(model, past).percentile(risk[within])
    return risk, percentile


@dataclass(frozen=True, eq=False)
class ChangeBacktest:
    """Commits with their forecasts, their sizes and what came of them."""

    time: Floats
    risk: Floats
    percentile: Floats
    added: Floats
    effort: Floats
    buggy: Floats

    @classmethod
    def of(cls, prior: ChangePrior, outcomes: Outcomes, now: float) -> Self:
        """Of the commits whose year had passed by ``now``."""
        settled = outcomes.where(outcomes.settled(now))
        changes = settled.changes
        return cls(
            *(changes.time.astype(np.float64), *walk_forward(prior, changes, settled)),
            *(changes.features["la"], changes.effort, settled.buggy.astype(np.float64)),
        )

    def __len__(self) -> int:
        return len(self.risk)

    @property
    def can_be_judged(self) -> bool:
        return bool(LEAST_OF_EACH <= self.buggy.sum() <= len(self) - LEAST_OF_EACH)

    def where(self, chosen: Bools) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    def rankings(self) -> list[Row]:
        """Ours is ordered by risk for the AUC, and by risk per line for reading."""
        orders = {
            OURS: (self.risk, self.risk / self.effort),
            LINES_ADDED: (self.added, self.added),
            SMALLEST_FIRST: (-self.effort, -self.effort),
        }
        return [
            {
                "ranking": name,
                "auc": auc(risk, self.buggy),
                "met": recall_at_effort(priority, self.buggy, self.effort),
                "popt": popt(priority, self.buggy, self.effort),
            }
            for name, (risk, priority) in orders.items()
        ]

    def years(self) -> list[Row]:
        year_of = self.time.astype("datetime64[s]").astype("datetime64[Y]")
        parts = ((str(year), self.where(year_of == year)) for year in np.unique(year_of))
        return [
            {
                "year": year,
                "commits": len(part),
                "risk": float(part.risk.mean()),
                "buggy": float(part.buggy.mean()),
                "auc": auc(part.risk, part.buggy),
                "auc_lines_added": auc(part.added, part.buggy),
            }
            for year, part in parts
        ]

    def auc_gain_interval(self) -> tuple[float, float]:
        """The middle 90% of the gain over lines added. Commits of one week are drawn together."""
        week = np.unique(self.time // (7 * DAY), return_inverse=True)[1]
        ours, theirs = (np.unique(s, return_inverse=True)[1] for s in (self.risk, self.added))
        # Exponential weights (Rubin's Bayesian bootstrap) never leave a class empty.
        draws = np.random.default_rng(0).exponential(size=(RESAMPLES, week.max() + 1))
        gains = [self._auc(ours, draw[week]) - self._auc(theirs, draw[week]) for draw in draws]
        low, high = np.quantile(gains, [0.05, 0.95])
        return float(low), float(high)

    def _auc(self, level: Ints, weights: Floats) -> float:
        buggy, clean = (np.bincount(level, weights * kind) for kind in (self.buggy, 1 - self.buggy))
        return float(buggy @ (clean.cumsum() - clean / 2) / (buggy.sum() * clean.sum()))

    def calibration(self) -> Row:
        bins = zip(*reliability(self.risk, self.buggy), strict=True)
        return {
            "error": calibration_error(self.risk, self.buggy),
            "brier": brier_score(self.risk, self.buggy),
            "brier_of_base_rate": float(self.buggy.var()),
            "bins": [{"commits": int(n), "risk": float(p), "buggy": float(y)} for n, p, y in bins],
        }

    def groups(self) -> list[Row]:
        """What a team would have met at either end: on the fast track, and at a gate."""
        groups = {
            "low enough to fast-track": is_low(self.risk, self.percentile),
            "all": np.ones(len(self), dtype=bool),
            f"above p{GATE_PERCENTILE}": self.percentile > GATE_PERCENTILE,
        }
        return [
            {
                "group": name,
                "share": float(chosen.mean()),
                "risk": float(self.risk[chosen].mean()) if chosen.any() else None,
                "buggy": float(self.buggy[chosen].mean()) if chosen.any() else None,
            }
            for name, chosen in groups.items()
        ]
