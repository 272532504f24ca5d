"""The options that say where a server keeps its data."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from faultcast.core.errors import MissingExtraError

if TYPE_CHECKING:
    from faultcast.server.settings import ServerSettings

PANEL = "Storage"


@dataclass(frozen=True)
class StoreOptions:
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            envvar="FAULTCAST_SERVER_DATA",
            help="The folder for the database and models. Default: in your user data folder.",
            rich_help_panel=PANEL,
        ),
    ] = None
    database: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="FAULTCAST_DATABASE",
            help="Use PostgreSQL, not SQLite: postgresql://USER@HOST/NAME.",
            rich_help_panel=PANEL,
        ),
    ] = None

    def settings(self, **others: Any) -> "ServerSettings":
        """The server's settings, with defaults for those that are None."""
        from faultcast.server.settings import ServerSettings

        given = {"data": self.data, "database": self.database, **others}
        return ServerSettings(**{name: value for name, value in given.items() if value is not None})


@contextmanager
def server_extra(command: str) -> Iterator[None]:
    """Explain a library that the enclosed imports miss."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError.needed_by(f"faultcast {command}", "server") from error
