"""What a module's next revision keeps of its test results."""

import polars as pl
import sqlalchemy as sa

from faultcast.server.store.database import Record, update
from faultcast.server.store.frames import execute_each, queried
from faultcast.server.store.tables import modules, revisions

_LAST_RESULT = sa.func.coalesce(modules.c.result, modules.c.earlier_result, type_=sa.Text)


def with_earlier_results(
    connection: sa.Connection, earlier: Record, rows: pl.DataFrame, *, named: bool, by_content: bool
) -> pl.DataFrame:
    """An unchanged module keeps its result, and any other is to be tested afresh.

    A fix may leave the metrics as they were, so a defect stays only if ``by_content``.
    """
    known = sa.select(
        *modules.c["name", "fingerprint", "result", "tester", "note", "result_from"],
        _LAST_RESULT.label("earlier_result"),
    )
    before = queried(connection, known.where(modules.c.revision_id == earlier["id"]))
    kept = ("result", "tester", "note", "result_from")
    alike = before.group_by("fingerprint").agg(
        pl.first(*kept).name.prefix("last_"), results=pl.n_unique("result"), count=pl.len()
    )
    lasting = ["clean", "defective"] if by_content else ["clean"]
    # Of rows that cannot be told apart, all must have had the same result, and none be new.
    stays = (
        pl.col("result").is_null()
        & pl.col("last_result").is_in(lasting)
        & (pl.col("results") == 1)
        & (pl.len().over("fingerprint") <= pl.col("count"))
    )
    rows = (
        rows.join(alike, "fingerprint", "left", maintain_order="left")
        .with_columns(
            pl.when(stays).then(f"last_{name}").otherwise(name).alias(name) for name in kept
        )
        .select(rows.columns)
    )
    if not (named and earlier["id_column"]):
        return rows
    results = before.select("name", "earlier_result").unique("name", keep="none")
    return rows.join(results, "name", "left", maintain_order="left")


def take_back(connection: sa.Connection, source: Record, heir: Record) -> None:
    """Make untested again the modules of ``heir`` whose results came from the source's table."""
    inherited = modules.update().filter_by(revision_id=heir["id"], result_from=source["id"])
    blank = dict.fromkeys(("result", "tester", "result_from"))
    untested = inherited.values(**blank, queued=heir["latest"], version=modules.c.version + 1)
    lost = {
        result: connection.execute(untested.filter_by(result=result)).rowcount
        for result in ("defective", "clean")
    }
    if total := sum(lost.values()):
        counts = {result: heir[result] - count for result, count in lost.items()}
        queued = heir["queued"] + total * heir["latest"]
        # No model has predicted them.
        update(connection, revisions, heir["id"], **counts, queued=queued, model=None)


def forget_earlier_results(connection: sa.Connection, before: Record | None, heir: Record) -> None:
    """Clear each ``earlier_result`` that the revision now before ``heir`` does not bear out."""
    own = sa.select(modules.c.id.label("module"), *modules.c["name", "earlier_result"])
    own = own.filter_by(revision_id=heir["id"]).where(modules.c.earlier_result.is_not(None))
    rows = queried(connection, own)
    if before and rows.height:
        found = sa.select(modules.c.name, _LAST_RESULT.label("earlier_result"))
        found = found.where(modules.c.revision_id == before["id"], _LAST_RESULT.is_not(None))
        # PostgreSQL would compare every pair, in revisions that it has no statistics of yet.
        rows = rows.join(queried(connection, found), ["name", "earlier_result"], "anti")
    change = modules.update().where(modules.c.id == sa.bindparam("module"))
    execute_each(connection, change, rows.select("module", earlier_result=None))
