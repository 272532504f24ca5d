"""Transactions that behave alike on SQLite and PostgreSQL, for any number of processes."""

import re
import sqlite3
import unicodedata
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
# The first with RETURNING.
OLDEST_SQLITE = (3, 35)
# Any number, so long as every process takes the same advisory lock.
_SERVICE_LOCK = 0x6661756C74
# The queue's indexes change in no order. Where they do not fit, each page is written many times.
_CACHE_KIB = 32 * 1024

Record = dict[str, Any]


class Database:
    def __init__(self, settings: ServerSettings) -> None:
        if settings.database:
            self.engine = sa.create_engine(
                _postgresql_url(settings.database),
                # Whatever the server's default: a writer must see what the lock's last holder did.
                isolation_level="READ COMMITTED",
                client_encoding="utf8",
                # By position, as SQLite takes them and `execute_each` gives them.
                paramstyle="format",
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

    @property
    def address(self) -> str:
        """For messages. SQLAlchemy hides only a password that stands before the host."""
        url = self.engine.url
        hidden = [key for key in url.query if re.search("password|secret|_key", key)]
        return str(url.difference_update_query(hidden))

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """The database as it was at the first query, whatever is written or deleted meanwhile."""
        with self.engine.connect() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[sa.Connection]:
        """A transaction that is on disk when the block ends. Those ``alone`` take turns."""
        with self.engine.begin() as connection:
            self._start_writing(connection, alone)
            yield connection

    def migrate(self) -> None:
        """Bring the schema up to date, wholly or not at all."""
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            with self._opening_in_turn(), self.engine.begin() as connection:
                self._check_suitable(connection)
                if self._is_sqlite:
                    # It alters a table by dropping it, and ignores this within a transaction.
                    connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
                self._start_writing(connection, alone=True)
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except CommandError as error:
            raise InputError("A newer faultcast wrote this database. Upgrade faultcast.") from error
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).splitlines()[0]
            raise FaultcastError(f"Cannot use the database {self.address}: {cause}") from error
        finally:
            # No other work may get the connection that checks no keys.
            self.engine.dispose()

    def _start_writing(self, connection: sa.Connection, alone: bool) -> None:
        if self._is_sqlite:
            # Taking the lock later could fail at once instead of waiting.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            return
        # By default it would wait for ever on a server that has lost its network.
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
        if alone:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SERVICE_LOCK)))

    def _check_suitable(self, connection: sa.Connection) -> None:
        if self._is_sqlite:
            if sqlite3.sqlite_version_info < OLDEST_SQLITE:
                raise InputError(
                    f"This Python has SQLite {sqlite3.sqlite_version}, and the server needs "
                    f"{'.'.join(map(str, OLDEST_SQLITE))} or later. Or pass --database."
                )
        elif (encoding := connection.scalar(sa.text("SHOW server_encoding"))) != "UTF8":
            raise InputError(
                f"The database's encoding is {encoding}, which cannot hold every name. "
                "Make one with `createdb --encoding UTF8 --template template0`."
            )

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


def alphabetical(name: str) -> tuple[str, str]:
    """A key for sorting. Each database and locale would have its own order."""
    return unicodedata.normalize("NFKD", name).casefold(), name


def _postgresql_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except sa.exc.ArgumentError, ValueError:
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(
            "--database takes a URL such as postgresql://USER@HOST/NAME. "
            "Without it, SQLite is used in the --data folder."
        )
    return url.set(drivername="postgresql+psycopg")


def _prepare_sqlite(connection: Any, _: Any) -> None:
    # Without fullfsync, macOS leaves a commit in the drive's cache.
    for setting in (
        "journal_mode = WAL",
        "synchronous = FULL",
        "fullfsync = ON",
        "foreign_keys = ON",
        f"cache_size = -{_CACHE_KIB}",
    ):
        connection.execute(f"PRAGMA {setting}").close()
