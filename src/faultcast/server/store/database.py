"""Transactions that behave alike on SQLite and PostgreSQL, for any number of processes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from faultcast.core.errors import FaultcastError, InputError
from faultcast.server.settings import ServerSettings

SQLITE_FILE = "faultcast.sqlite"
MIGRATIONS = Path(__file__).with_name("migrations")
WAIT_SECONDS = 60
# Any number, so long as every process takes the same advisory lock.
_SERVICE_LOCK = 0x6661756C74

Record = dict[str, Any]


class Database:
    def __init__(self, settings: ServerSettings) -> None:
        if settings.database:
            self.engine = sa.create_engine(
                _postgresql_url(settings.database),
                pool_pre_ping=True,
                pool_timeout=WAIT_SECONDS,
                hide_parameters=True,
            )
        else:
            self.engine = sa.create_engine(
                sa.URL.create("sqlite", database=str(settings.private_folder() / SQLITE_FILE)),
                connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
                max_overflow=-1,
                hide_parameters=True,
            )
            sa.event.listen(self.engine, "connect", _prepare_sqlite)
        self._is_sqlite = not settings.database

    def reading(self) -> sa.Connection:
        return self.engine.connect()

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[sa.Connection]:
        """A transaction that is on disk when the block ends. Those ``alone`` take turns."""
        with self.engine.begin() as connection:
            if self._is_sqlite:
                # Taking the lock later could fail at once instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif alone:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SERVICE_LOCK)))
            yield connection

    def migrate(self) -> None:
        """Bring the schema up to date, wholly or not at all."""
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            with self._opening_in_turn(), self.writing(alone=True) as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except CommandError as error:
            raise InputError("A newer faultcast wrote this database. Upgrade faultcast.") from error
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).splitlines()[0]
            raise FaultcastError(f"Cannot use the database {self.engine.url}: {cause}") from error

    def _opening_in_turn(self) -> AbstractContextManager[Any]:
        # SQLite does not wait for its turn to switch a new file to write-ahead logging.
        return FileLock(f"{self.engine.url.database}.lock") if self._is_sqlite else nullcontext()


def records(connection: sa.Connection, query: sa.Executable) -> list[Record]:
    return [dict(row) for row in connection.execute(query).mappings()]


def record(connection: sa.Connection, query: sa.Executable) -> Record | None:
    return next(iter(records(connection, query)), None)


def insert(connection: sa.Connection, table: sa.Table, **values: Any) -> int:
    """Add a row, and return its id."""
    return int(connection.execute(table.insert().returning(table.c.id), values).scalar_one())


def update(connection: sa.Connection, table: sa.Table, id: int, /, **values: Any) -> None:
    connection.execute(table.update().where(table.c.id == id).values(values))


def _postgresql_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(
            "--database takes a URL such as postgresql://USER@HOST/NAME. "
            "Without it, SQLite is used in the --data folder."
        )
    return url.set(drivername="postgresql+psycopg")


def _prepare_sqlite(connection: Any, _: Any) -> None:
    for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {setting}").close()
