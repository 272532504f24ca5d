"""Tracing one commit's bug from the history of just the files that it changed.

In a large repository that takes seconds, where the whole history would take minutes.
"""

from dataclasses import replace

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.core.settings import Settings
from faultcast.history.conventions import ignored_revisions
from faultcast.history.log_cache import NO_VERDICTS
from faultcast.history.mining.diff_stream import FileDiff
from faultcast.history.mining.log import Log
from faultcast.history.mining.miner import extend_log
from faultcast.history.mining.patches import diff_commits
from faultcast.history.mining.store import ObjectStore
from faultcast.history.mining.syntax import syntax_of
from faultcast.history.named_origins import names_origin
from faultcast.history.noise import is_reformatting
from faultcast.history.origins import Origins, find_origins
from faultcast.history.read import build_history, extend_verdicts, read_history
from faultcast.history.records import NONE, History
from faultcast.history.repository import Repository

# The paths go on git's command line, which Windows limits to 32,767 characters.
MOST_PATH_CHARACTERS = 20_000


def trace_commit(
    repository: Repository,
    commit: str,
    settings: Settings,
    *,
    revision: str = "HEAD",
    use_messages: bool = True,
) -> tuple[History, Origins]:
    """A history that ends with the commit, taken as a fix, and the origins of its bug.

    For a merge, the fixes are the commits that it brought in.

    Parameters
    ----------
    revision
        Whose list of ignored revisions applies.
    use_messages
        Whether an origin that the message names takes the place of the one from the diff.
    """
    sha = repository.resolve(commit)
    with repository.store() as store:
        ignored = ignored_revisions(store, repository.find(revision) or sha)
        settings = replace(
            settings,
            fixes=(sha,),
            not_fixes=(),
            ignore_revisions=(*settings.ignore_revisions, *ignored),
        )
        if traced := _from_its_files(repository, store, sha, settings, use_messages):
            return traced
    history = read_history(repository, sha, settings)
    return history, find_origins(history, fixes_of_head(history), use_messages=use_messages)


def fixes_of_head(history: History) -> Ints:
    """The last commit, or for a merge the fixes that it brought in."""
    start = history.log.commits.branch_start[-1]
    return np.asarray(start + np.flatnonzero(history.commits.is_fix[start:]))


def _from_its_files(
    repository: Repository, store: ObjectStore, sha: str, settings: Settings, use_messages: bool
) -> tuple[History, Origins] | None:
    """None where only the whole history will do.

    Seen through a few files, a rename or a move looks like new code, and mass reformatting like a
    small edit. So each answer is checked against its whole commit, and the search goes on
    behind it.
    """
    if _count_parents(store, sha) != 1:
        return None
    [diffs] = diff_commits(store, [sha])
    edited = [diff for diff in diffs if diff.old_blob and syntax_of(diff.path)] or diffs
    paths = {path for diff in edited for path in (diff.old_path, diff.path)}
    log = None
    # A backslash stands for a byte that is not UTF-8, which cannot be passed back to git.
    while 0 < len(names := "".join(paths)) <= MOST_PATH_CHARACTERS and "\\" not in names:
        log = log or extend_log(Log.empty(), store, sha, sorted(paths))
        history = build_history(repository, store, log, extend_verdicts(NO_VERDICTS, log), settings)
        origins = find_origins(history, np.array([history.head]), use_messages=use_messages)
        if use_messages and names_origin(log.commits.message[-1]):
            return (history, origins) if origins.named.any() else None
        if not len(origins.fix):
            return history, origins
        origin = int(origins.origin[0])
        if _count_parents(store, log.commits.sha[origin]) > 1:
            is_new = (log.changes.base[origins.origin_change] == NONE).any()
            return None if is_new else (history, origins)

        [diffs] = diff_commits(store, [log.commits.sha[origin]])
        followed = [diff for diff in diffs if diff.path in paths]
        sources = {move.old_path for diff in followed for move in diff.moves}
        if earlier := (sources | {diff.old_path for diff in followed}) - paths:
            paths, log = paths | earlier, None
        elif _is_reformatting(log.commits.message[origin], diffs):
            ignored = (*settings.ignore_revisions, log.commits.sha[origin])
            settings = replace(settings, ignore_revisions=ignored)
        else:
            return history, origins
    return None


def _count_parents(store: ObjectStore, sha: str) -> int:
    """In the repository; a log of a few files has fewer."""
    return len(store.line("rev-list", "--parents", "-1", sha).split()) - 1


def _is_reformatting(message: str, diffs: list[FileDiff]) -> bool:
    edits = [diff.edit for diff in diffs if diff.old_blob and diff.edit and diff.edit.hunks]
    return is_reformatting(message, [edit.depth for edit in edits], [e.deleted for e in edits])
