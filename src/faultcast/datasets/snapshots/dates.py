"""Which past commits to take snapshots at."""

from datetime import UTC, datetime

from faultcast.core.snapshot import HORIZON
from faultcast.history.records import NONE, History


def past_cutoffs(history: History, most: int | None = None) -> list[int]:
    """Main-line commits a year apart, oldest first, each with a whole horizon after it.

    They fall just before the start of a quarter, so a new commit seldom moves them and what was
    cached for them stays useful.
    """
    latest = datetime.fromtimestamp(max(history.now - HORIZON, 0), UTC)
    month = latest.month - (latest.month - 1) % 3
    starts = (datetime(year, month, 1, tzinfo=UTC) for year in range(latest.year, 1970, -1))
    commits = {history.commit_at(start.timestamp()) for start in starts} - {NONE}
    return sorted(commits)[-most if most else 0 :]
