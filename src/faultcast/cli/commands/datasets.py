from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import FormatOption, Output, OutputOption


def datasets(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Tables or groups: nasa/CM1, NASA-8, jira/camel."),
    ] = None,
    download: Annotated[
        bool, typer.Option("--download", help="Get those that are not here yet.")
    ] = False,
    to: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Download here, as a local copy for FAULTCAST_DATA."),
    ] = None,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """List and download public defect data."""
    destination = Output(format, output)
    from faultcast.workflows.datasets import datasets

    destination.write(datasets(names or (), download=download, to=to))
