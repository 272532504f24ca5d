from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.output import ROW_FORMATS, Output, OutputOption, format_option
from faultcast.cli.protocol_options import JobsOption

FORMATS = (*ROW_FORMATS, "latex", "html")


def reproduce(
    paper: Annotated[
        str,
        typer.Argument(
            metavar="PAPER",
            help="A (decision forests), B (learning paradigms), C (dynamic classifier),"
            " D (fusion system) or E (average probability).",
        ),
    ],
    *,
    quick: Annotated[
        bool, typer.Option("--quick", help="A smaller run of about a minute; says what it cuts.")
    ] = False,
    colony_runs: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, metavar="N", help="Colony runs for C; the paper has 50. Default: 1."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seeds splits and learners.")] = 0,
    store: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep finished cells here, not in the cache folder."),
    ] = None,
    jobs: JobsOption = None,
    format: Annotated[str | None, format_option(FORMATS)] = None,
    output: OutputOption = None,
) -> None:
    """Rerun a paper's experiments under its own protocol and a fair one; resumes if stopped."""
    destination = Output(format, output, formats=FORMATS)
    from faultcast.workflows.reproduce import reproduce

    destination.write(
        reproduce(
            paper, quick=quick, colony_runs=colony_runs, seed=seed, store=store or True, jobs=jobs
        )
    )
