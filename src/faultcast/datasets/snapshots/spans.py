"""Which lines of a file belong to which function, and where they go as the file changes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.history.records import NONE, History


@dataclass(frozen=True, eq=False)
class Spans:
    """Runs of lines in order, from ``start`` up to ``end`` and counted from 0, none overlapping.

    A function with others inside it has several.
    """

    start: Ints
    end: Ints
    unit: Ints

    @classmethod
    def of(cls, unit_of_line: Ints) -> Self:
        start = np.flatnonzero(np.diff(unit_of_line, prepend=NONE - 1))
        end = np.append(start[1:], len(unit_of_line))
        kept = unit_of_line[start] != NONE
        return cls(start[kept], end[kept], unit_of_line[start[kept]])

    def met_by(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Each pair of a range of lines and a span that it overlaps.

        An empty range is a place between two lines, and meets only a span that holds both.
        """
        first = np.searchsorted(self.end, start, side="right")
        counts = np.maximum(np.searchsorted(self.start, end) - first, 0)
        ranges = np.repeat(np.arange(len(start)), counts)
        return ranges, first[ranges] + np.arange(len(ranges)) - (counts.cumsum() - counts)[ranges]

    def moved(self, start: Ints, count: Ints, new_start: Ints, new_count: Ints) -> Self:
        """The spans after some runs of lines were replaced. A span that lost all its lines ends.

        Lines put in at a span's edge stay outside it; a replacement is shared out in proportion.
        """
        if not len(start):
            return self

        def place(lines: Ints, hunk: Ints) -> Ints:
            beyond = lines - start[hunk] - count[hunk]
            within = (lines - start[hunk]) * new_count[hunk] // np.maximum(count[hunk], 1)
            after = new_start[hunk] + np.where(beyond < 0, within, new_count[hunk] + beyond)
            return np.where(hunk == NONE, lines, after)

        starts = place(self.start, np.searchsorted(start, self.start, side="right") - 1)
        ends = place(self.end, np.searchsorted(start, self.end) - 1)
        kept = starts < ends
        return type(self)(starts[kept], ends[kept], self.unit[kept])


class Tracker:
    """Follows the spans of one version of a file to its other versions.

    Versions form a tree by their bases. A later change usually descends from ours, but one on a
    branch that began earlier is reached by going back to where the two parted.
    """

    def __init__(self, history: History, version: int, spans: Spans) -> None:
        self._hunks = history.hunks
        self._base = history.changes.base
        self._known = {version: spans}
        self._oldest = version

    def touched_by(self, change: int) -> Ints:
        """The units whose lines a change replaced, deleted or added to."""
        if (spans := self._spans_in(int(self._base[change]))) is None:
            return np.zeros(0, dtype=np.int64)
        start, count, _, _ = self._hunks_of(change)
        return np.unique(spans.unit[spans.met_by(start, start + count)[1]])

    def _spans_in(self, version: int) -> Spans | None:
        descent = []
        while version not in self._known:
            if version == NONE:
                return None
            if version < self._oldest and (older := int(self._base[self._oldest])) != NONE:
                start, count, new_start, new_count = self._hunks_of(self._oldest)
                undone = self._known[self._oldest].moved(new_start, new_count, start, count)
                self._known[older], self._oldest = undone, older
            else:
                descent.append(version)
                version = int(self._base[version])
        for later in reversed(descent):
            self._known[later], version = self._known[version].moved(*self._hunks_of(later)), later
        return self._known[version]

    def _hunks_of(self, change: int) -> tuple[Ints, Ints, Ints, Ints]:
        hunks = self._hunks
        own = hunks.of(change)
        return (
            hunks.old_start[own],
            hunks.old_count[own],
            hunks.new_start[own],
            hunks.new_count[own],
        )
