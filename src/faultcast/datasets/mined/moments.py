"""The main-line commits that the user's dates and tags stand for."""

from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, date, datetime, time

import numpy as np

from faultcast.core.errors import InputError
from faultcast.datasets.snapshots.dates import past_cutoffs
from faultcast.history.git import decode
from faultcast.history.records import NONE, History


def find_moments(
    history: History, at: Sequence[str], tags: str | None
) -> tuple[dict[int, str], list[str]]:
    """Commits in order, each with the name that it was asked for by; and notes.

    Without dates or tags they are a year apart, followed by the last commit.
    """
    if not at and tags is None:
        return dict.fromkeys([*past_cutoffs(history), history.head], ""), []
    commits = history.commits
    rows = np.flatnonzero(commits.landing == np.arange(len(commits))).tolist()
    main_line = {commits.sha[row]: row for row in rows}
    moments: dict[int, str] = {}
    notes = []
    named = [(name, _date(name) or history.repository.resolve(name)) for name in at]
    for name, place in named + ([] if tags is None else _tags(history, tags)):
        if isinstance(place, datetime):
            row = history.commit_at(place.timestamp())
        elif (row := main_line.get(place, NONE)) == NONE:
            with closing(history.repository.git.lines("rev-list", "--topo-order", place)) as older:
                row = next((main_line[sha] for sha in older if sha in main_line), NONE)
            if row != NONE:
                notes.append(f"{name} is off the main line; took {commits.sha[row][:7]} before it.")
        if row == NONE:
            notes.append(f"Left out {name}: the main line has no commit before it.")
        elif moments.setdefault(row, name) != name:
            notes.append(f"Left out {name}: it is the same commit as {moments[row]}.")
    return dict(sorted(moments.items())), notes


def _date(written: str) -> datetime | None:
    """An ISO date stands for the end of that day in UTC. Digits alone may be a tag or an id."""
    try:
        if written[4:5] != "-":
            return None
        if len(written) == len("2020-01-01"):
            return datetime.combine(date.fromisoformat(written), time.max, UTC)
        moment = datetime.fromisoformat(written)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _tags(history: History, pattern: str) -> list[tuple[str, str]]:
    """The name and commit of each tag that matches."""
    fields = "%(refname:strip=2) %(objectname) %(objecttype) %(*objectname) %(*objecttype)"
    listing = history.repository.git.run(
        "tag",
        "--list",
        "--no-column",
        "--sort=version:refname",
        f"--format={fields}",
        "--",
        pattern,
    )
    rows = [line.strip(" ").split(" ") for line in decode(listing).split("\n")]
    if tags := [(row[0], row[-2]) for row in rows if row[-1] == "commit"]:
        return tags
    raise InputError(f"No tag matches {pattern!r}. Write the pattern as for `git tag --list`.")
