from typing import Annotated

import typer

from faultcast.cli.output import ROW_FORMATS, Output, OutputOption, format_option
from faultcast.cli.protocol_options import JobsOption, ProtocolOptions
from faultcast.cli.recipe_options import RecipeOptions
from faultcast.cli.table_options import TableOptions, TablesArgument

FORMATS = (*ROW_FORMATS, "latex", "html")


def evaluate(
    tables: TablesArgument,
    *,
    test: Annotated[
        list[str] | None, typer.Option(metavar="TABLE", help="Score on this table, not on folds.")
    ] = None,
    jobs: JobsOption = None,
    format: Annotated[str | None, format_option(FORMATS)] = None,
    output: OutputOption = None,
    splitting: ProtocolOptions,
    recipe: RecipeOptions,
    reading: TableOptions,
) -> None:
    """Score a recipe on rows it never saw, beside the size baseline."""
    inputs = [*tables, *(test or []), *(reading.join or [])]
    destination = Output(format, output, formats=FORMATS, inputs=inputs)
    options = splitting.arguments() | recipe.arguments() | reading.arguments()
    from faultcast.core.parallel import early_worker

    # A test table takes one fit, which needs no worker.
    with early_worker("faultcast.evaluation.cells", 1 if test else jobs):
        from faultcast.workflows.evaluate import evaluate

        report = evaluate(tables, test=test or None, jobs=jobs, **options)
    destination.write(report)
