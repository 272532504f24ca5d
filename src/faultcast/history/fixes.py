"""Which commits are fixes: what the message claims, checked against what the diff touches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.core.errors import InputError
from faultcast.core.settings import Settings
from faultcast.history.commit_ids import CommitIndex
from faultcast.history.messages.classify import FIX_THRESHOLD, Verdicts
from faultcast.history.mining.log import Log
from faultcast.history.records import NONE, Depth, Kind
from faultcast.history.tickets import TicketFinder

# A wider commit is a refactoring or a release that happens to mention a fix.
MAX_FIX_FILES = 20
# A longer branch holds more than its title says.
MAX_BRANCH_COMMITS = 10


@dataclass(frozen=True)
class Decisions:
    """The columns ``is_fix``, ``fix_known`` and ``why`` of a history, and its changes' flags."""

    is_fix: Bools
    known: Ints
    why: dict[int, str]
    fixing: Bools


def decide_fixes(
    log: Log,
    verdicts: Verdicts,
    kinds: Ints,
    passed_over: dict[str, Bools],
    index: CommitIndex,
    settings: Settings,
) -> Decisions:
    """``passed_over`` holds the commits that do not count, by the reason."""
    commits, changes = log.commits, log.changes
    claimed, why = _claims(log, verdicts, settings)
    forced, denied = (_marked(log, index, shas) for shas in (settings.fixes, settings.not_fixes))
    claimed = (claimed | forced) & ~denied
    why.update(dict.fromkeys(np.flatnonzero(forced).tolist(), "named as a fix"))
    why.update(dict.fromkeys(np.flatnonzero(denied).tolist(), "named as not a fix"))

    repairs = _repairs(log, kinds)
    files = np.bincount(changes.commit[repairs], minlength=len(log))
    objections = {
        **passed_over,
        "it changes no existing product code": files == 0,
        f"it changes more than {MAX_FIX_FILES} files": files > MAX_FIX_FILES,
    }
    eligible = ~commits.is_merge
    for objection, applies in objections.items():
        for commit in np.flatnonzero(claimed & eligible & applies & ~forced).tolist():
            why[commit] += f", but {objection}"
        eligible &= ~applies

    is_fix = claimed & (eligible | (forced & ~commits.is_merge))
    known = np.arange(len(log))
    # "Fix typo" does not become a fix by sitting on a fix's branch.
    refused = np.isin(known, list(why)) & ~claimed
    for merge, branch in _named_by_merges(log, claimed, forced, eligible & ~refused, is_fix):
        is_fix[branch], known[branch] = True, merge
        why.update(dict.fromkeys(branch.tolist(), f"merge {commits.sha[merge][:7]}: {why[merge]}"))
    for merge in np.flatnonzero(commits.is_merge).tolist():
        why.pop(merge, None)

    # The commits of one branch are one fix, which counts once for each file.
    rows = np.flatnonzero(repairs & is_fix[changes.commit])
    pairs = known[changes.commit[rows]] * len(changes.file) + changes.file[rows]
    fixing = np.zeros(len(changes.file), dtype=bool)
    fixing[rows[np.unique(pairs, return_index=True)[1]]] = True
    return Decisions(is_fix, known, why, fixing)


def _claims(log: Log, verdicts: Verdicts, settings: Settings) -> tuple[Bools, dict[int, str]]:
    """The classifier's word, overruled by the user's bug list and then by their patterns."""
    claimed = verdicts.score >= FIX_THRESHOLD
    why = {commit: evidence for commit, evidence in enumerate(verdicts.evidence) if evidence}
    for commit in np.flatnonzero(claimed).tolist():
        why.setdefault(commit, "message reads like a fix")
    if settings.bug_ids:
        finder = TicketFinder(settings.bug_ids)
        for commit, message in enumerate(log.commits.message):
            if bug := finder.bug_in(message):
                claimed[commit], why[commit] = True, f"names bug {bug}"
    for key, is_fix in (("fix_patterns", True), ("not_fix_patterns", False)):
        for pattern in _compile(key, getattr(settings, key)):
            for commit, message in enumerate(log.commits.message):
                if (is_fix or claimed[commit]) and pattern.search(message):
                    claimed[commit], why[commit] = is_fix, f"matches {key} {pattern.pattern}"
    return claimed, why


def _compile(key: str, patterns: Sequence[str]) -> list[re.Pattern[str]]:
    try:
        return [re.compile(pattern, re.IGNORECASE | re.MULTILINE) for pattern in patterns]
    except re.error as error:
        raise InputError(
            f"In the setting {key}, {error.pattern!r} is not a regular expression: {error}."
        ) from error


def _marked(log: Log, index: CommitIndex, shas: Sequence[str]) -> Bools:
    marked = np.zeros(len(log), dtype=bool)
    marked[index.find_all(shas)] = True
    return marked


def _repairs(log: Log, kinds: Ints) -> Bools:
    """Changes that could mend a product file: it was there before, and its behaviour may differ."""
    changes = log.changes
    # Moving a few lines of Python into a block changes behaviour; re-indenting a file does not.
    reindented = (changes.depth == Depth.INDENTATION) & (2 * changes.deleted < changes.lines)
    kept = (changes.lines > 0) | changes.opaque
    deep = (changes.depth >= Depth.PUNCTUATION) | reindented
    return np.asarray((kinds == Kind.PRODUCT) & (changes.base != NONE) & kept & deep)


def _named_by_merges(
    log: Log, claimed: Bools, forced: Bools, eligible: Bools, is_fix: Bools
) -> Iterator[tuple[int, Ints]]:
    """Merges that claim a fix which none of their commits does, each with those commits."""
    starts = log.commits.branch_start
    fixes_before: Ints = np.cumsum(is_fix) - is_fix
    has_none: Bools = fixes_before == fixes_before[starts]
    for merge in np.flatnonzero(claimed & log.commits.is_merge & (has_none | forced)).tolist():
        start = starts[merge]
        branch = start + np.flatnonzero(eligible[start:merge])
        if forced[merge]:
            yield merge, branch[~is_fix[branch]]
        # An inner merge may have named one since.
        elif len(branch) <= MAX_BRANCH_COMMITS and not is_fix[start:merge].any():
            yield merge, branch
