"""The earlier changes that wrote the lines which a fix removes, moves or edits beside."""

from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.history.collector import without_cycle_collection
from faultcast.history.ownership import replay
from faultcast.history.records import History

CLOSE_LINES = 3
NEARBY_LINES = 10


class Clue(IntFlag):
    """How a line is involved in a fix. What is close to one of its hunks is also nearby."""

    REMOVED = 1
    MOVED = 2
    CLOSE = 4
    NEARBY = 8


@dataclass(frozen=True)
class Suspects:
    """One row for each fixing change and earlier change, with the clues that link them."""

    change: Ints
    suspect: Ints
    clues: Ints


@without_cycle_collection()
def find_suspects(history: History, fixing: Ints) -> Suspects:
    """``fixing`` holds rows of the changes, each of which has a base."""
    by_base: dict[int, list[int]] = {}
    for change, base in zip(fixing.tolist(), history.changes.base[fixing].tolist(), strict=True):
        by_base.setdefault(base, []).append(change)
    spans = _spans(history, fixing)
    rows = []
    for base, owners in replay(history, by_base):
        for change in by_base[base]:
            clues: dict[int, int] = {}
            for clue, start, end in spans.get(change, ()):
                for owner in set(owners[start:end]):
                    clues[owner] = clues.get(owner, 0) | clue
            rows += [(change, *linked) for linked in clues.items()]
    return Suspects(*np.array(rows, dtype=np.int64).reshape(-1, 3).T)


def _spans(history: History, fixing: Ints) -> dict[int, list[tuple[int, int, int]]]:
    """For each change, the ranges of lines in its base that give a clue."""
    cuts, carries, hunks = history.log.cuts, history.log.carries, history.hunks
    chosen = np.zeros(len(history.changes), dtype=bool)
    chosen[fixing] = True
    top, bottom = hunks.old_start, hunks.old_start + hunks.old_count
    ranges = [
        (Clue.REMOVED, cuts.change, cuts.old_start, cuts.old_start + cuts.count),
        (Clue.MOVED, carries.change, carries.old_start, carries.old_start + carries.count),
    ]
    for clue, reach in ((Clue.CLOSE, CLOSE_LINES), (Clue.NEARBY, NEARBY_LINES)):
        ranges.append((clue, hunks.change, np.maximum(top - reach, 0), top))
        ranges.append((clue, hunks.change, bottom, bottom + reach))

    spans: dict[int, list[tuple[int, int, int]]] = {}
    for clue, *columns in ranges:
        kept, value = chosen[columns[0]], clue.value
        for change, start, end in zip(*(column[kept].tolist() for column in columns), strict=True):
            spans.setdefault(change, []).append((value, start, end))
    return spans
