from pathlib import Path

from faultcast.cli.output import FormatOption, Output, OutputOption, TopOption
from faultcast.cli.repository_options import RepositoryArgument, RepositoryOptions, RevisionOption


def scan(
    repo: RepositoryArgument = Path(),
    *,
    format: FormatOption = None,
    output: OutputOption = None,
    top: TopOption = None,
    revision: RevisionOption = "HEAD",
    reading: RepositoryOptions,
) -> None:
    """Rank a repository's files by their chance of needing a fix."""
    destination = Output(format, output, top=top)
    from faultcast.workflows.scan import scan

    destination.write(scan(repo, revision, **reading.arguments()))
