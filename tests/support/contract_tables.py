"""The tables in ``contracts/``, merged."""

from importlib import import_module
from pathlib import Path

from faultcast.recipes.recipe import RecipeChoice


def merged(table):
    files = sorted((Path(__file__).parent / "contracts").glob("*.py"))
    modules = [import_module(f"tests.support.contracts.{file.stem}") for file in files]
    return {name: entry for module in modules for name, entry in getattr(module, table, {}).items()}


def quick_choice(name, **options):
    """The recipe with the settings that make it small."""
    return RecipeChoice(name, params=merged("QUICK_RECIPES").get(name, {}), **options)
