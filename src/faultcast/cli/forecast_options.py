"""Options that ``scan`` and ``backtest`` share."""

from typing import Annotated, Any

import typer

from faultcast.cli.recipe_options import RecipeOptions
from faultcast.core.errors import InputError

BudgetOption = Annotated[
    str | None,
    typer.Option(metavar="AMOUNT", help="How much you can read: 10%, or a number of lines."),
]


def own_recipe(options: RecipeOptions) -> dict[str, Any]:
    """``recipe`` and ``seed``, if the flag names one. The settings' recipe is for tables."""
    if options.recipe:
        return {"recipe": options.applied_to(options.recipe), "seed": options.seed or 0}
    if options != RecipeOptions(seed=options.seed):
        raise InputError("Options that change a recipe need --recipe.")
    return {}
