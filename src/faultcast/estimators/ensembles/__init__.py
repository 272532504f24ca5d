"""Ensembles round any classifier, and the rotation forest."""

EXPORTS = {
    "AdaBoostM1Classifier": ".boosting",
    "BaggedClassifier": ".bagging",
    "CascadeGeneralizationClassifier": ".cascade",
    "DaggingClassifier": ".dagging",
    "RotationForestClassifier": ".rotation",
}
