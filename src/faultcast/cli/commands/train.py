from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import Output, check_destination, format_option
from faultcast.cli.recipe_options import RecipeOptions
from faultcast.cli.table_options import TableOptions, TablesArgument

FORMATS = ("text", "json", "markdown")


def train(
    tables: TablesArgument,
    *,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ],
    format: Annotated[str | None, format_option(FORMATS)] = None,
    recipe: RecipeOptions,
    reading: TableOptions,
) -> None:
    """Train a model on tables of metrics and test results."""
    destination = Output(format, formats=FORMATS)
    check_destination(output)
    from faultcast.workflows.train import train

    destination.write(train(tables, output, **recipe.arguments(), **reading.arguments()))
