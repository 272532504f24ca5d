"""List the methods."""

from faultcast.core.report import Column, Report, Table
from faultcast.recipes.catalog import RECIPES
from faultcast.recipes.selection import SELECTORS


def recipes() -> Report:
    """Every recipe, with its paper and the extra it needs."""
    rows = [
        {"name": name, "summary": recipe.summary, "paper": recipe.paper, "extra": recipe.extra}
        for name, recipe in RECIPES.items()
    ]
    return Report(
        "recipes",
        "Recipes",
        {"selectors": list(SELECTORS)},
        [Table("recipes", rows, [Column("name", "Name", "path"), Column("summary", "Method")])],
        [f"Any recipe takes --select {'|'.join(['none', *SELECTORS])}."],
    )
