"""Quick settings and excuses for the trees; see ``defaults.py``."""

from faultcast import estimators

QUICK = {
    "CSForestClassifier": lambda: estimators.CSForestClassifier(n_estimators=6, min_samples_leaf=2),
    "ForestPAClassifier": lambda: estimators.ForestPAClassifier(n_estimators=4),
}
EXCUSED = {
    "ForestPAClassifier": {
        "check_sample_weight_equivalence_on_dense_data": "Bootstraps, as RandomForestClassifier"
    }
}
QUICK_RECIPES = {}
