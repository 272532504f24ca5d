"""Eleven classical learners on min-max scaled metrics, their stack, and the best of them."""

from collections.abc import Callable
from typing import Any

from faultcast import estimators
from faultcast.core.lazy import resolve
from faultcast.recipes.recipe import Recipe
from faultcast.recipes.scaling import in_unit_range

PAPER = (
    "Enhancing Software Defect Prediction Using Ensemble Techniques and Diverse Machine "
    "Learning Paradigms"
)


def _stock(target: str, **params: Any) -> Callable[[], Any]:
    return lambda: resolve(f"sklearn.{target}")(**params)


def _with_probabilities(learner: Callable[[], Any]) -> Callable[[], Any]:
    return lambda: estimators.PlattClassifier(learner())


# The last step of passive-aggressive learning follows the last few rows; the mean does not.
_passive_aggressive = _stock(
    "linear_model:SGDClassifier", penalty=None, learning_rate="pa1", eta0=1.0, average=True
)

LEARNERS: dict[str, tuple[str, Callable[[], Any]]] = {
    "logistic-minmax": (
        "Logistic regression",
        _stock("linear_model:LogisticRegression", max_iter=1000),
    ),
    "random-forest": ("A random forest", _stock("ensemble:RandomForestClassifier")),
    "decision-tree": ("One unpruned CART tree", _stock("tree:DecisionTreeClassifier")),
    "gradient-boosting": ("Gradient boosting", _stock("ensemble:GradientBoostingClassifier")),
    "svm": ("A support vector machine with an RBF kernel", lambda: estimators.KernelSVM()),
    "knn": ("The five nearest neighbours", lambda: estimators.NearestNeighbours()),
    "adaboost": ("AdaBoost of 50 stumps", _stock("ensemble:AdaBoostClassifier")),
    "naive-bayes-minmax": ("Gaussian naive Bayes", _stock("naive_bayes:GaussianNB")),
    "qda": ("Quadratic discriminant analysis", lambda: estimators.QuadraticDiscriminant()),
    "ridge": ("A ridge classifier", _with_probabilities(_stock("linear_model:RidgeClassifier"))),
    "passive-aggressive": (
        "Averaged passive-aggressive learning",
        _with_probabilities(_passive_aggressive),
    ),
}


def _members() -> list[tuple[str, Any]]:
    return [(name, make()) for name, (_, make) in LEARNERS.items()]


RECIPES = {
    name: Recipe(f"{summary}, on min-max scaled metrics", make, in_unit_range, paper=PAPER)
    for name, (summary, make) in LEARNERS.items()
    # Scaling changes no tree, so the baseline of this name serves.
    if name != "random-forest"
} | {
    "stacking": Recipe(
        "Logistic regression on the held-out risks of eleven classical learners",
        lambda: estimators.StackedClassifier(_members(), n_folds=3),
        in_unit_range,
        paper=PAPER,
    ),
    "best-of": Recipe(
        "The best of eleven classical learners by inner validation",
        lambda: estimators.BestOfClassifier(_members()),
        in_unit_range,
        paper=PAPER,
    ),
}
