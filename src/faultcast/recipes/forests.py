"""Decision forests, their ensembles, and the three baselines that they are compared with."""

from collections.abc import Callable
from typing import Any

from faultcast import estimators
from faultcast.recipes.recipe import Recipe, Steps
from faultcast.recipes.scaling import in_unit_range

PAPER = (
    "Empirical Analysis of Data Sampling-Based Decision Forest Classifiers for "
    "Software Defect Prediction"
)


def _cs_forest(n_jobs: int | None) -> Any:
    return estimators.CSForestClassifier(positive_class=1, n_jobs=n_jobs)


def _forest_pa(n_jobs: int | None) -> Any:
    return estimators.ForestPAClassifier(n_jobs=n_jobs)


def _naive_bayes() -> Any:
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB()


def _standardised() -> Steps:
    """Naive Bayes adds a share of the largest variance to all, which would drown small metrics."""
    from sklearn.preprocessing import StandardScaler

    return [("scale", StandardScaler())]


def _ensembles_of(
    name: str, title: str, forest: Callable[[int | None], Any], resample: bool = False
) -> dict[str, Recipe]:
    """``forest`` makes a member with that many threads. Boosting can only fit one at a time."""
    return {
        f"bagged-{name}": Recipe(
            f"Bagging of {title}",
            lambda: estimators.BaggedClassifier(forest(None), n_jobs=-1),
            paper=PAPER,
        ),
        f"boosted-{name}": Recipe(
            f"AdaBoost.M1 of {title}",
            lambda: estimators.AdaBoostM1Classifier(forest(-1), resample=resample),
            paper=PAPER,
        ),
    }


RECIPES = {
    "c45": Recipe(
        "A pruned C4.5 tree, as WEKA's J48", lambda: estimators.C45Classifier(), paper=PAPER
    ),
    "naive-bayes": Recipe("Gaussian naive Bayes", _naive_bayes, _standardised, paper=PAPER),
    "1nn": Recipe(
        "The nearest neighbour",
        lambda: estimators.NearestNeighbours(n_neighbors=1),
        in_unit_range,
        paper=PAPER,
    ),
    "cs-forest": Recipe(
        "A cost-sensitive forest: a missed defect costs five inspections",
        lambda: _cs_forest(n_jobs=-1),
        paper=PAPER,
    ),
    "forest-pa": Recipe(
        "A forest whose trees avoid the features that earlier ones used",
        lambda: _forest_pa(n_jobs=-1),
        paper=PAPER,
    ),
    "functional-tree": Recipe(
        "A tree with logistic models in its splits and leaves",
        lambda: estimators.FunctionalTreeClassifier(),
        paper=PAPER,
    ),
    "rotation-forest": Recipe(
        "C4.5 trees on rotated groups of features",
        lambda: estimators.RotationForestClassifier(n_jobs=-1),
        paper=PAPER,
    ),
    "dagging": Recipe(
        "C4.5 trees on ten disjoint parts of the rows",
        lambda: estimators.DaggingClassifier(estimators.C45Classifier(), n_jobs=-1),
        paper=PAPER,
    ),
    "cascade": Recipe(
        "Naive Bayes, then ForestPA on the features and its probabilities",
        lambda: estimators.CascadeGeneralizationClassifier(_forest_pa(n_jobs=-1)),
        paper=PAPER,
    ),
    # Nothing in CS-Forest is random, and boosted on weights alone it ranks worse.
    **_ensembles_of("cs-forest", "CS-Forest", _cs_forest, resample=True),
    **_ensembles_of("forest-pa", "ForestPA", _forest_pa),
    **_ensembles_of(
        "functional-tree", "a functional tree", lambda _: estimators.FunctionalTreeClassifier()
    ),
}
