"""Quick settings of the selectors; ``defaults.py`` explains the tables."""

from faultcast import estimators

QUICK = {
    "AntColonySelector": lambda: estimators.AntColonySelector(n_ants=3, n_iterations=2),
    "GreedySelector": lambda: estimators.GreedySelector(cv=2, patience=1),
}
