"""A history followed by work that has not landed: a branch, or what is staged.

The new commits get the same columns as the old ones, so one feature path serves both. They are
judged by the mailmap, attributes and ignored revisions of the history, not by their own.
"""

import os
from datetime import datetime
from pathlib import Path

from faultcast.core.errors import InputError
from faultcast.history.git import Git, decode
from faultcast.history.mining.miner import extend_log
from faultcast.history.mining.store import ObjectStore
from faultcast.history.read import build_history, extend_verdicts
from faultcast.history.records import History
from faultcast.history.repository import Repository

_AS_WRITTEN = ("--date=raw", "--no-use-mailmap")


def with_commits(history: History, head: str) -> History:
    """The history, followed by each commit of ``head`` that it lacks."""
    tip = history.repository.resolve(head)
    with history.repository.store() as store:
        return _extended(history, store, tip)


def with_change(history: History, head: str | None = None) -> History:
    """The history, followed by one commit that leads from its revision to ``head``.

    That commit exists only here. It has the date of ``head``, the messages of the commits that it
    stands for, and the author of the last of them that is not a merge. Without ``head`` it holds
    the staged changes, made now by the configured user.
    """
    repository = history.repository
    with repository.store() as store:
        if head is None:
            tree, message = _staged_tree(repository, store), b""
            author = committer = _current_user(repository, history.now)
        else:
            tip = repository.resolve(head)
            form = "--format=%T%n%an <%ae> %ad%n%cn <%ce> %cd"
            facts = store.run("log", "-1", *_AS_WRITTEN, form, tip, "--")
            tree, author, committer = facts.split(b"\n")[:3]
            span = f"{history.revision}..{tip}"
            form = "--format=%an <%ae> %ad%x00%B"
            work = store.run("log", "-z", *_AS_WRITTEN, "--no-merges", form, span, "--").split(
                b"\0"
            )
            author, message = work[0] or author, b"\n".join(reversed(work[1::2]))
        commit = b"tree %s\nparent %s\nauthor %s\ncommitter %s\n\n%s" % (
            *(tree, history.revision.encode()),
            *(author, committer, message),
        )
        written = store.line(
            "hash-object", "-w", "-t", "commit", "--literally", "--stdin", input=commit
        )
        return _extended(history, store, written)


def _extended(history: History, store: ObjectStore, tip: str) -> History:
    log = extend_log(history.log, store, tip)
    verdicts = extend_verdicts(history.verdicts, log)
    longer = build_history(history.repository, store, log, verdicts, history.settings, history.head)
    longer.notes[:] = dict.fromkeys([*history.notes, *longer.notes])
    return longer


def _staged_tree(repository: Repository, store: ObjectStore) -> bytes:
    """The index as a tree, written to the store and not to the repository."""
    entries = git_with_index(repository).run("ls-files", "--stage", "-z")
    for entry in entries.split(b"\0")[:-1]:
        facts, _, path = entry.partition(b"\t")
        if not facts.endswith(b" 0"):
            raise InputError(f"{decode(path)} has a merge conflict. Resolve and stage it first.")
    exact_case = ("-c", "core.ignorecase=false")
    store.run(*exact_case, "update-index", "-z", "--index-info", input=entries)
    with store.detached():
        return store.run(*exact_case, "write-tree", "--missing-ok").strip()


def git_with_index(repository: Repository) -> Git:
    """Git as it sees what is staged. In ``git commit -a``, a hook is told of a temporary index."""
    if not repository.has_work_tree:
        raise InputError(f"{repository.root} has no work tree, so nothing can be staged.")
    if named := os.environ.get("GIT_INDEX_FILE"):
        index = Path(named).resolve()
        if index.parent == repository.git_folder and index.is_file():
            return Git(repository.root, {"GIT_INDEX_FILE": str(index)})
    return repository.git


def _current_user(repository: Repository, earliest: int) -> bytes:
    name, email = (
        os.environ.get(f"GIT_AUTHOR_{key.upper()}")
        or repository.git.line("config", "--default=", f"user.{key}")
        for key in ("name", "email")
    )
    now = datetime.now().astimezone()
    seconds = max(int(now.timestamp()), earliest)
    return f"{name} <{email}> {seconds} {now:%z}".encode(errors="backslashreplace")
