"""CSV of the main table, safe to open in a spreadsheet."""

import csv
import io
from typing import Any

from faultcast.core.report import Report
from faultcast.core.spreadsheets import inert_text
from faultcast.reports.cells import printable


def to_csv(report: Report) -> str:
    table = report.tables[0]
    keys = list(dict.fromkeys(key for row in table.rows for key in row))
    keys = keys or [column.key for column in table.columns]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, keys))
    writer.writerows([_cell(row.get(key)) for key in keys] for row in table.rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    return inert_text(printable(value)) if isinstance(value, str) else value
