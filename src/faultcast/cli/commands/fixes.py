from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import FormatOption, Output, OutputOption, TopOption
from faultcast.cli.repository_options import RepositoryArgument, RepositoryOptions, RevisionOption


def fixes(
    repo: RepositoryArgument = Path(),
    *,
    commit: Annotated[
        str | None,
        typer.Option(metavar="SHA", help="Treat this commit as a fix, and trace only its bug."),
    ] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    top: TopOption = None,
    revision: RevisionOption = "HEAD",
    reading: RepositoryOptions,
) -> None:
    """List the commits that count as fixes, why, and what introduced each bug."""
    destination = Output(format, output, top=top, inputs=reading.inputs(output, repo))
    from faultcast.workflows.fixes import fixes

    destination.write(fixes(repo, revision, commit=commit, **reading.arguments()))
