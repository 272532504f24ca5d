"""Commits that are not work on the code: mass reformatting and copies of other commits."""

import re
from collections.abc import Sequence

import numpy as np

from faultcast.core.arrays import Bools
from faultcast.history.mining.log import Log
from faultcast.history.records import NONE, Depth

MASS_FILES = 5
COSMETIC_SHARE = 0.9
COSMETIC_SHARE_IF_ANNOUNCED = 0.4

_ANNOUNCED = re.compile(
    r"\b(?:re-?format\w*|formatting|black(?:en\w*)?|prettier|clang-format|(?:go|rust|cargo )fmt"
    r"|ruff format|code ?style|whitespace|re-?indent\w*|line endings)\b|^(?:style|format)\b",
    re.IGNORECASE,
)


def find_reformatting(log: Log) -> Bools:
    """The commits for which ``is_reformatting`` holds."""
    changes = log.changes
    rows = np.flatnonzero(
        (changes.base != NONE) & (changes.lines > 0) & (changes.added + changes.deleted > 0)
    )
    commit, depth, deleted = changes.commit[rows], changes.depth[rows], changes.deleted[rows]
    mass = np.bincount(commit[depth < Depth.CODE], minlength=len(log)) > 1
    for row in np.flatnonzero(mass).tolist():
        own = slice(*commit.searchsorted([row, row + 1]))
        mass[row] = not log.commits.is_merge[row] and is_reformatting(
            log.commits.message[row], depth[own].tolist(), deleted[own].tolist()
        )
    return mass


def is_reformatting(message: str, depths: Sequence[int], deleted: Sequence[int]) -> bool:
    """Whether a commit edits many source files, nearly all only in layout or comments.

    ``depths`` and ``deleted`` describe its edits of existing source files.
    """
    if len(depths) < MASS_FILES:
        return False
    share = sum(depth < Depth.CODE for depth in depths) / len(depths)
    subject = message.partition("\n")[0]
    if _ANNOUNCED.search(subject):
        return share >= COSMETIC_SHARE_IF_ANNOUNCED
    # The same bracket put right in a few files is a fix.
    is_small = min(depths) >= Depth.PUNCTUATION and sum(deleted) <= 2 * MASS_FILES
    return share >= COSMETIC_SHARE and not (is_small and "fix" in subject.lower())


def find_copies(log: Log) -> Bools:
    """Later commits with the same changed lines and author's date as an earlier one.

    That is what a cherry-pick or a rebase leaves when both branches are merged.
    """
    commits = log.commits
    rows = np.flatnonzero((commits.digest != 0) & ~commits.is_merge)
    keys = np.stack([commits.digest, commits.authored])[:, rows]
    order = np.lexsort(keys)
    repeated = (np.diff(keys[:, order]) == 0).all(axis=0)
    copies = np.zeros(len(log), dtype=bool)
    copies[rows[order[1:][repeated]]] = True
    return copies
