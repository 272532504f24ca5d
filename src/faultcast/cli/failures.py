"""What each kind of failure says, and the exit code that it gives."""

import errno
import os
import re
import sys

import typer

from faultcast.cli.console import discard, say
from faultcast.cli.signals import stopping
from faultcast.core.errors import FaultcastError, InputError, describe

INTERRUPTED = 130
CLOSED_PIPE = 141


def report_failure(error: BaseException) -> int:
    """Tell the user, and return the exit code. It is never 1, which means a failed gate."""
    if isinstance(error, KeyboardInterrupt) or stopping():
        return INTERRUPTED
    if isinstance(error, BrokenPipeError):
        discard(sys.stdout)
        return CLOSED_PIPE
    if isinstance(error, typer.TyperException):
        say("error", _usage(error))
        return InputError.exit_code
    if os.environ.get("FAULTCAST_DEBUG"):
        import traceback

        traceback.print_exception(error)
    say("error", _cause(error))
    try:
        sys.stdout.flush()
    except OSError:
        discard(sys.stdout)
    return error.exit_code if isinstance(error, FaultcastError) else FaultcastError.exit_code


def _usage(error: typer.TyperException) -> str:
    message = re.sub(r"Value error, |, unable to parse .*", "", error.format_message())
    message = message.replace("Input should be", "it must be")
    context = getattr(error, "ctx", None)
    command = context.command_path if context else "faultcast"
    return f"{message}{'' if message.endswith(('.', '?')) else '.'} See `{command} --help`."


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError) and error.errno == errno.ENOSPC and not error.filename:
        return f"{describe(error)} Check the temporary folder, the cache and the output."
    if isinstance(error, FaultcastError | OSError):
        return describe(error)
    if isinstance(error, MemoryError):
        return "Out of memory."
    return f"Unexpected {type(error).__name__}: {error} (set FAULTCAST_DEBUG=1 for the traceback)"
