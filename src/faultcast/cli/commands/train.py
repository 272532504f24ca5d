from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import Output, check_destination, format_option
from faultcast.cli.recipe_options import RecipeOptions
from faultcast.cli.table_options import TableOptions, TablesArgument
from faultcast.core.errors import InputError

FORMATS = ("text", "json", "markdown")
_TABLE_SUFFIXES = (".csv", ".tsv", ".arff", ".parquet", ".xlsx", ".xls", ".ods", ".gz")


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
    if output.suffix.lower() in _TABLE_SUFFIXES:
        raise InputError(f"-o names the model file to write, and {output} is the name of a table.")
    check_destination(output, [*tables, *(reading.join or [])])
    from faultcast.workflows.train import train

    destination.write(train(tables, output, **recipe.arguments(), **reading.arguments()))
