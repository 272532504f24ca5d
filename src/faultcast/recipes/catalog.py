"""Every recipe by name."""

from importlib import import_module

from faultcast.core.errors import unknown_name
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
    if ":" in name or name.endswith(".py"):
        from faultcast.recipes.own import named_recipe

        return named_recipe(name)
    if name.lower() not in RECIPES:
        raise unknown_name("recipe", name, RECIPES)
    return RECIPES[name.lower()]
