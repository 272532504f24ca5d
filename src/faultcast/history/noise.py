"""Commits that are not work on the code: mass reformatting and copies of other commits."""

import re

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
    """Commits that edit many source files, nearly all of them only in layout or comments."""
    changes = log.changes
    edited = (changes.base != NONE) & (changes.lines > 0) & (changes.depth != Depth.NOTHING)
    cosmetic = edited & (changes.depth < Depth.CODE)
    files = np.bincount(changes.commit[edited], minlength=len(log))
    share = np.bincount(changes.commit[cosmetic], minlength=len(log)) / np.maximum(files, 1)
    mass = (files >= MASS_FILES) & (share >= COSMETIC_SHARE_IF_ANNOUNCED)
    for commit in np.flatnonzero(mass).tolist():
        subject = log.commits.message[commit].partition("\n")[0]
        if not _ANNOUNCED.search(subject):
            mass[commit] = share[commit] >= COSMETIC_SHARE and not _is_one_fix(log, commit)
    return mass


def _is_one_fix(log: Log, commit: int) -> bool:
    """The same bracket put right in a few files is no reformatting."""
    start, end = np.searchsorted(log.changes.commit, [commit, commit + 1])
    deep = log.changes.depth[start:end] >= Depth.PUNCTUATION
    return bool(deep.all() and log.changes.deleted[start:end].sum() <= 2 * MASS_FILES)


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
