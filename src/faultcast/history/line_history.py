"""Where in a file's present lines its past changes fell: the history of each function."""

from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.history.records import NONE, History


@dataclass(frozen=True)
class PastHunks:
    """The lines ``start`` to ``end`` (from 0, end excluded) descend from what a hunk wrote.

    They include later insertions within it and later rewrites of it. Where nothing is left of
    the hunk, or it only deleted, ``start`` equals ``end`` and marks the place.
    """

    hunk: Ints
    change: Ints
    start: Ints
    end: Ints


def past_hunks(history: History, version: int) -> PastHunks:
    """The hunks that led to a version, in that version's line numbers.

    A branch whose lines a merge combined with others is followed too. The merge's own hunks
    are in the result, and ``changes.counted`` tells them apart.
    """
    changes, hunks, carries = history.log.changes, history.hunks, history.log.carries
    # For each older version still to visit: the line here that each of its lines became.
    places = {version: np.arange(changes.lines[version] + 1)}
    found = [np.zeros((3, 0), dtype=np.int64)]
    while places:
        row = max(places)
        place = places.pop(row)
        if changes.opaque[row] or not changes.lines[row]:
            continue
        own = hunks.of(row)
        starts, counts = hunks.new_start[own], hunks.new_count[own]
        # The end follows the hunk's last line, so that code added just below is not taken in.
        last_lines = starts + counts - 1
        ends = np.minimum(place[last_lines] + 1, place[starts + counts])
        ends = np.where(counts > 0, ends, place[starts])
        found.append(np.stack([np.arange(own.start, own.stop), place[starts], ends]))

        base = int(changes.base[row])
        if base != NONE and base not in places:
            places[base] = _before(place, hunks.old_count[own], starts, counts)
        if history.commits.is_merge[changes.commit[row]]:
            carried = np.arange(*carries.change.searchsorted([row, row + 1]))
            for source in set(carries.source[carried].tolist()) - places.keys():
                runs = carried[carries.source[carried] == source]
                places[source] = _other_side(history, place, source, runs)

    hunk, start, end = np.concatenate(found[::-1], axis=1)
    return PastHunks(hunk, hunks.change[hunk], start, np.maximum(start, end))


def _before(place: Ints, old_counts: Ints, new_starts: Ints, new_counts: Ints) -> Ints:
    """The places of the base's lines. Replaced lines share out what replaced them."""
    pieces = []
    done = 0
    for old, start, new in zip(
        old_counts.tolist(), new_starts.tolist(), new_counts.tolist(), strict=True
    ):
        if old != new:
            pieces.append(place[done:start])
            if old:
                pieces.append(place[start + np.arange(old) * new // old])
            done = start + new
    return np.concatenate([*pieces, place[done:]])


def _other_side(history: History, place: Ints, source: int, runs: Ints) -> Ints:
    """The lines that a branch brought to a merge are placed exactly, and the rest beside them."""
    carries = history.log.carries
    lines = np.arange(history.changes.lines[source] + 1)
    nearest = runs[np.maximum(carries.old_start[runs].searchsorted(lines, "right") - 1, 0)]
    merged = lines - carries.old_start[nearest] + carries.new_start[nearest]
    return np.asarray(place[np.clip(merged, 0, len(place) - 1)])
