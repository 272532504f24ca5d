"""Quick settings of the ensemble systems; ``defaults.py`` explains the tables."""

from faultcast import estimators

QUICK = {
    "AverageProbabilityClassifier": lambda: estimators.AverageProbabilityClassifier(n_estimators=3),
    "DynamicClassifier": lambda: estimators.DynamicClassifier(n_estimators=2, cv=2),
    "ELMClassifier": lambda: estimators.ELMClassifier(20, "mixed", alpha=0.1),
    "FuzzyFusionClassifier": lambda: estimators.FuzzyFusionClassifier(n_estimators=2, n_folds=2),
}
QUICK_RECIPES = {
    "ape": {"n_estimators": 5},
    "dynamic": {"n_estimators": 4, "cv": 2, "n_iterations": 2, "n_runs": 2},
    "enhanced-ape": {"n_estimators": 5, "cv": 2},
    "isdps": {"n_estimators": 3, "n_folds": 2},
}
