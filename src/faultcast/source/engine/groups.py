"""Adding up nodes by the file, class or function that each belongs to."""

from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.source.engine.forest import NONE


@dataclass(frozen=True)
class Groups:
    """``of`` gives each item's group, from 0 to ``size``, or ``NONE``."""

    of: Ints
    size: int

    def total(self, items: Ints, weights: Ints | None = None) -> Ints:
        return np.bincount(self.of[items] + 1, weights, self.size + 1)[1:].astype(np.int64)

    def highest(self, items: Ints, values: Ints) -> Ints:
        highest = np.zeros(self.size + 1, dtype=np.int64)
        np.maximum.at(highest, self.of[items], values)
        return highest[:-1]

    def pairs(self, items: Ints, values: Ints) -> tuple[Ints, Ints]:
        """Each group with each of its items' values, once."""
        groups = self.of[items]
        base = values.max(initial=0) + 1
        keys = np.sort((groups * base + values)[groups != NONE])
        return np.divmod(keys[np.diff(keys, prepend=NONE) != 0], base)

    def distinct(self, items: Ints, values: Ints) -> Ints:
        return np.bincount(self.pairs(items, values)[0], minlength=self.size)
