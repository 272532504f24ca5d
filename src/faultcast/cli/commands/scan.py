from pathlib import Path
from typing import Annotated

import typer

from faultcast.cli.console import say
from faultcast.cli.forecast_options import BudgetOption, own_recipe
from faultcast.cli.output import ROW_FORMATS, Output, OutputOption, TopOption, format_option
from faultcast.cli.push_options import PushOptions
from faultcast.cli.recipe_options import RecipeOptions
from faultcast.cli.repository_options import RepositoryArgument, RepositoryOptions, RevisionOption

DETAILED_FORMATS = ("html", "sarif", "gitlab")
FORMATS = (*ROW_FORMATS, *DETAILED_FORMATS)


def scan(
    repo: RepositoryArgument = Path(),
    *,
    level: Annotated[
        str, typer.Option("--level", metavar="LEVEL", help="What to rank: file or function.")
    ] = "file",
    budget: BudgetOption = None,
    format: Annotated[str | None, format_option(FORMATS)] = None,
    output: OutputOption = None,
    top: TopOption = None,
    revision: RevisionOption = "HEAD",
    reading: RepositoryOptions,
    recipe: RecipeOptions,
    pushing: PushOptions,
) -> None:
    """Rank a repository's files or functions by their chance of needing a fix."""
    inputs = reading.inputs(output, repo)
    destination = Output(format, output, formats=FORMATS, inputs=inputs, top=top)
    server = pushing.destination(repo)
    from faultcast.workflows.scan import scan

    report = scan(
        repo,
        revision,
        level=level.lower(),
        budget=budget,
        details=destination.format in DETAILED_FORMATS,
        features=server is not None,
        **own_recipe(recipe),
        **reading.arguments(),
    )
    columns = report.fields.pop("features", None)
    destination.write(report)
    if server:
        say("note", server.send(columns, tag=report["revision"]))
