"""The first step of every workflow on a repository."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from faultcast.core.errors import InputError
from faultcast.core.files import StrPath
from faultcast.core.settings import OWN_FILE, PROJECT_FILE
from faultcast.history.file_kinds import idle_patterns
from faultcast.history.own_files import OwnFiles
from faultcast.history.read import read_history
from faultcast.history.records import History
from faultcast.history.repository import open_repository


def load_history(repo: StrPath | OwnFiles = ".", revision: str = "HEAD", **flags: Any) -> History:
    """A repository's history, under its settings file and these settings given as flags."""
    own = repo if isinstance(repo, OwnFiles) else OwnFiles(open_repository(repo))
    settings = own.settings.with_flags(**flags)
    notes = list(own.notes)
    if settings.bugs:
        from faultcast.datasets.bug_exports import read_bug_ids

        content = None if flags.get("bugs") else own.bug_export(settings.bugs)
        ids, note = read_bug_ids(settings.bugs, content)
        settings = replace(settings, bug_ids=(*settings.bug_ids, *ids))
        notes.append(note)
    history = read_history(own.repository, revision, settings)
    if flags.get("exclude"):
        notes += [
            f"No path matches {pattern}, so it excludes nothing."
            for pattern in idle_patterns(settings.exclude, history.paths)
        ]
    history.notes[:0] = notes
    return history


def settings_files(repos: Iterable[Path], bugs: Path | None) -> Iterator[Path]:
    """The files that an output must not replace: settings, and each export of bugs."""
    yield from filter(None, [bugs])
    for repo in repos:
        with suppress(InputError):  # That is for whatever reads the repository to report.
            repository = open_repository(repo)
            yield from (repository.root / OWN_FILE, repository.root / PROJECT_FILE)
            yield from filter(None, [repository.settings().bugs])
