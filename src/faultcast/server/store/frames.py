"""Data frames into the database and out of it."""

import io
from typing import Any

import polars as pl
import sqlalchemy as sa

_ROWS_AT_ONCE = 10_000


def packed(frame: pl.DataFrame) -> bytes:
    frame.write_parquet(file := io.BytesIO())
    return file.getvalue()


def unpacked(content: bytes) -> pl.DataFrame:
    return pl.read_parquet(io.BytesIO(content))


def queried(connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]) -> pl.DataFrame:
    """A query's rows, typed even where there are none."""
    schema = {column.name: _dtype(column.type) for column in query.selected_columns}
    return pl.DataFrame(list(map(tuple, connection.execute(query))), schema, orient="row")


def execute_each(
    connection: sa.Connection, statement: sa.Insert | sa.Update, rows: pl.DataFrame
) -> None:
    """Run the statement for each row, which holds all its values, with any JSON as text.

    The rows go straight to the driver: SQLAlchemy would take longer over them than the database.
    """
    compiled = statement.compile(connection, column_keys=rows.columns, for_executemany=True)
    for some in rows.select(compiled.positiontup).iter_slices(_ROWS_AT_ONCE):
        connection.exec_driver_sql(str(compiled), some.rows())


def _dtype(kind: Any) -> Any:
    if isinstance(kind, sa.JSON):
        return pl.List(pl.String)
    return pl.Datetime("us", "UTC") if isinstance(kind, sa.TypeDecorator) else kind.python_type
