"""Quick settings and excuses for the ensembles; see ``defaults.py``."""

from faultcast import estimators

_DRAWS_ROWS = {"check_sample_weight_equivalence_on_dense_data": "Draws rows, as BaggingClassifier"}

QUICK = {
    "AdaBoostM1Classifier": lambda: estimators.AdaBoostM1Classifier(n_estimators=3),
    "BaggedClassifier": lambda: estimators.BaggedClassifier(n_estimators=3),
    "CascadeGeneralizationClassifier": lambda: estimators.CascadeGeneralizationClassifier(
        estimators.C45Classifier()
    ),
    "DaggingClassifier": lambda: estimators.DaggingClassifier(n_estimators=3),
    "RotationForestClassifier": lambda: estimators.RotationForestClassifier(n_estimators=3),
}
EXCUSED = dict.fromkeys(
    ["BaggedClassifier", "DaggingClassifier", "RotationForestClassifier"], _DRAWS_ROWS
)
QUICK_RECIPES = {
    f"{ensemble}-{forest}": {"n_estimators": 3}
    for ensemble in ("bagged", "boosted")
    for forest in ("cs-forest", "forest-pa", "functional-tree")
}
