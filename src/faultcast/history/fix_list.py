"""Each decision about a fix, with its evidence, for people to check."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from faultcast.history.file_kinds import within_scope
from faultcast.history.origins import Origins
from faultcast.history.records import History
from faultcast.history.suspects import Clue

_EVIDENCE = {
    Clue.REMOVED: "it wrote code that the fix rewrites",
    Clue.MOVED: "it wrote code that the fix moves",
    Clue.NEARBY: "it wrote code beside the fix",
}


@dataclass(frozen=True)
class Decision:
    """``commit`` and ``origins`` are rows of the commits; ``paths`` are the files it mends."""

    commit: int
    is_fix: bool
    why: str
    paths: list[str]
    origins: list[int]
    origin_evidence: str


def list_decisions(
    history: History, origins: Origins, commits: Iterable[int] | None = None
) -> list[Decision]:
    """Newest first. By default for each commit in scope that anything suggested to be a fix."""
    changes = history.changes
    paths: dict[int, list[str]] = {}
    # Of a branch's edits to one file only the first is the fix, but all belong to it.
    on_branch = history.commits.fix_known[changes.commit] != changes.commit
    mending = (changes.is_fix | (on_branch & changes.counted)) & changes.selected
    for commit, path in zip(
        changes.commit[mending].tolist(), changes.path[mending].tolist(), strict=True
    ):
        paths.setdefault(commit, []).append(history.paths[path])
    clues = np.zeros(len(history.commits), dtype=np.int64)
    np.bitwise_or.at(clues, origins.fix, origins.clues)
    by_fix = origins.by_fix()
    return [
        Decision(
            commit=commit,
            is_fix=bool(history.commits.is_fix[commit]),
            why=history.why[commit],
            paths=paths.get(commit, []),
            origins=by_fix.get(commit, []),
            origin_evidence=_describe(int(clues[commit])) if commit in by_fix else "",
        )
        for commit in sorted(_in_scope(history) if commits is None else commits, reverse=True)
    ]


def _in_scope(history: History) -> Iterable[int]:
    settings, changes = history.settings, history.changes
    if not (settings.include or settings.exclude):
        return history.why
    touched = within_scope(history.paths, settings)[changes.path]
    # A fix belongs to the part that it mends, and not to the one that holds its test.
    mends = np.isin(changes.commit, changes.commit[changes.is_fix])
    return history.why.keys() & set(changes.commit[touched & (changes.is_fix | ~mends)].tolist())


def _describe(clues: int) -> str:
    found = (evidence for clue, evidence in _EVIDENCE.items() if clues & clue.value)
    return next(found, "the fix's message names it")
