"""Which past commits to take snapshots at."""

from datetime import UTC, datetime

from faultcast.core.snapshot import HORIZON
from faultcast.history.records import NONE, History


def past_cutoffs(history: History, most: int | None = None) -> list[int]:
    """Main-line commits, oldest first, each a whole horizon before the next and the last commit.

    So what followed one was fully known at the next. They are counted back from the start of a
    quarter, so a new commit seldom moves them and what was cached for them stays useful.
    """
    if history.now < HORIZON:
        return []
    day = datetime.fromtimestamp(history.now - HORIZON, UTC)
    quarter = datetime(day.year, day.month - (day.month - 1) % 3, 1, tzinfo=UTC)
    commits: list[int] = []
    commit = history.commit_at(quarter.timestamp())
    while commit != NONE and len(commits) != most:
        commits.append(commit)
        commit = history.commit_at(history.commits.landed[commit] - HORIZON)
    return commits[::-1]


def horizon_end(history: History, at: int) -> int | None:
    """The last commit within the horizon after ``at``; None until all of it has passed."""
    end = int(history.commits.landed[at]) + HORIZON
    return history.commit_at(end) if end <= history.now else None
