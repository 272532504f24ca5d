"""One method's cells on one plan: which are stored, and which are still to run."""

from dataclasses import replace

import numpy as np

from faultcast.evaluation.cells import Cell
from faultcast.evaluation.keys import digest
from faultcast.evaluation.store import CellResult, CellStore


class Batch:
    """Collects the result of each cell, from the store or as it is run.

    No key can cover all that a user's code reads: other modules, globals, files. So if it is
    ``witnessed``, the first cell is always run, and a stored cell counts only if the first cell
    gave the same risks when it was stored.
    """

    def __init__(
        self, cells: list[Cell], keys: list[str], store: CellStore | None, witnessed: bool
    ) -> None:
        self.cells, self._keys, self._store = cells, keys, store
        self._witness = None if witnessed else ""
        self._fresh: dict[int, CellResult | Exception] = {}
        self._stored = {
            at: result
            for at, key in enumerate(keys)
            if store and not self.is_witness(at) and (result := store.load(key))
        }

    def is_witness(self, at: int) -> bool:
        """Whether the other cells wait for this one before they are stored or trusted."""
        return at == 0 and self._witness is None

    @property
    def missing(self) -> list[int]:
        return [
            at for at in range(len(self.cells)) if not (at in self._fresh or at in self._stored)
        ]

    @property
    def resumed(self) -> int:
        return len(self._stored)

    @property
    def results(self) -> list[CellResult | Exception]:
        found = self._stored | self._fresh
        return [found[at] for at in range(len(self.cells))]

    def record(self, at: int, result: CellResult | Exception) -> None:
        self._fresh[at] = result
        if self._witness is not None:
            self._save(at, self._witness)
        elif self.is_witness(at):
            # Single precision passes over the last digits, which vary with the order of sums.
            seen = result.predictions.risk if isinstance(result, CellResult) else np.empty(0)
            self._witness = witness = digest(seen.astype(np.float32))
            self._stored = {at: old for at, old in self._stored.items() if old.witness == witness}
            for finished in self._fresh:
                self._save(finished, witness)

    def _save(self, at: int, witness: str) -> None:
        cell, result = self.cells[at], self._fresh[at]
        if self._store and isinstance(result, CellResult):
            self._store.save(
                self._keys[at],
                replace(result, witness=witness),
                table=cell.dataset.name,
                recipe=cell.method.name,
                split=cell.split.name,
                seed=int(cell.split.seed),
                round=int(cell.split.round),
            )
