"""Work that has not landed, after the history that it builds on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.core.change_set import ChangeSet
from faultcast.core.errors import InputError, listed
from faultcast.datasets.commits.features import change_set
from faultcast.history.file_kinds import are_tests, may_configure
from faultcast.history.interpret import find_boundary
from faultcast.history.pending import with_change, with_commits
from faultcast.history.records import NONE, Depth, History, Kind
from faultcast.history.repository import DEEPEN
from faultcast.history.touched import Touch, touched_by_each


@dataclass(frozen=True, eq=False)
class Proposal:
    """``history`` is ``base`` followed by the proposed commits, each with what it ``touched``.

    No commit before the row ``since`` needs features.
    """

    base: History
    history: History
    touched: dict[int, dict[str, Touch]]
    since: int

    @classmethod
    def of(
        cls, base: History, head: str | None, touched: dict[str, Touch], since: int, *, each: bool
    ) -> Self:
        """What leads to ``head``, as one commit or as ``each``; without a head, what is staged.

        ``touched`` is what differs between the two ends.
        """
        if each and head:
            history, first = with_commits(base, head), base.head + 1
            rows = (first + np.flatnonzero(~history.commits.is_merge[first:])).tolist()
            by_each = touched_by_each(base.repository, [history.commits.sha[row] for row in rows])
            proposal = cls(base, history, dict(zip(rows, by_each, strict=True)), since)
        else:
            proposal = cls(base, with_change(base, head), {base.head + 1: touched}, since)
        proposal._refuse_gaps()
        return proposal

    @cached_property
    def with_past(self) -> ChangeSet:
        return change_set(self.history, self.since)

    @cached_property
    def edits(self) -> ChangeSet:
        """The proposed commits that edit product code."""
        return self.with_past.where(self.with_past.commit > self.base.head)

    def commits(self) -> list[int]:
        """The rows of the proposed commits, merges aside."""
        return list(self.touched)

    def changes_of(self, commit: int) -> Ints:
        history = self.history
        return np.arange(history.changes_until(commit - 1), history.changes_until(commit))

    def paths(self, changes: Ints) -> list[str]:
        return [self.history.paths[path] for path in self.history.changes.path[changes].tolist()]

    def unscored(self, commit: int) -> list[str]:
        """What a commit changes that could break the product, and that the model cannot judge."""
        changes, rows = self.history.changes, self.changes_of(commit)
        # A file that moves among the tests leaves the product.
        before = np.where(changes.base[rows] == NONE, rows, changes.base[rows])
        harmless = self._is_harmless(rows) & self._is_harmless(before)
        unusual = [path for path, touch in self.touched[commit].items() if not touch.is_plain]
        return sorted({*self.paths(rows[~harmless & ~self._scored[rows]]), *unusual})

    def _is_harmless(self, rows: Ints) -> Bools:
        paths, kinds = self.paths(rows), self.history.changes.kind[rows]
        doubtful = np.array([may_configure(path) for path in paths], dtype=bool)
        return np.asarray((are_tests(paths, kinds) | (kinds == Kind.DOC)) & ~doubtful)

    def is_fully_judged(self, commit: int) -> bool:
        """Whether a low risk speaks for all of a commit.

        SZZ blames whoever wrote a line. So the model has seldom seen a bug that came from only
        removing code, or from indenting Python differently.
        """
        changes, rows = self.history.changes, self.changes_of(commit)
        edits = rows[self._scored[rows]]
        only_removes = (changes.code_deleted[edits] > 0) & (changes.code_added[edits] == 0)
        unseen = only_removes | (changes.depth[edits] == Depth.INDENTATION)
        return len(rows) > 0 and not unseen.any() and not self.unscored(commit)

    def made_unreadable(self, commit: int) -> list[str]:
        """The product files that a commit turns from text into something binary or too large."""
        changes, rows = self.history.changes, self.changes_of(commit)
        rows = rows[changes.lines[rows] == 0]
        base, opaque = changes.base[rows], changes.opaque[rows]
        was_code = (changes.lines_before(rows) > 0) & (
            changes.selected[rows] | changes.selected[base]
        )
        deleted = np.array([not changes.blob[row] for row in rows.tolist()], dtype=bool)
        renamed = was_code & ~deleted & ~opaque & (changes.depth[rows] == Depth.CODE)
        return [
            *self.paths(rows[was_code & opaque]),
            *self._without_text(rows[renamed]),
            *self._in_place_of(rows[was_code & deleted], rows[opaque & (base == NONE)]),
        ]

    def _without_text(self, rows: Ints) -> list[str]:
        """Under an ending that is not source, mining does not look at the content."""
        if not len(rows):
            return []
        blobs = [self.history.changes.blob[row] for row in rows.tolist()]
        with self.history.repository.store() as store:
            empty = {blob for blob, size in store.sizes(blobs).items() if not size}
            readable = empty | store.count_lines(set(blobs)).keys()
        return self.paths(rows[[blob not in readable for blob in blobs]])

    def _in_place_of(self, deleted: Ints, added: Ints) -> list[str]:
        """Git sees no rename where the content is quite different, as it is in another encoding."""
        names = {path.rpartition("/")[2] for path in self.paths(deleted)}
        return [
            path
            for row, path in zip(added.tolist(), self.paths(added), strict=True)
            if names and (self.history.changes.selected[row] or path.rpartition("/")[2] in names)
        ]

    def refuse_empty_scope(self) -> None:
        """A mistyped pattern would otherwise let every change through a gate."""
        changes = self.history.changes
        if (changes.kind == Kind.PRODUCT).any() and not changes.selected.any():
            raise InputError(
                "The include and exclude patterns leave no product code, so the gate could never "
                "fail. Patterns start at the repository's top."
            )

    @cached_property
    def _scored(self) -> Bools:
        return np.bincount(self.edits.edit_change, minlength=len(self.history.changes)).astype(bool)

    def _refuse_gaps(self) -> None:
        """A change that cannot be read would otherwise look small, or look like a whole project."""
        history, first = self.history, len(self.base.changes)
        if find_boundary(history.repository, history.log)[self.base.head + 1 :].any():
            raise InputError(f"This shallow clone was cut within the range; {DEEPEN}.")
        changes = history.changes
        rows = first + np.flatnonzero(history.changes.opaque[first:] & changes.selected[first:])
        if not len(rows):
            return
        sides = {
            row: {changes.blob[side] for side in (row, changes.base[row]) if side != NONE} - {""}
            for row in rows.tolist()
        }
        with history.repository.store() as store:
            present = store.sizes(set().union(*sides.values())).keys()
        if lacking := [row for row, blobs in sides.items() if blobs - present]:
            raise InputError(
                f"This clone lacks the content of {listed(self.paths(np.array(lacking)), 3)}. "
                "Clone it again without --filter."
            )
