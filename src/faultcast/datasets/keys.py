"""Whole numbers to group rows by."""

from collections.abc import Iterable

import numpy as np

from faultcast.core.arrays import Ints


def numbered(names: Iterable[str]) -> Ints:
    """A key for each name, counted in order of first appearance."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.int64)


def paired(left: Ints, right: Ints) -> Ints:
    """One key for each pair of keys."""
    return left << 32 | right
