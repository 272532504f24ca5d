"""Who last wrote each line: ``git blame`` for any number of versions, without running git.

The hunks in the log are replayed from each file's first version. A version's lines are held
only until the last version that builds on it, so memory follows the live tree.
"""

from array import array
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.history.mining.log import Log, iterate_rows
from faultcast.history.records import NONE, Depth, History


def line_owners(
    history: History, versions: Iterable[int] | Ints, *, plain: bool = False
) -> Iterator[tuple[int, Ints]]:
    """Each version, in the order of the changes, with the change that wrote each of its lines.

    Ask for all the versions that you need at once: they share one replay.

    Parameters
    ----------
    versions
        Rows of ``history.changes``, such as ``history.tree().version``.
    plain
        Answer as ``git blame`` does. By default a line keeps its owner when it is re-indented
        or moved, even to another file, and through reformatting and ignored revisions.
    """
    for version, owners in replay(history, versions, plain=plain):
        yield version, np.array(owners, dtype=np.int64)


def replay(
    history: History, versions: Iterable[int] | Ints, *, plain: bool = False
) -> Iterator[tuple[int, array[int]]]:
    """As ``line_owners``, but the arrays are shared: they must not be changed."""
    log = history.log
    changes = log.changes
    wanted = np.zeros(len(changes.base), dtype=bool)
    wanted[np.fromiter(versions, dtype=np.int64)] = True
    carried = np.ones(len(log.carries.change), dtype=bool)
    if plain:
        carried = log.commits.is_merge[changes.commit[log.carries.change]]
    needed, users = _dependencies(log, wanted)

    rows = np.flatnonzero(needed)
    hunks, hunk_counts = _rows_of(log.hunks, needed[log.hunks.change], rows)
    carries, carry_counts = _rows_of(log.carries, needed[log.carries.change] & carried, rows)
    transparent = np.zeros(len(needed), dtype=bool) if plain else _is_cosmetic(history)
    facts = (changes.base, changes.lines, changes.opaque, transparent, wanted, users)

    held: dict[int, array[int]] = {}
    expiring: dict[int, list[int]] = {}
    for (
        row,
        hunk_count,
        carry_count,
        base,
        lines,
        opaque,
        inherits,
        is_wanted,
        last_user,
    ) in iterate_rows(rows, hunk_counts, carry_counts, *(column[rows] for column in facts)):
        own = array("i", (row,))
        own_hunks = list(islice(hunks, hunk_count))
        if base == NONE or opaque or not lines:
            owners = own * lines
        else:
            before = held[base]
            owners = before[:]
            for start, old_count, _, new_count in reversed(own_hunks):
                if inherits and before:
                    new = _stretched(before, start, old_count, new_count)
                else:
                    new = own * new_count
                owners[start : start + old_count] = new
        for source, old_start, start, count in islice(carries, carry_count):
            owners[start : start + count] = held[source][old_start : old_start + count]

        if is_wanted:
            yield row, owners
        if last_user != NONE:
            held[row] = owners
            expiring.setdefault(last_user, []).append(row)
        for spent in expiring.pop(row, ()):
            del held[spent]


def _is_cosmetic(history: History) -> Bools:
    """The changes that take no line from its owner."""
    changes = history.changes
    layout = np.isin(changes.depth, [Depth.WHITESPACE, Depth.INDENTATION])
    return np.asarray(layout | history.commits.ignored[changes.commit])


def _dependencies(log: Log, wanted: Bools) -> tuple[Bools, Ints]:
    """The versions to replay, and for each the last of them that reads it."""
    changes, carries = log.changes, log.carries
    bases = changes.base.tolist()
    other_sources: dict[int, set[int]] = {}
    merged = carries.source != changes.base[carries.change]
    for row, source in zip(
        carries.change[merged].tolist(), carries.source[merged].tolist(), strict=True
    ):
        other_sources.setdefault(row, set()).add(source)

    needed = bytearray(len(bases))
    pending = np.flatnonzero(wanted).tolist()
    while pending:
        row = pending.pop()
        while row != NONE and not needed[row]:
            needed[row] = True
            if row in other_sources:
                pending += other_sources[row]
            row = bases[row]

    mask = np.frombuffer(needed, dtype=bool)
    users = np.full(len(bases), NONE)
    readers = np.flatnonzero(mask & (changes.base != NONE))
    np.maximum.at(users, changes.base[readers], readers)
    merged &= mask[carries.change]
    np.maximum.at(users, carries.source[merged], carries.change[merged])
    return mask, users


def _rows_of(table: object, chosen: Bools, changes: Ints) -> tuple[Iterator[tuple[int, ...]], Ints]:
    """A table's chosen rows without their first column, and how many each change has."""
    change, *columns = (column[chosen] for column in vars(table).values())
    return iterate_rows(*columns), np.diff(change.searchsorted(changes, "right"), prepend=0)


def _stretched(owners: array[int], start: int, count: int, length: int) -> array[int]:
    """The owners of replaced lines spread over their replacements; the line above if none."""
    if not count:
        return array("i", (owners[max(start - 1, 0)],)) * length
    return array("i", [owners[start + place * count // length] for place in range(length)])
