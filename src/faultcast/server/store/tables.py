"""The database schema. A change here needs a migration, and a stored database to test it from."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so neither database is given one."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


# SQLite numbers rows by itself only in a column declared INTEGER, which has 64 bits there.
_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _table(name: str, *parts: Any) -> sa.Table:
    # The ids of these outlive a transaction, so none may pass from a deleted row to a new one.
    lasting = name in ("projects", "tokens", "revisions", "modules", "jobs")
    id = sa.Column("id", _ID, primary_key=True)
    return sa.Table(name, metadata, id, *parts, sqlite_autoincrement=lasting)


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _owner(name: str, table: str, nullable: bool = False, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, _ID, sa.ForeignKey(f"{table}.id"), nullable=nullable, **options)


def _created() -> sa.Column[Any]:
    return _required("created_at", Moment, default=now)


# Columns named `model` hold a model's version within its project.
projects = _table(
    "projects",
    _required("name", sa.Text, unique=True),
    sa.Column("model", sa.Integer),
    _created(),
)

tokens = _table(
    "tokens",
    _required("name", sa.Text),
    _required("digest", sa.Text, unique=True),
    _required("access", sa.Text),
    _owner("project_id", "projects", nullable=True),
    _created(),
    sa.Column("revoked_at", Moment),
)

sessions = _table(
    "sessions",
    _required("digest", sa.Text, unique=True),
    _owner("token_id", "tokens"),
    _required("expires_at", Moment),
)

revisions = _table(
    "revisions",
    _owner("project_id", "projects"),
    _required("component", sa.Text),
    _required("revision", sa.Integer),
    _required("latest", sa.Boolean),
    sa.Column("tag", sa.Text),
    _required("digest", sa.Text),
    _required("reading", sa.JSON),
    sa.Column("id_column", sa.Text),
    sa.Column("size_column", sa.Text),
    _required("notes", sa.JSON),
    _required("uploaded_by", sa.Text),
    _created(),
    # The model last tried on it, and what that had to say.
    sa.Column("model", sa.Integer),
    _required("warnings", sa.JSON),
    # Kept in step with its modules, so that no page has to count them.
    *(_required(count, sa.Integer) for count in ("modules", "queued", "defective", "clean")),
    sa.UniqueConstraint("project_id", "component", "revision"),
    sa.Index(None, "project_id", "latest"),
)

# The numbers of deleted revisions, by a digest of the project's and the component's name.
retired_numbers = _table(
    "retired_numbers",
    _required("digest", sa.Text, index=True),
    _required("revision", sa.Integer),
)

uploads = _table(
    "uploads",
    _owner("revision_id", "revisions", unique=True),
    _required("features", sa.LargeBinary),
    _required("file", sa.LargeBinary),
)

modules = _table(
    "modules",
    _owner("project_id", "projects"),
    _owner("revision_id", "revisions"),
    _required("position", sa.Integer),
    _required("name", sa.Text),
    _required("fingerprint", sa.BigInteger),
    _required("held_back", sa.Boolean),
    sa.Column("lines", sa.Double),
    sa.Column("earlier_result", sa.Text),
    # The prediction in force. It no longer changes once there is a result.
    sa.Column("model", sa.Integer),
    sa.Column("risk", sa.Double),
    sa.Column("flagged", sa.Boolean),
    _required("sampled", sa.Boolean),
    sa.Column("reasons", sa.JSON(none_as_null=True)),
    _required("queued", sa.Boolean),
    _required("place_by_priority", sa.Double),
    _required("place_by_risk", sa.Double),
    sa.Column("result", sa.Text),
    sa.Column("note", sa.Text),
    sa.Column("tester", sa.Text),
    # The id of the revision whose table gave the result; null for a tester's mark.
    sa.Column("result_from", sa.BigInteger),
    _required("version", sa.Integer),
    sa.UniqueConstraint("revision_id", "position"),
)

# Queries must spell these conditions the same way, or SQLite passes the indexes over.
IS_QUEUED = sa.text("modules.queued")
IS_CHECKED = sa.text("modules.result IS NOT NULL AND modules.model IS NOT NULL")


def _index(name: str, where: sa.TextClause, *columns: str) -> None:
    own = sa.text(where.text.replace("modules.", ""))
    sa.Index(name, *modules.c[columns], sqlite_where=own, postgresql_where=own)


_index("ix_queue_by_priority", IS_QUEUED, "project_id", "place_by_priority", "id")
_index("ix_queue_by_risk", IS_QUEUED, "project_id", "place_by_risk", "id")
_index("ix_checked", IS_CHECKED, "project_id")
_index("ix_results", sa.text("result IS NOT NULL"), "revision_id", "result", "position")

# Every mark ever made, including those since changed.
marks = _table(
    "marks",
    _owner("module_id", "modules", index=True),
    sa.Column("result", sa.Text),
    sa.Column("note", sa.Text),
    _required("tester", sa.Text),
    _created(),
)

# Every prediction ever made: one row, with a Parquet table of risks, per revision and model.
scorings = _table(
    "scorings",
    _owner("revision_id", "revisions"),
    _required("model", sa.Integer),
    _required("flagged", sa.Integer),
    _required("cleared", sa.Integer),
    _created(),
    _required("predictions", sa.LargeBinary),
    sa.UniqueConstraint("revision_id", "model"),
)

models = _table(
    "models",
    _owner("project_id", "projects"),
    _required("version", sa.Integer),
    _required("checksum", sa.Text),
    _required("file_id", sa.Text),
    _required("recipe", sa.Text),
    _required("components", sa.JSON),
    _required("rows", sa.Integer),
    _required("defective", sa.Integer),
    _required("threshold", sa.Double),
    _required("held_back", sa.JSON),
    _required("accepted", sa.Boolean),
    _required("verdict", sa.Text),
    _required("notes", sa.JSON),
    _required("trained_by", sa.Text),
    _created(),
    sa.UniqueConstraint("project_id", "version"),
)

jobs = _table(
    "jobs",
    _owner("project_id", "projects", index=True),
    sa.Column("training", sa.JSON(none_as_null=True)),
    _required("state", sa.Text, index=True),
    sa.Column("stage", sa.Text),
    _required("attempt", sa.Integer, default=0),
    _required("crashes", sa.Integer, default=0),
    sa.Column("leased_until", Moment),
    sa.Column("model", sa.Integer),
    sa.Column("error", sa.Text),
    _required("asked_by", sa.Text),
    _created(),
    sa.Column("finished_at", Moment),
)
