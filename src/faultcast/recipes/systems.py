"""The ensemble systems of three papers."""

from faultcast import estimators
from faultcast.recipes.recipe import Recipe, Steps
from faultcast.recipes.scaling import in_unit_range, logged

_DYNAMIC_PAPER = "A holistic approach to software fault prediction with dynamic classification"
_FUSION_PAPER = (
    "Data and Ensemble Machine Learning Fusion Based Intelligent Software Defect Prediction System"
)
_AVERAGE_PAPER = (
    "Software Reliability Prediction Using Ensemble Learning on Selected Features in "
    "Imbalanced and Balanced Datasets: A Review"
)


def _filled_and_in_unit_range() -> Steps:
    from sklearn.impute import SimpleImputer

    return [("impute", SimpleImputer(keep_empty_features=True)), *in_unit_range()]


RECIPES = {
    "dynamic": Recipe(
        "Oversampling, ant colony selection, and the best two of nine classifiers, tuned",
        lambda: estimators.DynamicClassifier(n_jobs=-1),
        select="aco",
        balance="oversample",
        paper=_DYNAMIC_PAPER,
    ),
    "isdps": Recipe(
        "FEFS selection, then fuzzy fusion of bagging, voting and stacking",
        lambda: estimators.FuzzyFusionClassifier(),
        _filled_and_in_unit_range,
        select="fefs",
        paper=_FUSION_PAPER,
    ),
    "ape": Recipe(
        "The mean probability of eight learners",
        lambda: estimators.AverageProbabilityClassifier(n_jobs=-1),
        paper=_AVERAGE_PAPER,
    ),
    "enhanced-ape": Recipe(
        "Greedy forward selection, then the mean probability of eight learners",
        lambda: estimators.AverageProbabilityClassifier(n_jobs=-1),
        select="greedy",
        paper=_AVERAGE_PAPER,
    ),
    "weighted-svm": Recipe(
        "A radial-kernel SVM in which both classes weigh the same",
        lambda: estimators.KernelSVM(class_weight="balanced"),
        logged,
        paper=_AVERAGE_PAPER,
    ),
    "elm": Recipe(
        "A regularised extreme learning machine in which both classes weigh the same",
        lambda: estimators.ELMClassifier(class_weight="balanced"),
        logged,
        paper=_AVERAGE_PAPER,
    ),
}
