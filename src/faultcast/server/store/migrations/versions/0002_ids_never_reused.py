"""SQLite gives a deleted row's id to the next, so an old page could mark the wrong module."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    if op.get_bind().dialect.name != "sqlite":
        return
    for table in ("projects", "tokens", "revisions", "modules", "jobs"):
        options = {"sqlite_autoincrement": True}
        with op.batch_alter_table(table, recreate="always", table_kwargs=options):
            pass
