"""Checks of parameters, which may come as text from the command line."""

import math
from collections.abc import Collection, Sequence
from numbers import Integral, Real
from typing import Any

from faultcast.core.errors import InputError, unknown_name

# The least value of a parameter that must be above zero.
TINY = 1e-9


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def check_counts(least: int = 1, **values: Any) -> None:
    for name, value in values.items():
        if not isinstance(value, Integral) or int(value) < least:
            raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_numbers(least: float = 0, most: float = math.inf, **values: Any) -> None:
    for name, value in values.items():
        if not isinstance(value, Real) or not least <= float(value) <= most:
            span = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
            raise InputError(f"{name} must be a number {span}, not {value!r}.")


def member_names(wanted: str | Sequence[str] | None, known: Collection[str]) -> list[str]:
    """The names in a list or between commas, each once; all that are known, if none is given."""
    if not wanted:
        return list(known)
    given = wanted if isinstance(wanted, list | tuple) else str(wanted).split(",")
    names = list(dict.fromkeys(str(name).strip() for name in given))
    for name in names:
        if name not in known:
            raise unknown_name("learner", name, known)
    return names
