"""Errors whose message is written for the user."""

from collections.abc import Iterable


class FaultcastError(Exception):
    """Something outside the input went wrong."""

    exit_code = 3


class InputError(FaultcastError, ValueError):
    """The input or the way of asking is wrong; the message names the cause."""

    exit_code = 2


class MissingExtraError(InputError):
    """A feature needs an optional extra that is not installed."""

    @classmethod
    def needed_by(cls, feature: str, extra: str) -> MissingExtraError:
        return cls(
            f"{feature} needs the {extra!r} extra. "
            f'In a clone of faultcast, run: pip install ".[{extra}]"'
        )


def describe(error: Exception) -> str:
    """The error as a sentence; the system's without its number, and after the file's name."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not in a table, with the nearest ones that are."""
    from difflib import get_close_matches

    names = list(known)
    if close := get_close_matches(name, names):
        return InputError(f"There is no {kind} named {name!r}. Did you mean {' or '.join(close)}?")
    return InputError(f"There is no {kind} named {name!r}. Choose from: {listed(names, 60)}.")


def listed(names: Iterable[str], most: int = 8) -> str:
    """Names for a message, cut short when there are many."""
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
