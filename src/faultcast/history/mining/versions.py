"""Following files from commit to commit: which version each change starts from."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.history.mining.diff_stream import FileDiff
from faultcast.history.mining.log import Log
from faultcast.history.records import NONE


@dataclass(slots=True)
class Version:
    """A new row of the changes. In a merge, ``others`` are the other parents' versions."""

    row: int
    commit: int
    base: int
    diff: FileDiff
    in_merge: bool = False
    others: Sequence[int] = ()


class Tree:
    """The version at each path. Copying one is a single block move."""

    def __init__(self, versions: bytes = b"") -> None:
        self.versions = array("i", versions)

    def copy(self) -> Tree:
        return Tree(self.versions.tobytes())

    def __getitem__(self, path: int) -> int:
        return self.versions[path] if 0 <= path < len(self.versions) else NONE

    def __setitem__(self, path: int, version: int) -> None:
        if path >= len(self.versions):
            self.versions.extend([NONE] * (path + 1 - len(self.versions)))
        self.versions[path] = version


class VersionTracker:
    """Holds a tree for each commit that still has children to come, and no others."""

    def __init__(self, log: Log, parents: Iterable[int]) -> None:
        changes = log.changes
        self.paths = list(log.paths)
        self.blob = list(changes.blob)
        self.file: list[int] = changes.file.tolist()
        self.path: list[int] = changes.path.tolist()
        self.root: list[int] = log.commits.root.tolist()
        self.placements: list[tuple[int, int, int]] = []
        self._log = log
        self._commit: list[int] = changes.commit.tolist()
        self._path_rows = {path: row for row, path in enumerate(self.paths)}
        self._latest_at_path = _last_of_each(changes.path, np.arange(len(changes)))
        self._latest_path_of_file = _last_of_each(changes.file, changes.path)
        self._children_to_come = Counter(parents)
        self._trees: dict[int, Tree] = {}

    def add(self, parents: Sequence[int], diffs: Sequence[FileDiff]) -> list[Version]:
        """Take the next commit, with how it differs from its first parent."""
        commit = len(self.root)
        self.root.append(self.root[parents[0]] if parents else commit)
        trees = [self._tree(parent) for parent in parents] or [Tree()]
        versions: list[Version] = []
        if len(trees) > 1:
            placed = self._merge(commit, trees, diffs, versions)
        else:
            placed = self._change(commit, trees[0], diffs, versions)

        for parent in parents:
            self._children_to_come[parent] -= 1
            if not self._children_to_come[parent]:
                del self._trees[parent], self._children_to_come[parent]
        tree = trees[0].copy() if parents and parents[0] in self._trees else trees[0]
        for path, version in placed.items():
            tree[path] = version
            self.placements.append((commit, path, version))
        self._trees[commit] = tree
        return versions

    def _tree(self, commit: int) -> Tree:
        if commit not in self._trees:
            self._trees[commit] = Tree(self._log.versions_at(commit).astype(np.intc).tobytes())
        return self._trees[commit]

    def _change(
        self, commit: int, tree: Tree, diffs: Sequence[FileDiff], versions: list[Version]
    ) -> dict[int, int]:
        placed: dict[int, int] = {}
        for diff in diffs:
            old_path = self._path_rows.get(diff.old_path, NONE) if diff.old_blob else NONE
            version = self._record(commit, tree[old_path], diff)
            versions.append(version)
            if old_path != NONE:
                placed.setdefault(old_path, NONE)
            if diff.blob:
                placed[self.path[version.row]] = version.row
        return placed

    def _merge(
        self, commit: int, trees: list[Tree], diffs: Sequence[FileDiff], versions: list[Version]
    ) -> dict[int, int]:
        """A file that is just as one parent has it keeps that version; others get a new one."""
        placed: dict[int, int] = {}
        sides = _Sides(self, trees)
        for diff in diffs:
            path = self._path_rows.get(diff.path, NONE)
            if not diff.blob:
                placed[path] = NONE
                continue
            for tree in trees:
                if (kept := tree[path]) != NONE and self.blob[kept] == diff.blob:
                    placed[path] = kept
                    break
            else:
                base, *others = sides.sources(path, diff) or [NONE]
                version = self._record(commit, base, diff)
                version.in_merge, version.others = True, others
                versions.append(version)
                placed[self.path[version.row]] = version.row
        return placed

    def _record(self, commit: int, base: int, diff: FileDiff) -> Version:
        row = len(self.blob)
        path = self._path_rows.setdefault(diff.path, len(self.paths))
        if path == len(self.paths):
            self.paths.append(diff.path)
        file = self.file[base] if base != NONE else self._file_for(path, commit)
        self.blob.append(diff.blob)
        self.file.append(file)
        self.path.append(path)
        self._commit.append(commit)
        self._latest_at_path[path] = row
        self._latest_path_of_file[file] = path
        return Version(row, commit, base, diff)

    def _file_for(self, path: int, commit: int) -> int:
        """A file that is restored, or added on two branches, is still the same file."""
        latest = self._latest_at_path.get(path)
        if (
            latest is not None
            and self._latest_path_of_file[self.file[latest]] == path
            and self.root[self._commit[latest]] == self.root[commit]
        ):
            return self.file[latest]
        return len(self._latest_path_of_file)


class _Sides:
    """Finds what a merged file was in each parent, where it may have had another name."""

    def __init__(self, tracker: VersionTracker, trees: list[Tree]) -> None:
        self._tracker = tracker
        self._trees = trees
        self._by_file: dict[int, dict[int, int]] = {}
        self._by_content: dict[tuple[str, str], int] | None = None

    def sources(self, path: int, diff: FileDiff) -> list[int]:
        """The versions to compare with: just one, if it has the same content."""
        tracker = self._tracker
        found = [tree[path] for tree in self._trees]
        known = next((version for version in found if version != NONE), None)
        if known is None and (known := self._moved_by_merge(diff)) is None:
            return []
        for side, version in enumerate(found):
            if version == NONE:
                found[side] = self._files(side).get(tracker.file[known], NONE)
        sources = list(dict.fromkeys(version for version in found if version != NONE))
        return [version for version in sources if tracker.blob[version] == diff.blob][:1] or sources

    def _files(self, side: int) -> dict[int, int]:
        if side not in self._by_file:
            file = self._tracker.file
            self._by_file[side] = {file[v]: v for v in self._trees[side].versions if v != NONE}
        return self._by_file[side]

    def _moved_by_merge(self, diff: FileDiff) -> int | None:
        """A merge moves files when it grafts a repository into a folder, or follows a folder."""
        tracker = self._tracker
        if self._by_content is None:
            self._by_content = {}
            for side in range(len(self._trees)):
                for version in self._files(side).values():
                    for ending in _endings(tracker.paths[tracker.path[version]]):
                        self._by_content[tracker.blob[version], ending] = version
        matches = (self._by_content.get((diff.blob, ending)) for ending in _endings(diff.path))
        return next((version for version in matches if version is not None), None)


def _last_of_each(keys: Ints, values: Ints) -> dict[int, int]:
    """``dict(zip(keys, values))``, for many rows whose keys are all the numbers from 0 up."""
    last = np.zeros(keys.max(initial=NONE) + 1, dtype=np.int64)
    last[keys] = values
    return dict(enumerate(last.tolist()))


def _endings(path: str) -> list[str]:
    """``a/b/c``, ``b/c`` and ``c``."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
