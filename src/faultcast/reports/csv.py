"""CSV of the main table, safe to open in a spreadsheet."""

import csv
import io
from typing import Any

from faultcast.core.report import Report
from faultcast.core.spreadsheets import inert_text
from faultcast.reports.cells import origin, printable


def to_csv(report: Report) -> str:
    header, rows = sheet_rows(report)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_written, row) for row in [header, *rows])
    return text.getvalue()


def sheet_rows(report: Report) -> tuple[list[str], list[list[Any]]]:
    """The main table's header and rows, with every key and only single values."""
    table = report.tables[0]
    keys = list(dict.fromkeys(key for row in table.rows for key in row))
    keys = keys or [column.key for column in table.columns]
    # Rows get copied out of a spreadsheet, so each says where its score came from.
    source = {key: value for key, value in origin(report).items() if key not in keys}
    source = source if "risk" in keys else {}
    rows = [[*(_single(row.get(key)) for key in keys), *source.values()] for row in table.rows]
    return list(map(printable, [*keys, *source])), rows


def _single(value: Any) -> Any:
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    return printable(str(value)) if isinstance(value, str | dict) else value


def _written(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return inert_text(value) if isinstance(value, str) else value
