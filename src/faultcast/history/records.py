"""A repository's history as columns of numbers.

Commits are numbered in the order in which they reached the main line (the chain of first
parents), with a branch's commits just before the merge that brought them in. So what was
known at a main-line commit ``at`` is exactly the commits ``0..at``, and later commits
change nothing in those rows. Times are seconds since 1970.
"""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    from faultcast.core.settings import Settings
    from faultcast.history.messages.classify import Verdicts
    from faultcast.history.mining.log import Log
    from faultcast.history.repository import Repository

_LONGEST_TITLE = 200

NONE = -1
"""Stands in a column of row numbers where there is no such row."""


class Kind(IntEnum):
    """What a file is for. Only source code is ``PRODUCT``, and only that is ranked."""

    PRODUCT = 0
    TEST = 1
    DOC = 2
    VENDORED = 3
    GENERATED = 4
    OTHER = 5


class Depth(IntEnum):
    """The most that a change does to a file's text.

    ``INDENTATION`` is whitespace in a language where it may carry meaning. ``PUNCTUATION``
    leaves every letter, digit and operator alone: only brackets, quotes and separators differ.
    """

    NOTHING = 0
    COMMENTS = 1
    WHITESPACE = 2
    INDENTATION = 3
    PUNCTUATION = 4
    CODE = 5


@dataclass(frozen=True)
class Commits:
    """One row per commit, merges included.

    Attributes
    ----------
    parent
        The first parent.
    landing, landed
        The main-line commit that brought this one in (itself, if it is on the main line), and
        that commit's time. Neither ever decreases, and absurd dates are repaired.
    time
        When it was committed; never after ``landed``.
    authored, utc_offset
        The author's date as git has it, and the author's time zone in seconds.
    author
        A row of ``History.authors``.
    counted
        False for merges, bots, mass reformatting, ignored revisions, the second copy of a
        cherry-pick, and the boundary of a shallow clone.
    ignored
        Whether it is mass reformatting or an ignored revision, which is never a bug's origin.
    is_fix
        The decision, from the message, the settings and what the diff touches.
    fix_known
        The commit from which that was known: itself, or the merge whose title named the fix.
    fix_score
        How much the message alone reads like a fix, from 0 to 1.
    """

    sha: list[str]
    message: list[str]
    parent: Ints
    is_merge: Bools
    landing: Ints
    landed: Ints
    time: Ints
    authored: Ints
    utc_offset: Ints
    author: Ints
    counted: Bools
    ignored: Bools
    is_fix: Bools
    fix_known: Ints
    fix_score: Floats

    def __len__(self) -> int:
        return len(self.sha)

    def subject(self, commit: int) -> str:
        return self.message[commit].partition("\n")[0]

    def title(self, commit: int) -> str:
        """The subject for people to read: as in git, with the lines that it was wrapped onto."""
        paragraph = re.split(r"\n\s*\n", self.message[commit], maxsplit=1)[0]
        joined = " ".join(line.strip() for line in paragraph.splitlines())
        return joined if len(joined) <= _LONGEST_TITLE else self.subject(commit)


@dataclass(frozen=True)
class LoggedChanges:
    """One row per file that a commit changed, in commit order.

    A row also stands for the version of the file that the change left behind.

    Attributes
    ----------
    file
        The file's identity, which survives renames; below ``History.file_count``.
    path
        A row of ``History.paths``: the name after the change.
    base
        The row of the version that was changed; ``NONE`` for a new file.
    blob, lines
        The content's id and length afterwards; empty and 0 when the file was deleted.
    added, deleted
        Lines as git counts them. Only source files have their lines counted.
    code_added, code_deleted
        The same without blank, comment, moved and merely re-indented lines.
    opaque
        Git gave no diff for this source file: a side is binary, too large or missing.
    generated
        The content says that a program wrote it, or is minified.
    """

    commit: Ints
    file: Ints
    path: Ints
    base: Ints
    blob: list[str]
    lines: Ints
    added: Ints
    deleted: Ints
    code_added: Ints
    code_deleted: Ints
    depth: Ints
    opaque: Bools
    generated: Bools

    def __len__(self) -> int:
        return len(self.commit)

    def lines_before(self, rows: Ints) -> Ints:
        base = self.base[rows]
        return np.where(base == NONE, 0, self.lines[base])


@dataclass(frozen=True)
class Changes(LoggedChanges):
    """The changes, with what they mean under the user's settings.

    Attributes
    ----------
    selected
        Whether this is product code within the ``include`` and ``exclude`` settings.
    counted
        Whether it is real work on the file: its commit counts, and it is more than a rename
        or a change of whitespace. Take churn, authors and co-change from these rows only.
    is_fix
        Whether it is a counted change to the code of a product file, in a fix.
    """

    kind: Ints
    selected: Bools
    counted: Bools
    is_fix: Bools


@dataclass(frozen=True)
class Hunks:
    """Runs of replaced lines, by change and then by line. Lines are numbered from 0.

    ``old_count`` lines from ``old_start`` in the base version became ``new_count`` lines from
    ``new_start``. Where a count is 0, the start is the number of lines above the place.
    """

    change: Ints
    old_start: Ints
    old_count: Ints
    new_start: Ints
    new_count: Ints

    def of(self, change: int) -> slice:
        return slice(*self.change.searchsorted([change, change + 1]).tolist())


@dataclass(frozen=True)
class Tree:
    """The files at one commit, sorted by path. ``version`` is a row of ``History.changes``.

    Two paths share a ``file`` only when two branches renamed it differently and both were kept.
    """

    path: list[str]
    blob: list[str]
    version: Ints
    file: Ints
    lines: Ints
    kind: Ints

    def __len__(self) -> int:
        return len(self.path)


@dataclass(frozen=True)
class Author:
    name: str
    email: str
    is_bot: bool


@dataclass(frozen=True)
class History:
    """Everything up to one revision, which is the last commit.

    Attributes
    ----------
    why
        For each commit that anything suggested to be a fix, the evidence for the decision.
    notes
        What the user should know: a shallow clone, content that was left out.
    """

    repository: "Repository"
    settings: "Settings"
    commits: Commits = field(repr=False)
    changes: Changes = field(repr=False)
    hunks: Hunks = field(repr=False)
    paths: list[str] = field(repr=False)
    authors: list[Author] = field(repr=False)
    why: dict[int, str] = field(repr=False)
    notes: list[str]
    log: "Log" = field(repr=False)
    verdicts: "Verdicts" = field(repr=False)

    @property
    def head(self) -> int:
        return len(self.commits) - 1

    @property
    def revision(self) -> str:
        return self.commits.sha[-1]

    @property
    def now(self) -> int:
        return int(self.commits.landed[-1])

    @property
    def file_count(self) -> int:
        return int(self.changes.file.max(initial=NONE)) + 1

    def commit_at(self, time: float) -> int:
        """The last main-line commit at or before a time; ``NONE`` before the first."""
        return int(np.searchsorted(self.commits.landed, time, side="right")) - 1

    def changes_until(self, commit: int) -> int:
        """How many rows of ``changes`` belong to the commits up to and including this one."""
        return int(np.searchsorted(self.changes.commit, commit, side="right"))

    def tree(self, at: int | None = None, *, everything: bool = False) -> Tree:
        """The files to rank at a commit (by default the last), or else ``everything`` there.

        Files to rank are the selected ones that are text and not empty.
        """
        changes = self.changes
        versions = self.log.versions_at(self.head if at is None else at)
        versions = versions[versions != NONE]
        if not everything:
            versions = versions[changes.selected[versions] & (changes.lines[versions] > 0)]
        paths = [self.paths[path] for path in changes.path[versions].tolist()]
        versions = versions[sorted(range(len(paths)), key=paths.__getitem__)]
        return Tree(
            path=sorted(paths),
            blob=[changes.blob[version] for version in versions.tolist()],
            version=versions,
            file=changes.file[versions],
            lines=changes.lines[versions],
            kind=changes.kind[versions],
        )
