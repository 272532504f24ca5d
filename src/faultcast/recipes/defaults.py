"""The default recipe, and the baselines to compare it with."""

from typing import Any

from faultcast import estimators
from faultcast.recipes.recipe import Recipe
from faultcast.recipes.scaling import logged


def _logistic() -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(max_iter=1000)


def _random_forest() -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(n_estimators=100)


RECIPES = {
    "auto": Recipe(
        "The default: extra trees, kernel and plain logistic regression, blended",
        lambda: estimators.BlendClassifier(),
    ),
    "size": Recipe("The baseline: largest first", lambda: estimators.SizeClassifier()),
    "logistic": Recipe("Logistic regression on logged metrics", _logistic, logged),
    "random-forest": Recipe("A random forest of 100 trees", _random_forest),
}
