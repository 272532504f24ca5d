"""The first step of every workflow on a repository."""

from typing import Any

from faultcast.core.files import StrPath
from faultcast.history.read import read_history
from faultcast.history.records import History
from faultcast.history.repository import open_repository


def load_history(repo: StrPath = ".", revision: str = "HEAD", **flags: Any) -> History:
    """A repository's history, under its settings file and these settings given as flags."""
    repository = open_repository(repo)
    settings = repository.settings().with_flags(**flags)
    return read_history(repository, revision, settings)
