"""From the facts in a log to a history, under the user's settings."""

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.core.errors import listed
from faultcast.core.settings import Settings
from faultcast.history.commit_ids import CommitIndex
from faultcast.history.conventions import Conventions
from faultcast.history.file_kinds import classify_paths, within_scope
from faultcast.history.fixes import decide_fixes
from faultcast.history.identities import find_authors
from faultcast.history.messages.classify import Verdicts
from faultcast.history.mining.log import Log
from faultcast.history.mining.store import MAX_FILE_BYTES, ObjectStore
from faultcast.history.mining.syntax import syntax_of
from faultcast.history.noise import find_copies, find_reformatting
from faultcast.history.records import NONE, Changes, Commits, Depth, History, Kind
from faultcast.history.repository import DEEPEN, Repository
from faultcast.history.tickets import names_ticket
from faultcast.history.timeline import commit_times

_FEW_FIXES = 0.03
_MESSAGES_SAMPLED = 200


def interpret(
    repository: Repository,
    log: Log,
    verdicts: Verdicts,
    conventions: Conventions,
    settings: Settings,
) -> History:
    commits, changes = log.commits, log.changes
    index = CommitIndex(commits.sha)
    author_of_signature, authors = find_authors(conventions.signatures, settings.bots)
    author = author_of_signature[commits.signature]

    path_kinds, stated = classify_paths(log.paths, conventions.attributes, settings)
    kind = path_kinds[changes.path]
    kind[changes.generated & (kind == Kind.PRODUCT) & ~stated[changes.path]] = Kind.GENERATED
    selected = (kind == Kind.PRODUCT) & within_scope(log.paths, settings)[changes.path]
    selected |= _still_under_review(log, conventions.commit, kind, selected)
    kind[selected] = Kind.PRODUCT

    ignored = find_reformatting(log)
    ignored[index.find_all([*conventions.ignored_revisions, *settings.ignore_revisions])] = True
    passed_over = {
        "it is where a shallow clone was cut": find_boundary(repository, log),
        "a bot wrote it": np.array([person.is_bot for person in authors])[author],
        "it is reformatting or an ignored revision": ignored,
        "it is a copy of an earlier commit": find_copies(log),
    }
    counted = ~np.logical_or.reduce([commits.is_merge, *passed_over.values()])
    fixes = decide_fixes(log, verdicts, kind, passed_over, index, settings)
    is_work = ~np.isin(changes.depth, [Depth.NOTHING, Depth.WHITESPACE, Depth.INDENTATION])
    landed, time = commit_times(commits)

    return History(
        repository=repository,
        settings=settings,
        commits=Commits(
            sha=commits.sha,
            message=commits.message,
            parent=commits.parent,
            is_merge=commits.is_merge,
            landing=commits.landing,
            landed=landed,
            time=time,
            authored=commits.authored,
            utc_offset=commits.utc_offset,
            author=author,
            counted=counted,
            ignored=ignored,
            is_fix=fixes.is_fix,
            fix_known=fixes.known,
            fix_score=verdicts.score,
        ),
        changes=Changes(
            **vars(changes),
            kind=kind,
            selected=selected,
            counted=(counted[changes.commit] & (is_work | (changes.base == NONE))) | fixes.fixing,
            is_fix=fixes.fixing,
        ),
        hunks=log.hunks,
        paths=log.paths,
        authors=authors,
        why=fixes.why,
        notes=[],
        log=log,
        verdicts=verdicts,
    )


def _still_under_review(log: Log, base: int, kind: Ints, selected: Bools) -> Bools:
    """Pending changes to code that was selected at ``base``, wherever they put it.

    A change cannot escape its own review by a move under vendor/ or by a generator's header.
    """
    changes, carries = log.changes, log.carries
    pending = changes.commit > base
    if not (pending & ~selected).any():
        return np.zeros_like(pending)
    versions = log.versions_at(base)
    versions = versions[versions != NONE]
    reviewed = changes.file[versions[selected[versions]]]
    taken = np.flatnonzero(pending[carries.change])
    takers = carries.change[taken[np.isin(changes.file[carries.source[taken]], reviewed)]]
    # A test or an example may well take over some lines.
    takers = takers[~np.isin(kind[takers], [Kind.TEST, Kind.DOC])]
    followed = pending & np.isin(changes.file, [*reviewed, *changes.file[takers]])
    # Under another ending no line is read, and the edit would be scored as if it were empty.
    followed[followed] = [syntax_of(log.paths[path]) is not None for path in changes.path[followed]]
    return np.asarray(followed)


def find_boundary(repository: Repository, log: Log) -> Bools:
    """The commits of a shallow clone that only seem to have written every file."""
    boundary = np.zeros(len(log), dtype=bool)
    for root in np.flatnonzero(log.commits.parent == NONE).tolist():
        boundary[root] = log.commits.sha[root] in repository.boundary
    return boundary


def _hides_fixes_behind_tickets(history: History) -> bool:
    """Where there is no fix at all, each command says so in its own terms."""
    commits = history.commits
    if (
        history.settings.bug_ids
        or not 0 < commits.is_fix.sum() < _FEW_FIXES * commits.counted.sum()
    ):
        return False
    latest = np.flatnonzero(commits.counted)[-_MESSAGES_SAMPLED:].tolist()
    return sum(names_ticket(commits.subject(row)) for row in latest) > len(latest) / 2


def describe_gaps(history: History, store: ObjectStore) -> list[str]:
    """Notes on what the history lacks."""
    notes = []
    if find_boundary(history.repository, history.log).any():
        notes.append(
            f"This is a shallow clone, with only {len(history.commits):,} of the commits. "
            f"For the whole history, {DEEPEN}."
        )
    include = history.settings.include
    if include and not within_scope(history.paths, Settings(include=include)).any():
        notes.append(f"No path matches {listed(include)}. Patterns start at the repository's top.")
    if _hides_fixes_behind_tickets(history):
        notes.append(
            f"Most messages name a ticket, and under {_FEW_FIXES:.0%} of the commits read as "
            "fixes. Pass an export of your bugs with --bugs."
        )
    changes = history.changes
    unread = np.flatnonzero(changes.opaque & changes.selected & (changes.lines == 0))
    if not len(unread):
        return notes
    sizes = store.sizes({changes.blob[row] for row in unread.tolist()})
    missing = [row for row in unread.tolist() if changes.blob[row] not in sizes]
    large = [row for row in unread.tolist() if sizes.get(changes.blob[row], 0) > MAX_FILE_BYTES]
    for rows, reason in (
        (missing, "this clone lacks (one made without --filter has them)"),
        (large, f"are over {MAX_FILE_BYTES // 2**20} MiB"),
    ):
        if rows:
            paths = sorted({history.paths[path] for path in changes.path[rows].tolist()})
            notes.append(f"Left out the lines of file versions that {reason}: {listed(paths, 3)}.")
    return notes
