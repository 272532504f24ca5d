from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import ROW_FORMATS, Output, OutputOption, TopOption, format_option
from faultcast.cli.repository_options import RepositoryOptions
from faultcast.core.errors import InputError

FORMATS = (*ROW_FORMATS, "sarif", "gitlab")
GATE_FAILED = 1


def diff(
    range: Annotated[
        str | None,
        typer.Argument(
            metavar="[BASE..HEAD]",
            help="Default: from the merge base with the default branch to HEAD.",
        ),
    ] = None,
    *,
    repo: Annotated[
        Path,
        typer.Option(
            "-C", "--repo", metavar="REPO", help="A git repository, or any folder in one."
        ),
    ] = Path(),
    staged: Annotated[bool, typer.Option("--staged", help="Score what is staged.")] = False,
    each: Annotated[bool, typer.Option("--each", help="Score each commit on its own.")] = False,
    fail_above: Annotated[
        str | None,
        typer.Option(
            metavar="LIMIT", help="Exit with 1 above this chance (0.3, 30%) or percentile (p90)."
        ),
    ] = None,
    format: Annotated[str | None, format_option(FORMATS)] = None,
    output: OutputOption = None,
    top: TopOption = None,
    reading: RepositoryOptions,
) -> None:
    """Estimate the chance that a change brings a bug, and say where to look first."""
    inputs = reading.inputs(output, repo)
    destination = Output(format, output, formats=FORMATS, inputs=inputs, top=top)
    if each and destination.format not in ROW_FORMATS:
        raise InputError(f"{destination.format} points at lines of the head, so leave out --each.")
    from faultcast.workflows.diff import diff

    report = diff(
        repo, range, staged=staged, each=each, fail_above=fail_above, **reading.arguments()
    )
    destination.write(report)
    if report["gate"] and report["gate"]["failed"]:
        raise typer.Exit(GATE_FAILED)
