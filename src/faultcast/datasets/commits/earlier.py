"""For each row, what the earlier commits with the same key add up to.

A result is computed from its own group's earlier rows and nothing else, so appending commits
does not even change how it is rounded.
"""

from itertools import pairwise

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.snapshot import YEAR
from faultcast.history.records import NONE

_MONTH = YEAR / 12
# At a half-life of one month, more than this would overflow.
_LONGEST = 80 * YEAR


class Earlier:
    """Rows in commit order, grouped by a key such as the file or the author.

    Examples
    --------
    >>> same_file = Earlier(keys=np.array([7, 8, 7, 7]), commits=np.array([0, 0, 1, 2]))
    >>> same_file.count(np.ones(4, dtype=bool)).tolist()
    [0.0, 0.0, 1.0, 2.0]
    """

    def __init__(self, keys: Ints, commits: Ints) -> None:
        self._order = np.argsort(keys, kind="stable")
        places = np.arange(len(keys))
        opens_group = np.diff(keys[self._order], prepend=NONE) != 0
        opens_commit = opens_group | (np.diff(commits[self._order], prepend=NONE) != 0)
        self._bounds = np.append(places[opens_group], len(keys))
        # A row's earlier rows are those from ``_start`` up to ``_end`` in the sorted order.
        self._start, self._end = np.empty_like(places), np.empty_like(places)
        self._start[self._order] = np.maximum.accumulate(places * opens_group)
        self._end[self._order] = np.maximum.accumulate(places * opens_commit)

    def count(self, among: Bools) -> Floats:
        running = np.append(0.0, np.cumsum(among[self._order]))
        return np.asarray(running[self._end] - running[self._start])

    def first(self) -> Ints:
        """The first row of each row's group, which may be itself."""
        return self._order[self._start]

    def last(self, among: Bools) -> Ints:
        """The latest earlier row among these; ``NONE`` where there is none."""
        marked = np.where(among[self._order], np.arange(len(among)), NONE)
        place = np.append(NONE, np.maximum.accumulate(marked))[self._end]
        return np.where(place >= self._start, self._order[place], NONE)

    def faded(self, time: Ints, **amounts: tuple[Floats | Bools, float]) -> dict[str, Floats]:
        """Sums of ``name=(amount, half-life in months)``, in which old rows count for less."""
        months = np.minimum(time - time[:1], _LONGEST) / _MONTH
        growth = {life: np.exp2(months / life) for life in {life for _, life in amounts.values()}}
        sums = np.stack([amount * growth[life] for amount, life in amounts.values()])
        sums = sums[:, self._order]
        for start, end in pairwise(self._bounds.tolist()):
            if end - start > 1:
                np.add.accumulate(sums[:, start:end], axis=1, out=sums[:, start:end])
        before = sums[:, self._end - 1] * (self._end > self._start)
        return {
            name: total / growth[life]
            for (name, (_, life)), total in zip(amounts.items(), before, strict=True)
        }
