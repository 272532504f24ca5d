from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import FormatOption, Output, OutputOption, TopOption
from faultcast.cli.repository_options import (
    PANEL,
    CacheDirOption,
    ExcludeOption,
    IncludeOption,
    NoCacheOption,
)


def metrics(
    path: Annotated[
        Path, typer.Argument(metavar="[PATH]", help="A file, a folder or a repository.")
    ] = Path(),
    *,
    level: Annotated[
        str,
        typer.Option("--level", metavar="LEVEL", help="One row for each file, class or function."),
    ] = "file",
    everything: Annotated[
        bool, typer.Option("--all", help="Also measure vendored and generated files.")
    ] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    top: TopOption = None,
    revision: Annotated[
        str | None,
        typer.Option(
            metavar="REV", help="Measure this commit, not the files on disk.", rich_help_panel=PANEL
        ),
    ] = None,
    include: IncludeOption = None,
    exclude: ExcludeOption = None,
    cache_dir: CacheDirOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Measure the size, complexity and coupling of code in twelve languages."""
    destination = Output(format, output, inputs=[path], top=top)
    from faultcast.workflows.metrics import metrics

    report = metrics(
        path,
        level,
        revision=revision,
        everything=everything,
        include=include,
        exclude=exclude,
        cache_dir=cache_dir,
        cache=False if no_cache else None,
    )
    destination.write(report)
