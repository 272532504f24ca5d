"""CSV of the main table, safe to open in a spreadsheet."""

import csv
import io
from typing import Any

from faultcast.core.report import Report
from faultcast.core.spreadsheets import inert_text
from faultcast.reports.cells import origin, printable


def to_csv(report: Report) -> str:
    table = report.tables[0]
    keys = list(dict.fromkeys(key for row in table.rows for key in row))
    keys = keys or [column.key for column in table.columns]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    # Rows get copied out of a spreadsheet, so each says where its score came from.
    source = {key: value for key, value in origin(report).items() if key not in keys}
    source = source if "risk" in keys else {}
    writer.writerow(map(_cell, [*keys, *source]))
    writer.writerows(
        [*(_cell(row.get(key)) for key in keys), *source.values()] for row in table.rows
    )
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    return inert_text(printable(value)) if isinstance(value, str) else value
