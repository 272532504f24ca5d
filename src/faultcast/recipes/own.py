"""A user's own estimator as a recipe."""

import sys
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from faultcast.core.errors import InputError
from faultcast.estimators.classical.platt import PlattClassifier
from faultcast.estimators.preprocessing.column_names import ColumnNames
from faultcast.recipes.recipe import Recipe


def own_recipe(name: str, given: Any) -> Recipe:
    """From a scikit-learn classifier, or a class or function that makes one."""
    return Recipe(name, partial(_learner, name, given))


def named_recipe(name: str) -> Recipe:
    """From ``FILE.py:NAME`` or ``module:NAME``. It runs that code, so never pass it untrusted."""
    if name.endswith(".py"):
        raise InputError(f"Add the name of the estimator, class or function: {name}:NAME.")
    place, _, attribute = name.rpartition(":")
    try:
        module = _import_file(Path(place)) if place.endswith(".py") else import_module(place)
        return own_recipe(name, getattr(module, attribute))
    except Exception as error:  # The user's module may raise anything.
        raise InputError(f"Cannot import the recipe {name!r}: {error}.") from error


def _import_file(path: Path) -> ModuleType:
    """As an ordinary module, so that it finds its neighbours and worker processes find it."""
    if not path.is_file():
        raise ImportError(f"there is no file {path}")
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    module = import_module(path.stem)
    if not path.samefile(getattr(module, "__file__", None) or folder):
        raise ImportError(f"another module is named {path.stem}, so rename the file")
    return module


def _learner(name: str, given: Any) -> Any:
    estimator = _made(name, given)
    if not isinstance(estimator, BaseEstimator):
        raise InputError(
            f"The recipe {name!r} must be a scikit-learn classifier, built on BaseEstimator; "
            f"it is of type {type(estimator).__name__}."
        )
    has_risks = hasattr(estimator, "predict_proba")
    if not has_risks and not hasattr(estimator, "decision_function"):
        kind = "is a regressor" if is_regressor(estimator) else "has neither"
        raise InputError(
            f"The recipe {name!r} must be a scikit-learn classifier with predict_proba or "
            f"decision_function, and it {kind}."
        )
    estimator = clone(estimator)
    if any(map(_picks_by_name, [estimator, *estimator.get_params().values()])):
        # scikit-learn's column selectors need pandas, which is no dependency of ours.
        names = ColumnNames().set_output(transform="pandas" if find_spec("pandas") else "polars")
        estimator = Pipeline([("names", names), ("own", estimator)])
    return estimator if has_risks else PlattClassifier(estimator)


def _made(name: str, given: Any) -> Any:
    if isinstance(given, BaseEstimator) or not callable(given):
        return given
    try:
        return given()
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Calling {name}() raised {type(error).__name__}: {error}.") from error


def _picks_by_name(part: Any) -> bool:
    return isinstance(part, ColumnTransformer) and any(
        callable(columns) or np.asarray(columns).dtype.kind in "OU"
        for _, _, columns in part.transformers
    )
