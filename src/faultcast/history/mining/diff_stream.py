"""Reading the output of ``git diff-tree`` as it streams."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from faultcast.history.git import GitError, decode
from faultcast.history.mining.edits import Edit, read_edit, removed_code
from faultcast.history.mining.moves import FEWEST_LINES, Move, Side, find_moves
from faultcast.history.mining.syntax import Syntax, syntax_of

# Code is followed from file to file while a commit's patches are held, so within this size.
MOST_BYTES_FOR_MOVES = 16 * 2**20

# Every line of content starts with a sign, so none can be mistaken for these.
_COMMIT = b"\n\x01"
_FILE = b"\ndiff --git "

_CHUNK_BYTES = 2**20
_BLOBS = re.compile(rb"\nindex (\w+)\.\.(\w+)")
_ESCAPE = re.compile(rb"\\([0-7]{3}|.)")
_ESCAPED = dict(zip(b'abtnvfr"\\', b'\a\b\t\n\v\f\r"\\', strict=True))


@dataclass(slots=True)
class FileDiff:
    """A blob is empty where there is no regular file; ``edit`` is None where there is no patch."""

    old_path: str
    path: str
    old_blob: str
    blob: str
    edit: Edit | None = None
    moves: Sequence[Move] = ()


Reader = Callable[[bytes, Syntax], Edit]


def read_diffs(output: IO[bytes], read: Reader = read_edit) -> list[list[FileDiff]]:
    """The files of each commit in the output. Git may have died at any byte of it."""
    try:
        return _parse(output, read)
    except (ValueError, LookupError) as error:
        raise GitError("its output is cut short or garbled") from error


def _parse(output: IO[bytes], read: Reader) -> list[list[FileDiff]]:
    commits: list[list[FileDiff]] = []
    reading = _CommitReader(b"", read)
    for block in _blocks(output):
        for place, text in enumerate(block.split(_COMMIT)):
            listing, *patches = text.split(_FILE)
            if place or (listing and not commits):
                reading.finish()
                reading = _CommitReader(listing, read)
                commits.append(reading.diffs)
            for patch in patches:
                reading.attach(patch)
    reading.finish()
    return commits


def _blocks(output: IO[bytes]) -> Iterator[bytes]:
    """The output in pieces that end where a commit or a file does."""
    pending = [b"\n"]
    while chunk := output.read(_CHUNK_BYTES):
        end = max(chunk.rfind(_COMMIT), chunk.rfind(_FILE))
        if end >= 0:
            yield b"".join([*pending, chunk[:end]])
            pending = []
        pending.append(chunk[max(end, 0) :])
    yield b"".join(pending)


class _CommitReader:
    """One commit's list of files, which is followed by their patches."""

    def __init__(self, listing: bytes, read: Reader) -> None:
        self.diffs: list[FileDiff] = []
        self._read = read
        self._by_blobs: dict[tuple[bytes, bytes], list[FileDiff]] = {}
        self._removed: list[Side] = []
        self._added: list[Side] = []
        self._deletions: list[tuple[str, bytes, Syntax]] = []
        for row in listing.split(b"\n:")[1:]:
            facts, *paths = row.rstrip(b"\n").split(b"\t")
            self._list(facts, paths)
        self._room = MOST_BYTES_FOR_MOVES if len(self.diffs) > 1 else 0

    def _list(self, facts: bytes, paths: list[bytes]) -> None:
        old_mode, mode, old_blob, blob, _ = facts.split()
        # Links and submodules are as good as absent.
        old_id = old_blob.decode() if old_mode.startswith(b"10") else ""
        new_id = blob.decode() if mode.startswith(b"10") else ""
        if old_id == new_id and (len(paths) == 1 or not new_id):
            return
        path = _unquote(paths[-1])
        diff = FileDiff(_unquote(paths[0]) if len(paths) > 1 else path, path, old_id, new_id)
        self.diffs.append(diff)
        absent = b"0" * len(blob)
        blobs = (old_blob if old_id else absent, blob if new_id else absent)
        self._by_blobs.setdefault(blobs, []).append(diff)

    def attach(self, patch: bytes) -> None:
        start = patch.find(b"\n@@ ")
        if (start < 0 and b"\nBinary files " in patch) or not (blobs := _BLOBS.search(patch)):
            return
        self._room -= len(patch)
        # Files with the same content before and after have the same patch.
        for diff in self._by_blobs.pop((blobs[1], blobs[2]), ()):
            if not (syntax := syntax_of(diff.path)):
                continue
            if diff.blob:
                diff.edit = self._read(patch[start:], syntax) if start >= 0 else Edit()
                self._take_code(diff, diff.edit)
            elif start >= 0 and self._room > 0:
                self._deletions.append((diff.path, patch[start:], syntax))

    def _take_code(self, diff: FileDiff, edit: Edit) -> None:
        old, new = edit.old_code, edit.new_code
        edit.old_code = edit.new_code = ()
        if self._room > 0 and edit.code_deleted >= FEWEST_LINES:
            self._removed.append(Side(diff.old_path, old, [hunk[:2] for hunk in edit.hunks], new))
        if self._room > 0 and edit.code_added >= FEWEST_LINES:
            self._added.append(Side(diff.path, new, [hunk[2:] for hunk in edit.hunks], old))

    def finish(self) -> None:
        if not self._added:
            return
        for path, patch, syntax in self._deletions:
            code = removed_code(patch, syntax)
            self._removed.append(Side(path, code, [(0, len(code))], ()))
        moves: dict[str, list[Move]] = {}
        for path, move in find_moves(self._removed, self._added):
            moves.setdefault(path, []).append(move)
        for diff in self.diffs if moves else ():
            diff.moves = moves.get(diff.path, ())


def _unquote(path: bytes) -> str:
    if path.startswith(b'"'):
        path = _ESCAPE.sub(
            lambda code: bytes([int(code[1], 8) if len(code[1]) == 3 else _ESCAPED[code[1][0]]]),
            path[1:-1],
        )
    return decode(path)
