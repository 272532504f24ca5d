"""The table of commands, and running one of them."""

import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from faultcast.cli.arguments import CheckedCommand
from faultcast.cli.console import progress_display
from faultcast.cli.failures import report_failure
from faultcast.cli.help import PlainGroup
from faultcast.cli.option_groups import expand_groups
from faultcast.core.errors import InputError
from faultcast.core.progress import showing_progress
from faultcast.core.version import __version__

# Each is a module of cli.commands, holding a function of the same name.
COMMANDS = {
    "Repositories": ["scan", "diff", "backtest", "fixes", "mine", "metrics"],
    "Tables": ["train", "predict", "evaluate", "recipes"],
    "Research": ["bench", "reproduce", "datasets"],
    "Service": ["serve", "tokens"],
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"faultcast {__version__}", flush=True)
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the files, functions and changes to test and review first."""


def build_app(only: str | None = None) -> typer.Typer:
    """The application; with just the command named ``only``, if there is such a command."""
    app = typer.Typer(
        cls=PlainGroup,
        callback=_root,
        epilog="Start with `faultcast scan` in a repository. Each command has its own --help.",
        rich_markup_mode=None,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    for name in [only] if only in panels else panels:
        command = getattr(import_module(f"faultcast.cli.commands.{name}"), name)
        app.command(name, cls=CheckedCommand, rich_help_panel=panels[name])(expand_groups(command))
    return app


def main(arguments: list[str] | None = None) -> NoReturn:
    """Run a command and exit. Typer's own loop would answer several failures with 1."""
    arguments = sys.argv[1:] if arguments is None else arguments
    code = 0 if arguments else InputError.exit_code
    arguments = arguments or ["--help"]
    try:
        command = typer.main.get_command(build_app(arguments[0]))
        with (
            showing_progress(progress_display()),
            command.make_context("faultcast", list(arguments)) as context,
        ):
            command.invoke(context)
    except typer.Exit as stop:
        code = code or stop.exit_code
    except (Exception, KeyboardInterrupt, SystemExit) as error:
        code = report_failure(error)
    sys.exit(code)
