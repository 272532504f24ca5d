"""The earlier changes that wrote the lines which a fix removes, moves or adds code beside."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.history.ownership import replay
from faultcast.history.records import History

CONTEXT_LINES = 3


class Clue(IntEnum):
    """How a line is involved in a fix, strongest first."""

    REMOVED = 0
    MOVED = 1
    ADJACENT = 2
    NEARBY = 3


@dataclass(frozen=True)
class Suspects:
    """One row for each fixing change, earlier change and clue, with the number of lines."""

    change: Ints
    suspect: Ints
    clue: Ints
    lines: Ints


def find_suspects(history: History, fixing: Ints) -> Suspects:
    """``fixing`` holds rows of the changes, each of which has a base."""
    by_base: dict[int, list[int]] = {}
    for change, base in zip(fixing.tolist(), history.changes.base[fixing].tolist(), strict=True):
        by_base.setdefault(base, []).append(change)
    spans = _spans(history, fixing)
    rows = []
    for base, owners in replay(history, by_base):
        for change in by_base[base]:
            for clue, ranges in zip(Clue, spans, strict=True):
                involved = owners[:0]
                for start, end in ranges.get(change, ()):
                    involved += owners[start:end]
                if involved:
                    rows += [(change, owner, clue, n) for owner, n in Counter(involved).items()]
    return Suspects(*np.array(rows, dtype=np.int64).reshape(-1, 4).T)


def _spans(history: History, fixing: Ints) -> list[dict[int, list[tuple[int, int]]]]:
    """For each clue, the ranges of lines in each change's base."""
    cuts, carries, hunks = history.log.cuts, history.log.carries, history.hunks
    chosen = np.zeros(len(history.changes), dtype=bool)
    chosen[fixing] = True

    def ranges(change: Ints, start: Ints, end: Ints) -> dict[int, list[tuple[int, int]]]:
        found: dict[int, list[tuple[int, int]]] = {}
        kept = chosen[change]
        columns = (change[kept], np.maximum(start[kept], 0), end[kept])
        for row, first, last in zip(*(column.tolist() for column in columns), strict=True):
            found.setdefault(row, []).append((first, last))
        return found

    hunk_ends = hunks.old_start + hunks.old_count
    return [
        ranges(cuts.change, cuts.old_start, cuts.old_start + cuts.count),
        ranges(carries.change, carries.old_start, carries.old_start + carries.count),
        *(ranges(hunks.change, hunks.old_start - n, hunk_ends + n) for n in (1, CONTEXT_LINES)),
    ]
