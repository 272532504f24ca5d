"""Commits, in the order in which they reached the main line."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from faultcast.history.git import decode
from faultcast.history.mining.store import ObjectStore

_FIELDS = ["%H", "%P", "%ct", "%ad", "%an <%ae>", "%B"]
_LATEST_DATE = 2**40


@dataclass(slots=True)
class Commit:
    """``branch_start`` and ``landing`` are places in the list that holds the commit."""

    sha: str
    parents: list[str]
    committed: int
    authored: int
    utc_offset: int
    signature: str
    message: str
    branch_start: int = 0
    landing: int = 0


def new_commits(
    store: ObjectStore,
    tip: str,
    since: str | None,
    known: Container[str],
    paths: Sequence[str] = (),
) -> list[Commit]:
    """The ancestors of ``tip`` that are not ``known``, which are those of ``since``.

    With ``paths``, only the commits that shaped those files, as each other's parents.
    """
    listing = store.run(
        "log",
        "-z",
        "--parents",
        "--remove-empty",
        "--date=raw",
        "--no-use-mailmap",
        f"--format={'%x00'.join(_FIELDS)}",
        tip,
        *([f"^{since}"] if since else []),
        "--",
        *paths,
    )
    cells = iter(decode(listing).split("\0")[:-1])
    del listing
    commits = {}
    for sha, parents, committed, date, signature, message in zip(
        *[cells] * len(_FIELDS), strict=True
    ):
        # Dates out of order can make git list commits that it was told to leave out.
        if sha not in known:
            authored, _, zone = date.partition(" ")
            commits[sha] = Commit(
                sha,
                parents.split(),
                _seconds(committed),
                _seconds(authored),
                _utc_offset(zone),
                signature,
                message.replace("\r\n", "\n").strip(),
            )
    return _in_landing_order(commits, tip)


def _seconds(date: str) -> int:
    return min(int(date), _LATEST_DATE) if date.isdigit() else 0


def _utc_offset(zone: str) -> int:
    if len(zone) != len("+0530"):
        return 0
    return int(zone[:3]) * 3600 + int(zone[0] + zone[3:]) * 60


def _in_landing_order(waiting: dict[str, Commit], tip: str) -> list[Commit]:
    """Depth first, parents before children, and the first parent before the others."""
    main_line = set()
    sha = tip
    while commit := waiting.get(sha):
        main_line.add(sha)
        sha = commit.parents[0] if commit.parents else ""

    ordered: list[Commit] = []
    landed = 0
    stack = [(waiting.pop(tip), 0)] if tip in waiting else []
    while stack:
        commit, visited = stack.pop()
        if visited <= 1:
            commit.branch_start = len(ordered)
        if visited < len(commit.parents):
            stack.append((commit, visited + 1))
            if parent := waiting.pop(commit.parents[visited], None):
                stack.append((parent, 0))
            continue
        ordered.append(commit)
        if commit.sha in main_line:
            for brought in ordered[landed:]:
                brought.landing = len(ordered) - 1
            landed = len(ordered)
    return ordered
