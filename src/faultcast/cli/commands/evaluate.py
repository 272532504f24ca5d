from typing import Annotated

import typer

from faultcast.cli.output import FormatOption, Output, OutputOption
from faultcast.cli.recipe_options import RecipeOptions
from faultcast.cli.table_options import TableOptions, TablesArgument


def evaluate(
    tables: TablesArgument,
    *,
    test: Annotated[
        list[str] | None, typer.Option(metavar="TABLE", help="Score on this table, not on folds.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="Number of folds.")] = 10,
    format: FormatOption = None,
    output: OutputOption = None,
    recipe: RecipeOptions,
    reading: TableOptions,
) -> None:
    """Score a recipe on rows it never saw, beside the size baseline."""
    destination = Output(format, output, inputs=[*tables, *(test or []), *(reading.join or [])])
    from faultcast.workflows.evaluate import evaluate

    report = evaluate(tables, test=test, folds=folds, **recipe.arguments(), **reading.arguments())
    destination.write(report)
