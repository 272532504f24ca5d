"""Asking ``git diff-tree`` what commits changed, also in a clone that lacks some content."""

from collections.abc import Sequence

from faultcast.core.errors import InputError
from faultcast.history.git import GitError, as_input
from faultcast.history.mining.diff_stream import FileDiff, Reader, read_diffs
from faultcast.history.mining.edits import Edit, read_edit, read_hunks
from faultcast.history.mining.store import ObjectStore

# Among more added and deleted files than this, git finds only the renames that keep the
# content or the file's own name. That bounds the time of a huge commit.
RENAME_CANDIDATES = 1000

_LIST = ("diff-tree", "-r", "--raw", "--no-abbrev", "--root", "--always", "--format=%x01")
_PATCH = ("-p", "-U0", "--full-index")
_RENAMES = ("-M", f"-l{RENAME_CANDIDATES}")


def diff_commits(
    store: ObjectStore, commits: Sequence[str], paths: Sequence[str] = ()
) -> list[list[FileDiff]]:
    """What each commit changed since its first parent, or since the id that follows its own."""
    options = ("--stdin", "--diff-merges=first-parent", *_PATCH, *_RENAMES, "--", *paths)
    return _patches(store, options, as_input(commits), read_edit) if commits else []


def list_merges(
    store: ObjectStore, merges: Sequence[tuple[str, str]], paths: Sequence[str] = ()
) -> list[list[FileDiff]]:
    """The files in which each merge differs from the given parent, without patches."""
    pairs = as_input(f"{merge} {parent}" for merge, parent in merges)
    return _list(store, ("--stdin", "--", *paths), pairs) if merges else []


def diff_blobs(store: ObjectStore, pairs: Sequence[tuple[str, str]]) -> list[Edit | None]:
    """The hunks between the two blobs of each pair, which must differ."""
    if not pairs:
        return []
    # Git compares many blobs in one run only as the entries of two trees.
    listings = (
        as_input(f"100644 blob {blob}\t{place:09}.c" for place, blob in enumerate(side))
        for side in zip(*pairs, strict=True)
    )
    trees = store.line("mktree", "--missing", "--batch", input=b"\n".join(listings)).split()
    [diffs] = _patches(store, (*_PATCH, *trees), b"", lambda patch, _: read_hunks(patch))
    return [diff.edit for diff in diffs]


def _patches(
    store: ObjectStore, options: Sequence[str], input: bytes, read: Reader
) -> list[list[FileDiff]]:
    def run(source: ObjectStore) -> list[list[FileDiff]]:
        with source.stream(*_LIST, *options, input=input) as output:
            return read_diffs(output, read)

    try:
        return run(store)
    except GitError:
        listed = _list(store, [word for word in options if word not in _PATCH + _RENAMES], input)
        blobs = {blob for diffs in listed for d in diffs for blob in (d.old_blob, d.blob) if blob}
        with store.with_stand_ins(blobs - store.sizes(blobs).keys()) as completed:
            return run(completed)


def _list(store: ObjectStore, options: Sequence[str], input: bytes) -> list[list[FileDiff]]:
    try:
        with store.stream(*_LIST, *options, input=input) as output:
            return read_diffs(output)
    except GitError as error:
        raise InputError(
            f"Git cannot list the files of past commits ({error}). The repository is damaged, or "
            "was cloned with --filter=tree:0; clone it again without that filter."
        ) from error
