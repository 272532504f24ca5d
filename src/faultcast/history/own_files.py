"""The files in which a repository configures faultcast: its settings, and its export of bugs.

Whoever wrote the repository wrote these, and so may the author of a change under review.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from faultcast.core.errors import InputError, listed
from faultcast.core.settings import OWN_FILE, PROJECT_FILE, Settings, settings_in, written_table
from faultcast.core.toml import MAX_TOML_BYTES
from faultcast.history.conventions import is_convention
from faultcast.history.repository import Repository
from faultcast.history.touched import Touch

MAX_EXPORT_BYTES = 256 * 2**20


@dataclass(frozen=True)
class OwnFiles:
    """The files on disk, or in HEAD without a work tree; but those ``edited`` as in ``base``."""

    repository: Repository
    base: str = ""
    edited: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()
    takes_export: bool = True

    @classmethod
    def before(cls, repository: Repository, base: str, touched: Mapping[str, Touch]) -> Self:
        """The files that judge a change, which must not be able to loosen its own gate.

        Nor may a fault in the base's files make a commit hook refuse the change that repairs it.
        """
        names = (OWN_FILE, PROJECT_FILE)
        edited = {name for name in names if _edits_settings(repository, base, name, touched)}
        own = cls(repository, base, frozenset(edited))
        try:
            bugs = own.settings.bugs
        except InputError:
            return cls.for_repair(repository)
        if bugs:
            edited |= touched.keys() & {_written(repository, bugs), _inside(repository, bugs) or ""}
        if not (named := sorted(edited | set(filter(is_convention, touched)))):
            return own
        note = f"The change edits {listed(named, 3)}, and is judged by what its base has there."
        own = cls(repository, base, frozenset(edited), (note,))
        if bugs and edited:
            try:
                own.bug_export(bugs)
            except InputError:
                lack = "The base's setting bugs is not valid, so it is passed over."
                return replace(own, notes=(note, lack), takes_export=False)
        return own

    @classmethod
    def for_repair(cls, repository: Repository) -> Self:
        return cls(
            repository, notes=("The base's settings are not valid; the current ones apply.",)
        )

    def read(self, name: str, most_bytes: int = MAX_TOML_BYTES) -> bytes | None:
        if name in self.edited:
            return self.repository.read_committed(self.base, name)
        return self.repository.read_current(name, most_bytes)

    @cached_property
    def settings(self) -> Settings:
        settings = settings_in(self.repository.root, self.read) or Settings()
        return settings if self.takes_export else replace(settings, bugs=None)

    def bug_export(self, path: Path) -> bytes:
        """The export that the settings file names, which may not lead out of the repository."""
        written = _written(self.repository, path)
        if not (name := written if written in self.edited else _inside(self.repository, path)):
            raise InputError(
                f"The setting bugs names {path}, which is not among the repository's own files. "
                "Pass such a file with --bugs."
            )
        if (content := self.read(name, MAX_EXPORT_BYTES)) is None:
            raise InputError(f"The setting bugs names {name}, but there is no such file.")
        return content


def _written(repository: Repository, path: Path) -> str:
    """A path from the top, with its links not followed."""
    return Path(os.path.normpath(path)).as_posix().removeprefix(f"{repository.root.as_posix()}/")


def _inside(repository: Repository, path: Path) -> str | None:
    """Where a path leads, links followed, from the top; None if that is outside or in ``.git``."""
    with suppress(ValueError):
        inside = Path(os.path.realpath(path)).relative_to(repository.root)
        if ".git" not in map(str.lower, inside.parts):
            return inside.as_posix()
    return None


def _edits_settings(
    repository: Repository, base: str, name: str, touched: Mapping[str, Touch]
) -> bool:
    """An edit to a comment, or to another tool's table, is none."""
    touch = touched.get(name) or touched.get(_inside(repository, repository.root / name) or name)
    if touch is None:
        return False
    before = repository.read_committed(base, name)
    after = dict(repository.read_blobs([touch.blob])).get(touch.blob)
    with suppress(InputError):
        if touch.is_plain:
            return bool(written_table(before, Path(name)) != written_table(after, Path(name)))
    return True
