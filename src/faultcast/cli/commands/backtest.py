from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.forecast_options import BudgetOption, own_recipe
from faultcast.cli.output import FormatOption, Output, OutputOption
from faultcast.cli.recipe_options import RecipeOptions
from faultcast.cli.repository_options import RepositoryArgument, RepositoryOptions, RevisionOption


def backtest(
    repo: RepositoryArgument = Path(),
    *,
    level: Annotated[
        str,
        typer.Option("--level", metavar="LEVEL", help="What to rank: file, function or commit."),
    ] = "file",
    dates: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="How many past dates, a year apart. Default: 4."),
    ] = None,
    budget: BudgetOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    revision: RevisionOption = "HEAD",
    reading: RepositoryOptions,
    recipe: RecipeOptions,
) -> None:
    """Show how the ranking would have done in the past, beside simple ones."""
    destination = Output(format, output, inputs=reading.inputs(output, repo))
    from faultcast.workflows.backtest import backtest

    asked = own_recipe(recipe) | reading.arguments()
    destination.write(
        backtest(repo, revision, level=level.lower(), dates=dates, budget=budget, **asked)
    )
