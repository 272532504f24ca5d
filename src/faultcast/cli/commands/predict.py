from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import ROW_FORMATS, Output, OutputOption, TopOption, format_option
from faultcast.cli.table_options import TableOptions, TablesArgument

FORMATS = (*ROW_FORMATS, "html")


def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file that `train` wrote.")],
    tables: TablesArgument,
    *,
    adapt: Annotated[
        bool,
        typer.Option(
            "--adapt", help="Align a whole new release or project with the training data first."
        ),
    ] = False,
    reasons: Annotated[bool, typer.Option(help="Say what raises each row's risk.")] = True,
    untested: Annotated[
        bool, typer.Option("--untested", help="Leave out the rows that have a test result.")
    ] = False,
    top: TopOption = None,
    format: Annotated[str | None, format_option(FORMATS)] = None,
    output: OutputOption = None,
    reading: TableOptions,
) -> None:
    """Rank the rows of a table with a trained model."""
    destination = Output(
        format, output, formats=FORMATS, inputs=[model, *tables, *(reading.join or [])], top=top
    )
    from faultcast.workflows.predict import SHOWN_ROWS, predict

    shows_some = destination.format in ("text", "markdown") and top != 0
    explained = (top or SHOWN_ROWS) if reasons and shows_some else reasons
    options = reading.arguments()
    destination.write(
        predict(model, tables, adapt=adapt, reasons=explained, untested=untested, **options)
    )
