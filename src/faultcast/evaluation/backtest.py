"""How past forecasts did against the fixes that followed, beside the simple rankings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.progress import track
from faultcast.core.ranking import auc
from faultcast.core.snapshot import Snapshot
from faultcast.evaluation.effort import READING_SHARE
from faultcast.models.fix_rate.forecast import Forecast

OURS = "faultcast"
BY_FILE = "file ranking"
TOP_SHARE = 0.1
# With fewer fixed rows than this, one fix more or less decides the comparison.
LEAST_FIXED = 5
CURVE_SHARES = np.linspace(0, 1, 101)
RESAMPLES = 400

Interval = tuple[float, float]


def simple_rankings(snapshot: Snapshot) -> dict[str, Floats]:
    """What teams sort by without a model. The last three are the strong ones per line read."""
    features = snapshot.features
    lines = features["lines"]
    return {
        "size": lines,
        "churn": features["churn_last_year"],
        "past fixes": features["fixes"],
        "hotspots": (features["commits_last_year"] + 0.1) * lines,
        "smallest first": -lines,
        "past fixes per line": features["fixes"] / lines,
        "recent commits per line": features["commits_last_year"] / lines,
    }


def can_be_judged(snapshot: Snapshot) -> bool:
    fixes = snapshot.later_fixes
    return fixes is not None and LEAST_FIXED <= int(np.count_nonzero(fixes)) < len(fixes)


class Order:
    """Rows from the highest score down. Tied rows, and the last one reached, count pro rata."""

    def __init__(self, scores: Floats) -> None:
        self._place = np.unique(-scores, return_inverse=True)[1] + 1

    def met(self, fixes: Floats, cost: Floats, share: Floats | float) -> Floats:
        """The share of the fixes met within a share of the total cost."""
        spent, met = (np.bincount(self._place, amount).cumsum() for amount in (cost, fixes))
        return np.asarray(np.interp(share * spent[-1], spent, met) / met[-1])


@dataclass(frozen=True, eq=False)
class Trial:
    """One ranking at one past date: ``risk`` orders the rows, ``priority`` the reading."""

    snapshot: Snapshot
    risk: Floats
    priority: Floats

    @cached_property
    def _reading(self) -> Order:
        return Order(self.priority)

    def met(self, share: Floats | float, counts: Floats | float = 1.0) -> Floats:
        """Fixes met in a share of the lines, with each row taken ``counts`` times."""
        fixes, lines = self.snapshot.outcome, self.snapshot.features["lines"]
        return self._reading.met(fixes * counts, lines * counts, share)

    def top(self) -> float:
        """Fixes met in the riskiest tenth of the rows."""
        fixes = self.snapshot.outcome
        return float(Order(self.risk).met(fixes, np.ones(len(fixes)), TOP_SHARE))

    def auc(self) -> float:
        area = auc(self.risk, (self.snapshot.outcome > 0).astype(np.float64))
        assert area is not None
        return area


@dataclass(frozen=True)
class Verdict:
    """Mean shares of fixes met in ``share`` of the lines: ours, and the best simple ranking's."""

    dates: int
    share: float
    met: float
    best_simple: str
    best_simple_met: float

    def __str__(self) -> str:
        years = "one past year" if self.dates == 1 else f"{self.dates} past years"
        ours = f"reading {100 * self.share:.3g}% of the lines by priority met {self.met:.0%}"
        if round(self.best_simple_met, 2) > round(self.met, 2):
            theirs = f"A simple ranking, {self.best_simple}, did better here"
        else:
            theirs = f"The best simple ranking was {self.best_simple}"
        return f"Back-test on {years}: {ours} of the fixes. {theirs}: {self.best_simple_met:.0%}."


class Backtest:
    """Forecasts made at past dates, each from what was known then.

    Dates at which too few rows were fixed are passed over. Every figure is a mean over the dates.
    Forecasts for functions are also compared with reading them in the order of ``of_files``.
    """

    def __init__(self, forecasts: Sequence[Forecast], of_files: Sequence[Forecast] = ()) -> None:
        by_file = {forecast.snapshot.commit: forecast for forecast in of_files}
        self.forecasts = [forecast for forecast in forecasts if can_be_judged(forecast.snapshot)]
        self.trials: dict[str, list[Trial]] = {}
        for forecast in self.forecasts:
            snapshot = forecast.snapshot
            ours = Trial(snapshot, forecast.risk, forecast.priority)
            self.trials.setdefault(OURS, []).append(ours)
            if files := by_file.get(snapshot.commit):
                rows = files.snapshot.rows_of(snapshot.paths)
                inherited = Trial(snapshot, files.risk[rows], files.priority[rows])
                self.trials.setdefault(BY_FILE, []).append(inherited)
            for name, scores in simple_rankings(snapshot).items():
                self.trials.setdefault(name, []).append(Trial(snapshot, scores, scores))

    def __len__(self) -> int:
        return len(self.forecasts)

    def met(self, name: str, share: float) -> float:
        return float(np.mean([trial.met(share) for trial in self.trials[name]]))

    def measures(self, name: str, share: float = READING_SHARE) -> dict[str, float]:
        trials = self.trials[name]
        return {
            "met": self.met(name, share),
            "top10": float(np.mean([trial.top() for trial in trials])),
            "auc": float(np.mean([trial.auc() for trial in trials])),
        }

    def verdict(self, share: float = READING_SHARE) -> Verdict:
        met = {name: self.met(name, share) for name in self.trials}
        ours = met.pop(OURS)
        best = max(met, key=met.__getitem__)
        return Verdict(len(self), share, ours, best, met[best])

    def curves(self) -> dict[str, list[float]]:
        """Each ranking's share of fixes met at every one of ``CURVE_SHARES`` of the lines."""
        return {
            name: np.mean([trial.met(CURVE_SHARES) for trial in trials], axis=0).tolist()
            for name, trials in self.trials.items()
        }

    def outcomes(self) -> tuple[Floats, Floats]:
        """Every risk that was given, and 1 or 0 for whether a fix followed."""
        risk = np.concatenate([forecast.risk for forecast in self.forecasts])
        fixes = np.concatenate([forecast.snapshot.outcome for forecast in self.forecasts])
        return risk, (fixes > 0).astype(np.float64)

    def resampled(self, share: float) -> dict[str, Floats]:
        """Each ranking's fixes met, by resample and date, under a bootstrap over files.

        A file has one weight for all its functions, dates and rankings, since none of those are
        independent. Exponential weights (Rubin's Bayesian bootstrap) never leave a date empty.
        """
        numbers: dict[str, int] = {}
        files = [
            np.array([numbers.setdefault(path, len(numbers)) for path in forecast.snapshot.paths])
            for forecast in self.forecasts
        ]
        random = np.random.default_rng(0)
        met = {name: np.empty((RESAMPLES, len(self))) for name in self.trials}
        for resample in track(range(RESAMPLES), "Resampling"):
            weights = random.exponential(size=len(numbers))
            for date, counts in enumerate(weights[rows] for rows in files):
                for name, trials in self.trials.items():
                    met[name][resample, date] = trials[date].met(share, counts)
        return met


def interval(resamples: Floats) -> Interval:
    """The middle 90% of some resamples."""
    low, high = np.quantile(resamples, [0.05, 0.95])
    return float(low), float(high)
