"""Writing a frame in each format, so that ``read_table`` gets the same table back."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import polars as pl
import polars.selectors as cs

from faultcast.core.errors import InputError
from faultcast.core.files import StrPath, atomic_write
from faultcast.core.schema import MAX_CATEGORIES
from faultcast.datasets.tables.arff import ESCAPES
from faultcast.datasets.tables.dates import parse_times
from faultcast.datasets.tables.layout import SHIELDED

_ARFF_ESCAPES = {"\\": "\\\\", "'": "\\'"} | {text: f"\\{code}" for code, text in ESCAPES.items()}
_SECONDS = "%Y-%m-%dT%H:%M:%S"


def write_table(frame: pl.DataFrame, path: StrPath, format: str | None = None) -> None:
    """Write the whole file or nothing, in ``format`` or else the one that its ending names.

    Text formats hold times in UTC, to the second. In CSV, text that a spreadsheet would run
    as a formula goes behind an apostrophe, which ``read_table`` takes off again.
    """
    write = _WRITERS[table_format(path, format)]
    with atomic_write(path) as file:
        write(frame, file)


def table_bytes(frame: pl.DataFrame, format: str) -> bytes:
    """What `write_table` would write."""
    _WRITERS[format](frame, content := io.BytesIO())
    return content.getvalue()


def table_format(path: StrPath, format: str | None = None) -> str:
    """The format that `write_table` would use. Call it before long work, to fail early."""
    name = (format or Path(path).suffix.removeprefix(".")).lower()
    if name not in _WRITERS:
        endings = ", ".join(f".{known}" for known in _WRITERS)
        raise InputError(f"Cannot write {path}: a table's name ends in one of {endings}.")
    return name


def _plain(frame: pl.DataFrame) -> pl.DataFrame:
    times = [parse_times(column) for column in frame.select(cs.date() | cs.datetime())]
    return frame.with_columns(*times, (cs.categorical() | cs.enum()).cast(pl.String))


def _write_delimited(frame: pl.DataFrame, file: BinaryIO, separator: str) -> None:
    shield = f"^({SHIELDED})", "'${1}"
    frame = _plain(frame).with_columns(cs.string().str.replace(*shield))
    frame.columns = pl.Series(frame.columns, dtype=pl.String).str.replace(*shield).to_list()
    frame.write_csv(file, separator=separator, datetime_format=f"{_SECONDS}Z")


def _write_parquet(frame: pl.DataFrame, file: BinaryIO) -> None:
    # polars would report a full disk as a fault in the format.
    frame.write_parquet(content := io.BytesIO())
    file.write(content.getbuffer())


def _write_workbook(frame: pl.DataFrame, file: BinaryIO) -> None:
    from faultcast.core.workbooks import workbook_bytes

    file.write(workbook_bytes(frame.columns, _plain(frame).rows()))


def _write_arff(frame: pl.DataFrame, file: BinaryIO) -> None:
    frame = _plain(frame).with_columns(cs.float().fill_nan(None))
    frame = frame.with_columns(_quoted(column) for column in frame.select(cs.string()))
    names = _quoted(pl.Series(frame.columns, dtype=pl.String))
    attributes = (f"@attribute {n} {_arff_type(c)}" for n, c in zip(names, frame, strict=True))
    file.write("\n".join(["@relation faultcast", "", *attributes, "", "@data", ""]).encode())
    frame.write_csv(
        file, include_header=False, quote_style="never", null_value="?", datetime_format=_SECONDS
    )


def _quoted(text: pl.Series) -> pl.Series:
    return ("'" + text.str.replace_many(_ARFF_ESCAPES) + "'").alias(text.name)


def _arff_type(column: pl.Series) -> str:
    if column.dtype == pl.Boolean:
        return "{false,true}"
    if column.dtype == pl.Datetime:
        return "date"
    if column.dtype != pl.String:
        return "numeric"
    # WEKA's learners take nominal attributes, but no strings.
    values = column.drop_nulls().unique().sort()
    return f"{{{','.join(values)}}}" if 0 < len(values) <= MAX_CATEGORIES else "string"


_WRITERS: dict[str, Callable[[pl.DataFrame, BinaryIO], None]] = {
    "csv": lambda frame, file: _write_delimited(frame, file, ","),
    "tsv": lambda frame, file: _write_delimited(frame, file, "\t"),
    "parquet": _write_parquet,
    "arff": _write_arff,
    "xlsx": _write_workbook,
}
