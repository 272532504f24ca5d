"""The entry point: runs a command and turns each failure into a message and an exit code."""

import os
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from faultcast.cli.console import progress_display, say
from faultcast.cli.option_groups import expand_groups
from faultcast.core.errors import FaultcastError
from faultcast.core.progress import showing_progress
from faultcast.core.version import __version__

# Each is a module of cli.commands, holding a function of the same name.
COMMANDS = {
    "Repositories": ["scan", "diff", "backtest", "fixes", "mine", "metrics"],
    "Tables": ["train", "predict", "evaluate", "recipes"],
    "Research": ["bench", "reproduce", "datasets"],
    "Service": ["serve", "tokens"],
}

INTERRUPTED = 130


def _print_version(asked: bool) -> None:
    if asked:
        print(f"faultcast {__version__}")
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
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    for name in [only] if only in panels else panels:
        command = getattr(import_module(f"faultcast.cli.commands.{name}"), name)
        app.command(name, rich_help_panel=panels[name])(expand_groups(command))
    return app


def main(arguments: list[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with showing_progress(progress_display()):
            build_app(arguments[0] if arguments else None)(arguments, prog_name="faultcast")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if os.environ.get("FAULTCAST_DEBUG"):
            raise
        say("error", _describe(error))
        sys.exit(error.exit_code if isinstance(error, FaultcastError) else FaultcastError.exit_code)
    sys.exit(0)


def _describe(error: Exception) -> str:
    if isinstance(error, FaultcastError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory."
    return f"Unexpected {type(error).__name__}: {error} (set FAULTCAST_DEBUG=1 for the traceback)"
