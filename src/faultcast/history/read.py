"""Reading a repository's history, from the cache as far as that goes."""

import numpy as np

from faultcast.core.files import StrPath
from faultcast.core.settings import Settings
from faultcast.history.conventions import read_conventions
from faultcast.history.interpret import describe_gaps, interpret
from faultcast.history.log_cache import Cached, LogCache
from faultcast.history.messages.classify import Verdicts, classify_messages
from faultcast.history.mining.log import Log
from faultcast.history.mining.miner import extend_log
from faultcast.history.mining.store import ObjectStore
from faultcast.history.records import History
from faultcast.history.repository import Repository, open_repository

# A look at an old branch should not cost the main line its cache.
MOST_COMMITS_TO_FORGET = 500


def read_history(
    repo: StrPath | Repository, revision: str = "HEAD", settings: Settings | None = None
) -> History:
    """The history of a git repository up to a revision.

    Parameters
    ----------
    repo
        The repository, or any folder in it.
    revision
        Any name that git knows for a commit.
    settings
        By default, those of the repository's settings file.
    """
    repository = repo if isinstance(repo, Repository) else open_repository(repo)
    tip = repository.resolve(revision)
    settings = settings or repository.settings()
    with repository.store() as store:
        cache = LogCache(repository, store, settings)
        log, verdicts, notes = _read_log(store, cache, tip, repository.jobs)
        history = build_history(repository, store, log, verdicts, settings)
    history.notes.extend(notes)
    return history


def build_history(
    repository: Repository,
    store: ObjectStore,
    log: Log,
    verdicts: Verdicts,
    settings: Settings,
    conventions_at: int | None = None,
) -> History:
    """The history of a log, under the conventions of one commit: by default the last."""
    conventions = read_conventions(
        store, log, len(log) - 1 if conventions_at is None else conventions_at
    )
    history = interpret(repository, log, verdicts, conventions, settings)
    history.notes.extend(describe_gaps(history, store))
    return history


def _read_log(
    store: ObjectStore, cache: LogCache, tip: str, jobs: int | None
) -> tuple[Log, Verdicts, list[str]]:
    cached, shared = cache.load(tip)
    log = cached.log.first(shared)
    if not shared or log.commits.sha[-1] != tip:
        log = extend_log(log, store, tip, jobs=jobs)
    kept = Verdicts(cached.verdicts.score[:shared], cached.verdicts.evidence[:shared])
    verdicts = extend_verdicts(kept, log)

    forgotten, mined = len(cached.log) - shared, len(log) - shared
    if (mined and forgotten <= max(mined, MOST_COMMITS_TO_FORGET)) or (
        not forgotten and verdicts is not kept
    ):
        return log, verdicts, cache.save(Cached(log, verdicts, _missing_blobs(store, log)))
    return log, verdicts, []


def extend_verdicts(verdicts: Verdicts, log: Log) -> Verdicts:
    """Verdicts on the log's first messages, followed by those on the rest."""
    if not (messages := log.commits.message[len(verdicts.score) :]):
        return verdicts
    new = classify_messages(messages)
    return Verdicts(np.concatenate([verdicts.score, new.score]), verdicts.evidence + new.evidence)


def _missing_blobs(store: ObjectStore, log: Log) -> list[str]:
    changes = log.changes
    rows = np.flatnonzero(changes.opaque & (changes.lines == 0))
    blobs = {changes.blob[row] for row in rows.tolist()}
    return sorted(blobs - store.sizes(blobs).keys()) if blobs else []
