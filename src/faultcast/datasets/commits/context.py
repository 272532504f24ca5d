"""Features of a commit as a whole: its message, its author, and the project's pace until then."""

import re

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.snapshot import DAY
from faultcast.datasets.commits.earlier import Earlier
from faultcast.history.records import NONE, History

_PURPOSES = {
    "says_feature": r"feat|add|implement|support|introduc|allow|new\b|initial",
    "says_rework": r"refactor|rewr[io]t|rework|simplif|optimi[sz]|perf|improv",
    "says_upkeep": r"renam|mov(?:e|ing)|clean|remov|typo|doc|comment|style|lint|warning|chore"
    r"|test|format|deprecat|unused",
    "says_bump": r"bump|release|version|prepar",
    "says_revert": r"revert",
}
_PURPOSE = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _PURPOSES.items()) + ")"
)
_LONGEST_SUBJECT = 200


def message(history: History, rows: Ints) -> dict[str, Floats]:
    """What the messages of these commits say. The subject's first telling word is its purpose."""
    commits = history.commits
    subjects = [commits.subject(row)[:_LONGEST_SUBJECT].lower() for row in rows.tolist()]
    found = map(_PURPOSE.search, subjects)
    purposes = np.array([word.lastgroup if word else "" for word in found], dtype=str)
    lengths = np.array([len(commits.message[row]) for row in rows.tolist()], dtype=np.float64)
    return {
        "message_length": lengths,
        "fix_score": commits.fix_score[rows] * (lengths > 0),
        **{name: (purposes == name) * 1.0 for name in _PURPOSES},
    }


def pace(history: History, rows: Ints, written: Floats) -> dict[str, Floats]:
    """Earlier commits and fixes by each commit's author, and in the whole project.

    ``written`` is how much code each of these commits adds.
    """
    commits = history.commits
    time, counted = commits.landed[rows], commits.counted[rows]
    fixes = commits.is_fix[rows]
    same_author = Earlier(commits.author[rows], rows)
    previous = same_author.last(counted)
    return {
        "author_commits": same_author.count(counted),
        "author_days": (time - time[same_author.first()]) / DAY,
        "author_idle_days": np.where(previous == NONE, 0, time - time[previous]) / DAY,
        **same_author.faded(
            time,
            author_commits_h1=(counted, 1),
            author_commits_h12=(counted, 12),
            author_fixes_h12=(fixes, 12),
        ),
        **Earlier(np.zeros_like(rows), rows).faded(
            time,
            project_commits_h2=(counted, 2),
            project_fixes_h2=(fixes, 2),
            project_commits_h12=(counted, 12),
            project_fixes_h12=(fixes, 12),
            project_written_h12=(written * counted, 12),
        ),
        "project_days": (time - commits.landed[0]) / DAY,
    }
