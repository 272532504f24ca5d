"""From a recipe and its options to an unfitted scikit-learn pipeline."""

from collections.abc import Callable, Mapping
from typing import Any

from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline

from faultcast.core.errors import InputError, listed, unknown_name
from faultcast.estimators.base import seeded_clone
from faultcast.estimators.preprocessing.balancing import BALANCE_METHODS, BalancedClassifier
from faultcast.recipes.abilities import takes_gaps, takes_unknown
from faultcast.recipes.catalog import find_recipe
from faultcast.recipes.recipe import DEFAULT_RECIPE, Recipe, RecipeChoice, Steps
from faultcast.recipes.selection import SELECTORS
from faultcast.recipes.wrappers import ENSEMBLES


def make_recipe(
    name: str = DEFAULT_RECIPE,
    random_state: Any = None,
    *,
    balance: str | None = None,
    select: str | None = None,
    ensemble: str | None = None,
    time_budget: float | None = None,
    **params: Any,
) -> Pipeline:
    """The named recipe as an unfitted scikit-learn pipeline.

    Parameters
    ----------
    name
        One of those that ``faultcast recipes`` lists.
    random_state
        Seeds every step.
    balance, select, ensemble
        Replace the recipe's own class balancing, feature selection or ensemble.
    time_budget
        Seconds that each search may take.
    **params
        Parameters of the steps, by short name (``n_estimators``) or scikit-learn's full one.

    Examples
    --------
    >>> make_recipe("random-forest", random_state=0, n_estimators=20)[-1].n_estimators
    20
    """
    choice = RecipeChoice(name, balance, select, ensemble, time_budget, params)
    return assemble(find_recipe(name), choice, random_state)


def assemble(recipe: Recipe, choice: RecipeChoice, random_state: Any) -> Pipeline:
    """The pipeline of ``recipe`` under the options in ``choice``."""
    learner = recipe.learner()
    if not hasattr(learner, "predict_proba") or not hasattr(learner, "get_params"):
        raise InputError(
            f"The recipe {choice.name!r} must be a scikit-learn classifier with predict_proba."
        )
    balance = (choice.balance or recipe.balance).lower()
    if balance not in BALANCE_METHODS:
        raise unknown_name("balancing method", balance, BALANCE_METHODS)
    if "balance" in learner.get_params(deep=False):
        # It validates its own members, so it has to resample inside each of its folds.
        learner, balance = clone(learner).set_params(balance=balance), "none"
    if (ensemble := (choice.ensemble or "none").lower()) != "none":
        if recipe.learns_from_unknown or takes_unknown(learner):
            raise InputError(f"{choice.name} learns from unknown rows, which ensembles cannot.")
        learner = _named("ensemble", ensemble, ENSEMBLES)(learner)
    if balance != "none":
        learner = BalancedClassifier(learner, balance)

    select = (choice.select or recipe.select).lower()
    steps: Steps = [("model", learner)]
    if select != "none":
        steps.insert(0, ("select", _named("selector", select, SELECTORS)()))
    prepared = recipe.prepare()
    filled = any(isinstance(step, SimpleImputer) for _, step in prepared)
    if not filled and not all(takes_gaps(step) for _, step in steps):
        prepared.append(("impute", SimpleImputer(strategy="median", keep_empty_features=True)))

    pipeline = Pipeline(prepared + steps)
    if random_state is not None:
        pipeline = seeded_clone(pipeline, random_state)
    if choice.time_budget is not None:
        set_everywhere(pipeline, "time_budget", choice.time_budget)
    for name, value in choice.params.items():
        pipeline.set_params(**{_full_name(pipeline, name, choice.name): value})
    return pipeline


def set_everywhere(pipeline: Pipeline, name: str, value: Any) -> None:
    """Set a parameter on every step, at any depth, that has it."""
    paths = [path for path in pipeline.get_params() if path.endswith(f"__{name}")]
    pipeline.set_params(**dict.fromkeys(paths, value))


def _named(kind: str, name: str, table: Mapping[str, Callable[..., Any]]) -> Callable[..., Any]:
    if name not in table:
        raise unknown_name(kind, name, ["none", *table])
    return table[name]


def _full_name(pipeline: Pipeline, name: str, recipe: str) -> str:
    """The parameter that a short name means: the learner's before any other, outermost first."""
    paths = [path for path in pipeline.get_params() if "__" in path]
    if name in paths:
        return name
    matches = [path for path in paths if path.endswith(f"__{name}")]
    if not matches:
        known = sorted({path.split("__")[-1] for path in paths})
        raise unknown_name(f"{recipe} parameter", name, known)
    rank = {path: (not path.startswith("model__"), path.count("__")) for path in matches}
    nearest = [path for path in matches if rank[path] == min(rank.values())]
    if len(nearest) > 1:
        raise InputError(f"The parameter {name!r} could be any of: {listed(nearest)}.")
    return str(nearest[0])
