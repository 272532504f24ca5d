"""The feature selectors that ``--select`` can name."""

from collections.abc import Callable
from typing import Any

from faultcast import estimators

SELECTORS: dict[str, Callable[[], Any]] = {
    # On a few hundred rows, much of one run's choice is luck.
    "aco": lambda: estimators.AntColonySelector(n_runs=5, n_jobs=-1),
    "fefs": lambda: estimators.FEFSSelector(),
    "cfs": lambda: estimators.CFSSelector(),
    "consistency": lambda: estimators.ConsistencySelector(),
    "greedy": lambda: estimators.GreedySelector(n_jobs=-1),
    "pearson": lambda: estimators.PearsonSelector(k="auto"),
    "fisher": lambda: estimators.FisherSelector(k="auto"),
    "chi2": lambda: estimators.ChiSquareSelector(),
    "info-gain": lambda: estimators.InfoGainSelector(),
    "variance": lambda: estimators.VarianceSelector(),
}
