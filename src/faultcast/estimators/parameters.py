"""Checks of parameters, which may come as text from the command line."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from faultcast.core.errors import InputError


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
