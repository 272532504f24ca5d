"""From what the user wrote, or left unsaid, to the two ends of a change."""

import re

from faultcast.core.errors import InputError
from faultcast.history.git import GitError
from faultcast.history.repository import DEEPEN, Repository

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop", "development", "devel", "dev", "default")
_OTHER_WAYS = "Name a range, such as HEAD~1..HEAD for the last commit, or pass --staged."


def resolve_range(repository: Repository, written: str | None) -> tuple[str, str]:
    """The ids of the merge base and of the head.

    ``A..B`` and ``A...B`` both mean what B adds to A, ``A`` means ``A..HEAD``, and ``B^!`` means
    that one commit. With nothing written, A is the default branch.
    """
    if written and written.endswith("^!"):
        return _one_commit(repository, written.removesuffix("^!"))
    if written is None:
        head_name, head = "HEAD", repository.resolve("HEAD")
        base_names = _default_branch(repository)
    else:
        base_name, head_name = [*re.split(r"\.\.\.?", written, maxsplit=1), ""][:2]
        base_names, head_name = [base_name or "HEAD"], head_name or "HEAD"
        head = repository.resolve(head_name)
    bases = [repository.resolve(name) for name in base_names]
    base_name = base_names[0].removeprefix("refs/heads/").removeprefix("refs/remotes/")
    try:
        base = repository.git.line("merge-base", head, *bases)
    except GitError as error:
        raise InputError(
            f"{base_name} and {head_name} have no commit in common.{_if_shallow(repository)}"
        ) from error
    if base == head:
        raise InputError(f"{head_name} has no commit that {base_name} lacks. {_OTHER_WAYS}")
    return base, head


def _one_commit(repository: Repository, name: str) -> tuple[str, str]:
    head = repository.resolve(name)
    if (parent := repository.find(f"{head}^")) is None:
        raise InputError(f"{name} has no parent to be compared with.{_if_shallow(repository)}")
    return parent, head


def awaits_first_commit(repository: Repository) -> bool:
    """Whether the checked-out branch is new. A damaged ref is another matter."""
    if not repository.has_work_tree or repository.find("HEAD"):
        return False
    try:
        repository.git.run("symbolic-ref", "HEAD")
        repository.git.run("rev-parse", "--verify", "--quiet", "HEAD")
    except GitError as error:
        # Only the quiet answer, that there is no such ref, comes without a message.
        return not str(error)
    return False


def _default_branch(repository: Repository) -> list[str]:
    """Its remote and local refs. Either may be behind; the merge base then comes from the other."""
    listing = repository.git.line(
        "for-each-ref", "--format=%(refname) %(symref) %(HEAD)", "refs/heads", "refs/remotes"
    )
    rows = [[*line.split(" "), "", ""] for line in listing.split("\n")]
    targets = {row[0]: row[1] for row in rows}
    current = next((row[0] for row in rows if row[2] == "*"), None)
    remotes = sorted(
        {name.split("/")[2] for name in targets if name.startswith("refs/remotes/")},
        key=lambda remote: (remote != "upstream", remote != "origin", remote),
    )
    stated = [
        targets.get(f"refs/remotes/{remote}/HEAD", "").split("/", 3)[-1] for remote in remotes
    ]
    for branch in [*filter(None, stated), *_USUAL_DEFAULTS]:
        remote_refs = [f"refs/remotes/{remote}/{branch}" for remote in remotes]
        if found := [ref for ref in [*remote_refs, f"refs/heads/{branch}"] if ref in targets]:
            # On the default branch itself, the change is what has not been pushed.
            return [ref for ref in found if ref != current] or found
    others = [ref for ref in targets if ref.startswith("refs/heads/") and ref != current]
    if len(others) == 1:
        return others
    raise InputError(
        f"Cannot tell which branch is the default. {_OTHER_WAYS}{_if_shallow(repository)}"
    )


def _if_shallow(repository: Repository) -> str:
    return f" This is a shallow clone; {DEEPEN}." if repository.boundary else ""
