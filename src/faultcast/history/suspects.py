"""The earlier changes that wrote the lines which a fix removes, moves or edits beside."""

from array import array
from dataclasses import dataclass
from enum import IntFlag
from itertools import groupby
from operator import itemgetter

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.history.mining.log import iterate_rows
from faultcast.history.ownership import replay
from faultcast.history.records import NONE, History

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


def find_suspects(history: History, fixing: Ints) -> Suspects:
    """``fixing`` holds rows of the changes, each of which has a base."""
    spans = iterate_rows(*_spans(history, fixing))
    versions = replay(history, history.changes.base[fixing])
    version, owners = NONE, array("i")
    found = array("q")
    for (base, change), own_spans in groupby(spans, itemgetter(0, 1)):
        while version != base:
            version, owners = next(versions)
        clues: dict[int, int] = {}
        for _, _, clue, start, end in own_spans:
            for owner in set(owners[start:end]):
                clues[owner] = clues.get(owner, 0) | clue
        for owner, flags in clues.items():
            found.extend((change, owner, flags))
    return Suspects(*np.array(found, dtype=np.int64).reshape(-1, 3).T)


def _spans(history: History, fixing: Ints) -> list[Ints]:
    """Base, change, clue, start and end of each range of lines that gives a clue; by base."""
    chosen = np.zeros(len(history.changes), dtype=bool)
    chosen[fixing] = True
    cuts, carries = history.log.cuts, history.log.carries
    within_file = carries.source == history.changes.base[carries.change]
    ranges = []
    for clue, runs, kept in (
        (Clue.REMOVED, cuts, chosen[cuts.change]),
        (Clue.MOVED, carries, chosen[carries.change] & within_file),
    ):
        start = runs.old_start[kept]
        ranges.append((runs.change[kept], clue.value, start, start + runs.count[kept]))
    hunks = history.hunks
    kept = chosen[hunks.change]
    change, top = hunks.change[kept], hunks.old_start[kept]
    bottom = top + hunks.old_count[kept]
    for clue, reach in ((Clue.CLOSE, CLOSE_LINES), (Clue.NEARBY, NEARBY_LINES)):
        ranges.append((change, clue.value, np.maximum(top - reach, 0), top))
        ranges.append((change, clue.value, bottom, bottom + reach))

    columns = np.concatenate([np.broadcast_arrays(*columns) for columns in ranges], axis=1)
    base = history.changes.base[columns[0]]
    order = np.lexsort((columns[0], base))
    return [column[order] for column in (base, *columns)]
