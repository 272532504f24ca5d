"""The paper's figures, by recipe."""

from faultcast.evaluation.reproduction.experiments import Figures

# Table 1 is consistent only if clean is the positive class and the confusion matrix is transposed,
# so its "precision" is specificity, its "recall" is NPV, and so on. These are their usual names.
_TABLE_1 = "accuracy specificity precision npv fdr recall fpr mae rmse"
_TABLES_3_AND_4 = "accuracy precision specificity f1 recall fpr fnr npv fdr mae rmse"
_CONFUSION = {"tp": 1186, "fp": 63, "fn": 146, "tn": 714}


def _table(measures: str, rows: dict[str, tuple[float, ...]]) -> dict[str, Figures]:
    return {name: dict(zip(measures.split(), row, strict=True)) for name, row in rows.items()}


SUPERVISED = _table(
    _TABLE_1,
    {
        "logistic-minmax": (0.8650, 0.98, 0.57, 0.89, 0.44, 0.22, 0.03, 0.14, 0.37),
        "random-forest": (0.8831, 0.96, 0.47, 0.89, 0.54, 0.24, 0.05, 0.15, 0.39),
        "decision-tree": (0.8437, 0.95, 0.42, 0.88, 0.59, 0.25, 0.06, 0.16, 0.40),
        "gradient-boosting": (0.9010, 0.95, 0.46, 0.89, 0.55, 0.27, 0.05, 0.15, 0.39),
        "svm": (0.8630, 0.98, 0.56, 0.88, 0.45, 0.17, 0.02, 0.13, 0.38),
        "knn": (0.8510, 0.95, 0.46, 0.89, 0.55, 0.27, 0.05, 0.12, 0.39),
        "adaboost": (0.8960, 0.98, 0.47, 0.87, 0.54, 0.12, 0.01, 0.13, 0.39),
        "naive-bayes-minmax": (0.8600, 0.89, 0.32, 0.89, 0.42, 0.32, 0.06, 0.16, 0.45),
        "qda": (0.8420, 0.93, 0.43, 0.90, 0.58, 0.34, 0.05, 0.15, 0.40),
        "ridge": (0.8650, 0.98, 0.58, 0.89, 0.43, 0.22, 0.03, 0.14, 0.37),
        "passive-aggressive": (0.8580, 0.99, 0.50, 0.87, 0.05, 0.11, 0.01, 0.15, 0.38),
    },
)
# Figures 3 and 7.
SUPERVISED["naive-bayes-minmax"] = {**SUPERVISED["naive-bayes-minmax"], "auc": 0.8}
SUPERVISED["qda"] = {**SUPERVISED["qda"], "auc": 0.8}
SUPERVISED["gradient-boosting"] = {**SUPERVISED["gradient-boosting"], **_CONFUSION}

SIGNIFICANCE: dict[str, Figures] = {
    "gradient-boosting": {"accuracy": 0.9010, "margin": 0.0112, "f1": 0.64},
    "random-forest": {"accuracy": 0.8831, "margin": 0.0145, "f1": 0.62, "p_value": 0.027},
    "qda": {"accuracy": 0.8420, "margin": 0.0189, "f1": 0.70, "p_value": 0.039},
    "svm": {"accuracy": 0.8630, "margin": 0.0122, "f1": 0.68, "p_value": 0.068},
    "logistic-minmax": {"accuracy": 0.8650, "margin": 0.0130, "f1": 0.69, "p_value": 0.073},
}
SEMI_SUPERVISED = _table(
    _TABLES_3_AND_4,
    {
        "semi-autoencoder": (0.84, 0.58, 1.00, 0.52, 0.56, 0.03, 1.00, 0.84, 0.41, 0.16, 0.29),
        "s3vm": (0.85, 0.60, 0.98, 0.60, 0.82, 0.02, 0.82, 0.87, 0.41, 0.16, 0.38),
        "semi-gan": (0.87, 0.62, 0.97, 0.86, 0.96, 0.03, 0.80, 0.87, 0.40, 0.15, 0.00),
    },
)
SELF_SUPERVISED = _table(
    _TABLES_3_AND_4,
    {
        "autoencoder": (0.8365, 0.58, 1.00, 0.54, 0.78, 0.02, 0.22, 0.80, 0.41, 0.16, 0.40),
        "simclr": (0.8586, 0.68, 0.97, 0.67, 0.82, 0.03, 0.14, 0.87, 0.42, 0.14, 0.39),
        "byol": (0.8507, 0.62, 0.96, 0.61, 0.80, 0.01, 0.38, 0.85, 0.38, 0.14, 0.38),
    },
)

# For the other ensembles of Figures 4 and 5, the text gives only a range.
BAGGED: dict[str, Figures] = {name: {} for name in SUPERVISED} | {
    "ridge": {"auc": 0.8},
    "svm": {"auc": 0.65},
    "knn": {"auc": 0.72},
}
BOOSTED: dict[str, Figures] = {
    "logistic-minmax": {"auc": 0.79},
    "random-forest": {},
    "decision-tree": {"auc": 0.56},
    "gradient-boosting": {"auc": 0.68},
    "svm": {},
    "adaboost": {},
}
STACKED: dict[str, Figures] = {"stacking": {"auc": 0.7996}}
