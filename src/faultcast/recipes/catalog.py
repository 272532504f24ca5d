"""Every recipe by name."""

from functools import partial
from importlib import import_module
from typing import Any

from faultcast.core.errors import InputError, unknown_name
from faultcast.core.lazy import resolve
from faultcast.recipes.recipe import Recipe

# Each module has a RECIPES table, and imports its learners only when one is made.
FAMILIES = ("defaults", "forests", "supervised", "few_labels", "systems")

RECIPES: dict[str, Recipe] = {
    name: recipe
    for family in FAMILIES
    for name, recipe in import_module(f".{family}", __package__).RECIPES.items()
}


def find_recipe(name: str) -> Recipe:
    """The named recipe. ``module:factory`` imports the user's own, so never pass it untrusted."""
    if ":" in name:
        return Recipe(name, partial(_made, name, _imported(name)))
    if name.lower() not in RECIPES:
        raise unknown_name("recipe", name, RECIPES)
    return RECIPES[name.lower()]


def _imported(name: str) -> Any:
    try:
        return resolve(name)
    except Exception as error:
        # The user's module may raise anything.
        hint = " Name the module without .py." if ".py:" in name else ""
        raise InputError(f"Cannot import the recipe {name!r}: {error}.{hint}") from error


def _made(name: str, factory: Any) -> Any:
    try:
        return factory() if callable(factory) else factory
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Calling {name}() raised {type(error).__name__}: {error}.") from error
