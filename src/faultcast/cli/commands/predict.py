from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import FormatOption, Output, OutputOption, TopOption
from faultcast.cli.table_options import TableOptions, TablesArgument


def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file that `train` wrote.")],
    tables: TablesArgument,
    *,
    reasons: Annotated[bool, typer.Option(help="Say what raises each row's risk.")] = True,
    top: TopOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    reading: TableOptions,
) -> None:
    """Rank the rows of a table with a trained model."""
    destination = Output(format, output, inputs=[model, *tables, *(reading.join or [])], top=top)
    from faultcast.workflows.predict import predict

    destination.write(predict(model, tables, reasons=reasons, **reading.arguments()))
