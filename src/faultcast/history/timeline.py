"""Times that never run backwards, from dates that sometimes do."""

import time

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.core.snapshot import YEAR
from faultcast.history.mining.log import LoggedCommits
from faultcast.history.records import NONE

WITNESSES = 3


def commit_times(commits: LoggedCommits) -> tuple[Ints, Ints]:
    """When each commit reached the main line, and when it was made.

    A main-line commit with an absurd date takes the time of the one before it.
    """
    main_line = np.flatnonzero(commits.landing == np.arange(len(commits.sha)))
    dates = commits.committed[main_line]
    believed = _believable(dates)
    clock = np.maximum.accumulate(np.where(believed, dates, dates[believed][0]))
    landed = clock[np.searchsorted(main_line, commits.landing)]

    made = np.minimum(commits.committed, landed)
    # A clock that was reset shows as a commit far older than its parent.
    parent_made = np.where(commits.parent == NONE, 0, made[commits.parent])
    return landed, np.where((made < YEAR) | (made < parent_made - YEAR), landed, made)


def _believable(dates: Ints) -> Bools:
    believed = (dates >= YEAR) & (dates <= time.time() + YEAR)
    if not believed.any():
        return np.ones(len(dates), dtype=bool)
    # One date far ahead of those that follow would stop the clock until they caught up.
    rows = np.flatnonzero(believed)
    if len(rows) > WITNESSES:
        following = np.lib.stride_tricks.sliding_window_view(dates[rows[1:]], WITNESSES)
        judged = rows[:-WITNESSES]
        believed[judged] = dates[judged] <= following.max(axis=1) + YEAR
    return believed
