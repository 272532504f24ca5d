"""Finding commits by the start of their id."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

SHORTEST_ID = 4


class CommitIndex:
    def __init__(self, shas: Sequence[str]) -> None:
        self._shas = shas

    @cached_property
    def _order(self) -> list[int]:
        return sorted(range(len(self._shas)), key=self._shas.__getitem__)

    def find(self, prefix: str) -> int | None:
        """The row of the only commit whose id starts so."""
        prefix = prefix.strip().lower()
        if len(prefix) < SHORTEST_ID:
            return None
        start = bisect_left(self._order, prefix, key=self._shas.__getitem__)
        rows = [row for row in self._order[start : start + 2] if self._shas[row].startswith(prefix)]
        return rows[0] if len(rows) == 1 else None

    def find_all(self, prefixes: Iterable[str]) -> list[int]:
        """The rows of those that are found."""
        return [row for row in map(self.find, prefixes) if row is not None]
