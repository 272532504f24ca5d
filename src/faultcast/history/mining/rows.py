"""Turning new versions into rows of the log: line counts, hunks and carried lines."""

from collections.abc import Iterator, Sequence
from typing import Any

from faultcast.history.mining.edits import Edit, Hunk, looks_generated
from faultcast.history.mining.log import Log
from faultcast.history.mining.patches import diff_blobs
from faultcast.history.mining.store import ObjectStore
from faultcast.history.mining.syntax import syntax_of
from faultcast.history.mining.versions import Version, VersionTracker
from faultcast.history.records import NONE, Depth

Rows = dict[str, list[tuple[Any, ...]]]


class RowWriter:
    def __init__(self, log: Log, store: ObjectStore, tracker: VersionTracker) -> None:
        self._store = store
        self._tracker = tracker
        self._lines: list[int] = log.changes.lines.tolist()
        self._generated: list[bool] = log.changes.generated.tolist()

    def write(self, versions: Sequence[Version]) -> Rows:
        """Rows by table, for the next versions in order."""
        rows: Rows = {"changes": [], "hunks": [], "carries": [], "cuts": []}
        merged = self._compare_merged(versions)
        edits = [self._edit(version, merged) for version in versions]
        counts = self._store.count_lines(
            {v.diff.blob for v, edit in zip(versions, edits, strict=True) if edit is None}
        )
        inheriting = []
        bases = {(v.commit, v.diff.old_path): v.base for v in versions if v.diff.old_blob}
        for version, edit in zip(versions, edits, strict=True):
            if self._write(version, edit, counts, rows):
                inheriting.append((version, bool(edit and edit.hunks)))
            for old_path, *run in version.diff.moves:
                rows["carries"].append((version.row, bases[version.commit, old_path], *run))
            if edit and version.others:
                rows["carries"] += self._from_other_parents(version, edit, merged)
        self._drop_stale_marks(inheriting)
        marks = (self._generated[version.row] for version in versions)
        rows["changes"] = [(*row, mark) for row, mark in zip(rows["changes"], marks, strict=True)]
        return rows

    def _drop_stale_marks(self, inheriting: Sequence[tuple[Version, bool]]) -> None:
        """An edited file stays generated only while its content says so."""
        blobs = {version.diff.blob for version, edited in inheriting if edited}
        written = {blob for blob, text in self._store.read(blobs) if not looks_generated(text)}
        for version, edited in inheriting:
            stale = edited and version.diff.blob in written
            self._generated[version.row] = self._generated[version.base] and not stale

    def _is_source(self, version: int) -> bool:
        return syntax_of(self._tracker.paths[self._tracker.path[version]]) is not None

    def _compare_merged(self, versions: Sequence[Version]) -> dict[tuple[int, int], Edit | None]:
        """The diff from each parent's version to each file that a merge made anew."""
        blob = self._tracker.blob
        pairs = [
            (source, version.row)
            for version in versions
            if version.in_merge and self._is_source(version.row)
            for source in (version.base, *version.others)
            if source != NONE and blob[source] != blob[version.row] and self._is_source(source)
        ]
        edits = diff_blobs(self._store, [(blob[old], blob[new]) for old, new in pairs])
        return dict(zip(pairs, edits, strict=True))

    def _edit(self, version: Version, merged: dict[tuple[int, int], Edit | None]) -> Edit | None:
        """None where the lines of a source file cannot be told from those of its base."""
        diff, base = version.diff, version.base
        if diff.edit:
            return diff.edit
        same = base != NONE and self._tracker.blob[base] == diff.blob
        if not diff.blob or not self._is_source(version.row):
            return Edit(depth=Depth.NOTHING if same else Depth.CODE)
        if same and self._is_source(base):
            return Edit()
        return merged.get((base, version.row))

    def _write(
        self, version: Version, edit: Edit | None, counts: dict[str, int], rows: Rows
    ) -> bool:
        """Returns whether the version counts as generated only because its base did."""
        row, base, blob = version.row, version.base, version.diff.blob
        before = self._lines[base] if base != NONE else 0
        inherits = base != NONE and self._generated[base]
        opaque = edit is None
        if edit is None:
            edit, lines = Edit(depth=Depth.CODE), counts.get(blob, 0)
        elif not blob:
            edit, lines = Edit(deleted=before, code_deleted=before, depth=Depth.CODE), 0
        elif edit.hunks or self._is_source(row):
            lines = before + edit.added - edit.deleted
        else:
            lines = 0
        rewritten = edit.added > 0 and edit.deleted == before and not version.in_merge
        by_itself = rewritten and edit.minified if edit.generated is None else edit.generated
        inherits &= edit.generated is None and not by_itself and (lines == before or not rewritten)

        self._lines.append(lines)
        self._generated.append(by_itself or inherits)
        rows["changes"].append(
            (
                *(version.commit, self._tracker.file[row], self._tracker.path[row], base, blob),
                *(lines, edit.added, edit.deleted, edit.code_added, edit.code_deleted),
                *(edit.depth, opaque),
            )
        )
        rows["hunks"] += [(row, *hunk) for hunk in edit.hunks]
        if edit.carries:
            rows["carries"] += [(row, base, *carry) for carry in edit.carries]
        if edit.cuts:
            rows["cuts"] += [(row, *cut) for cut in edit.cuts]
        return inherits

    def _from_other_parents(
        self, version: Version, edit: Edit, merged: dict[tuple[int, int], Edit | None]
    ) -> Iterator[tuple[int, ...]]:
        """The lines new to the first parent that another has. Later rows overrule earlier ones."""
        for source in reversed(version.others):
            if not (other := merged.get((source, version.row))):
                continue
            added = [(start, start + count) for _, _, start, count in reversed(edit.hunks)]
            for start, end, shift in _unchanged(other.hunks, self._lines[version.row]):
                while added and added[-1][0] < end:
                    first, last = max(start, added[-1][0]), min(end, added[-1][1])
                    if first < last:
                        yield version.row, source, first + shift, first, last - first
                    if added[-1][1] > end:
                        break
                    added.pop()


def _unchanged(hunks: Sequence[Hunk], lines: int) -> Iterator[tuple[int, int, int]]:
    """The new file's stretches between hunks, and what to add to get old line numbers."""
    start = shift = 0
    for old_start, old_count, new_start, new_count in hunks:
        yield start, new_start, shift
        start = new_start + new_count
        shift = old_start + old_count - start
    yield start, lines, shift
