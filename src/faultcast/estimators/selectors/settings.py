"""Checks of parameters, which may come as text from the command line."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from time import monotonic
from typing import Any


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def check_counts(least: int = 1, **values: Any) -> None:
    for name, value in values.items():
        if not isinstance(value, Integral) or int(value) < least:
            raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_numbers(most: float = math.inf, **values: Any) -> None:
    for name, value in values.items():
        if not isinstance(value, Real) or not 0 <= float(value) <= most:
            span = "of at least 0" if most == math.inf else f"from 0 to {most:g}"
            raise ValueError(f"{name} must be a number {span}, not {value!r}.")


class Deadline:
    """The end of a ``time_budget`` that starts now."""

    def __init__(self, time_budget: float | None) -> None:
        if time_budget is not None:
            check_numbers(time_budget=time_budget)
        self._end = math.inf if time_budget is None else monotonic() + time_budget

    @property
    def passed(self) -> bool:
        return monotonic() >= self._end
