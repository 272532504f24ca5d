"""What a caller may ask of a recipe. The command line allows more, on one's own machine."""

import re
from typing import Any

from faultcast.core.errors import InputError, unknown_name
from faultcast.recipes.catalog import RECIPES
from faultcast.recipes.recipe import RecipeChoice
from faultcast.recipes.selection import SELECTORS
from faultcast.recipes.wrappers import ENSEMBLES
from faultcast.server.store.database import Record

# Text is taken only for parameters known to pick from a fixed list. Elsewhere it may be a path:
# a pipeline's `memory` is a folder from which pickles are loaded.
WORD_PARAMETERS = frozenset(
    [
        "activation",
        "algorithm",
        "balance",
        "class_weight",
        "criterion",
        "gamma",
        "kernel",
        "loss",
        "max_features",
        "metric",
        "penalty",
        "solver",
        "splitter",
        "strategy",
        "voting",
        "weights",
    ]
)
OPERATOR_PARAMETERS = frozenset({"cache_size", "memory", "n_jobs", "verbose"})


def recipe_choice(training: Record) -> RecipeChoice:
    """The recipe that a training request names, which is never one to import."""
    _check_name("recipe", training["recipe"], list(RECIPES))
    _check_name("selector", training["select"] or "none", ["none", *SELECTORS])
    _check_name("ensemble", training["ensemble"] or "none", ["none", *ENSEMBLES])
    for name, value in training["params"].items():
        _check_parameter(name.split("__")[-1], value)
    options = ("balance", "select", "ensemble", "time_budget", "params")
    return RecipeChoice(training["recipe"], **{name: training[name] for name in options})


def _check_name(kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise unknown_name(kind, name, known)


def _check_parameter(name: str, value: Any) -> None:
    if name in OPERATOR_PARAMETERS:
        raise InputError(f"The parameter {name!r} cannot be set through the server.")
    if isinstance(value, str) and not (name in WORD_PARAMETERS and re.fullmatch(r"[\w-]+", value)):
        raise InputError(f"Through the server, {name!r} cannot be set to the text {value!r}.")
