"""Random batches whose shapes do not depend on the table, so that one compilation serves all."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from faultcast.core.arrays import Floats, Ints
from faultcast.core.splits import row_groups, stratified_folds
from faultcast.estimators.classical.unknown_labels import UNKNOWN

# Steps, then rows, then columns.
Rows = NDArray[np.float32]
Batches = dict[str, Any]

BATCH_ROWS = 128
ROWS_PER_CLASS = 32
_COLUMN_BLOCK = 32
_HELD_OUT_ONE_IN = 10
# With fewer rows than this of a kind, holding some out costs more than it tells.
_ENOUGH_TO_HOLD_OUT = 100


def padded_width(n_columns: int) -> int:
    return -(-n_columns // _COLUMN_BLOCK) * _COLUMN_BLOCK


class RowPool:
    """Draws from some rows of a table, with replacement."""

    def __init__(
        self, table: Rows, rows: Ints, classes: list[Ints], generator: np.random.Generator
    ) -> None:
        self._table, self._rows, self._classes, self.generator = table, rows, classes, generator

    @classmethod
    def split(cls, X: Floats, y: Ints, generator: np.random.Generator) -> tuple[Self, Self]:
        """A pool to train on, and one to decide when to stop. Scarce rows serve in both."""
        table = np.zeros((len(X), padded_width(X.shape[1])), np.float32)
        table[:, : X.shape[1]] = X
        seed = int(generator.integers(2**31))
        held = stratified_folds(y, row_groups(X), _HELD_OUT_ONE_IN, seed) == _HELD_OUT_ONE_IN - 1

        def divide(kinds: list[Ints]) -> tuple[list[Ints], list[Ints]]:
            if all(len(rows) >= _ENOUGH_TO_HOLD_OUT and held[rows].any() for rows in kinds):
                return [rows[~held[rows]] for rows in kinds], [rows[held[rows]] for rows in kinds]
            return kinds, kinds

        rows = divide([np.arange(len(X))])
        classes = divide([np.flatnonzero(y == label) for label in np.unique(y[y != UNKNOWN])])
        training, held_out = (
            cls(table, rows[side][0], classes[side], generator) for side in (0, 1)
        )
        return training, held_out

    def rows(self, steps: int) -> Rows:
        """Any rows, labelled or not."""
        return self._table.take(self.generator.choice(self._rows, (steps, BATCH_ROWS)), axis=0)

    def labelled(self, steps: int) -> Rows:
        """``ROWS_PER_CLASS`` rows of the first class, then as many of the second."""
        drawn = [self.generator.choice(rows, (steps, ROWS_PER_CLASS)) for rows in self._classes]
        return self._table.take(np.hstack(drawn), axis=0)

    def corrupt(self, rows: Rows, share: float) -> Rows:
        """A copy in which this share of the cells is redrawn, each from its own column.

        Bahri et al., "SCARF: Self-Supervised Contrastive Learning using Random Feature
        Corruption". Unlike added noise, it yields only values that the metric really takes.
        """
        cells = np.flatnonzero(self.generator.random(rows.size, np.float32) < share)
        donors = self.generator.choice(self._rows, len(cells))
        corrupted = rows.copy()
        corrupted.reshape(-1)[cells] = self._table[donors, cells % rows.shape[-1]]
        return corrupted
