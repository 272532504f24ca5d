from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import FormatOption, Output, check_destination
from faultcast.cli.protocol_options import JobsOption
from faultcast.cli.repository_options import RepositoryOptions, RevisionOption


def mine(
    repos: Annotated[
        list[Path], typer.Argument(metavar="REPO...", help="One git repository or many.")
    ],
    *,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The table: .csv, .tsv, .parquet or .arff."
        ),
    ],
    level: Annotated[
        str,
        typer.Option("--level", metavar="LEVEL", help="One row for each commit, file or function."),
    ] = "commit",
    at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHEN",
            help="Take files or functions at this date (2024-06-30), tag or commit. May be "
            "repeated. Default: once a year, and at the last commit.",
        ),
    ] = None,
    tags: Annotated[
        str | None,
        typer.Option(metavar="PATTERN", help="Take them at each tag that matches, such as 'v*.0'."),
    ] = None,
    authors: Annotated[
        bool, typer.Option("--authors", help="Add each commit's author, by name and address.")
    ] = False,
    jobs: JobsOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Mine on this Dask scheduler's workers.")
    ] = None,
    format: FormatOption = None,
    revision: RevisionOption = "HEAD",
    reading: RepositoryOptions,
) -> None:
    """Write a labelled, time-correct table of commits, files or functions."""
    summary = Output(format)
    check_destination(output)
    from faultcast.workflows.mine import mine

    report = mine(
        repos,
        output,
        level,
        revision=revision,
        at=at or (),
        tags=tags,
        authors=authors,
        jobs=jobs,
        scheduler=scheduler,
        **reading.arguments(),
    )
    summary.write(report)
