"""Every path that a change touches, with the links, submodules and modes that a log passes over."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultcast.history.git import as_input, decode
from faultcast.history.pending import git_with_index
from faultcast.history.repository import Repository

_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
_ABSENT = "000000"


@dataclass(frozen=True)
class Touch:
    """``blob`` is the content afterwards, and all zeros for a path that is gone."""

    blob: str
    old_mode: str
    mode: str

    @property
    def is_plain(self) -> bool:
        """Whether it is an ordinary file that keeps its mode."""
        modes = {self.old_mode, self.mode} - {_ABSENT}
        return len(modes) == 1 and modes.pop().startswith("10")


def touched_between(repository: Repository, base: str, head: str | None) -> dict[str, Touch]:
    """What differs between two commits; without ``head``, between one and what is staged."""
    if head is None:
        git = git_with_index(repository)
        return _parse(git.run("diff-index", "--cached", *_RAW, base, "--"))[0]
    with repository.store() as store:
        return _parse(store.run("diff-tree", "-r", *_RAW, base, head))[0]


def touched_by_each(repository: Repository, commits: Sequence[str]) -> list[dict[str, Touch]]:
    """What each of these commits, none of them a merge, changed."""
    with repository.store() as store:
        options = ("--stdin", "--always", "--root", "-r", *_RAW)
        return _parse(store.run("diff-tree", *options, input=as_input(commits)))[1:]


def _parse(listing: bytes) -> list[dict[str, Touch]]:
    """The entries before any commit's id, and then those after each."""
    commits: list[dict[str, Touch]] = [{}]
    fields = iter(decode(listing).split("\0")[:-1])
    for field in fields:
        if field.startswith(":"):
            old_mode, mode, _, blob, _ = field[1:].split()
            commits[-1][next(fields)] = Touch(blob, old_mode, mode)
        else:
            commits.append({})
    return commits
