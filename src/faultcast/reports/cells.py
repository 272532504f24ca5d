"""Values as people read them, in every format that is meant for people."""

import re
from operator import itemgetter
from typing import Any

from faultcast.core.report import Column, Report, Table

UNDEFINED = "n/a"
NUMERIC = ("count", "number", "percent")

# Escape codes and direction overrides could redraw a line; surrogates stand for raw bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with each control character spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def cell_text(value: Any, column: Column) -> str:
    if value is None:
        return UNDEFINED
    match column.kind:
        case "count":
            return f"{value:,.0f}"
        case "number":
            return f"{value:.{3 if column.digits is None else column.digits}f}"
        case "percent":
            return f"{value:.{column.digits or 0}%}"
        case "flag":
            return "yes" if value else "no"
        case "commit":
            return " ".join(sha[:7] for sha in ([value] if isinstance(value, str) else value))
        case "list":
            return printable("; ".join(map(str, value)))
        case _:
            return printable(str(value))


def shown_cells(table: Table) -> list[list[str]]:
    """The text of each cell that people see."""
    rows = table.rows
    if table.ranked_by:
        rows = sorted(rows, key=itemgetter(table.ranked_by), reverse=True)
    return [
        [cell_text(row.get(column.key), column) for column in table.columns]
        for row in rows[: table.shown]
    ]


def hidden_rows_note(table: Table) -> str:
    """Says that there are more rows, or nothing where all are shown."""
    if table.shown is None or table.shown >= len(table.rows):
        return ""
    return f"First {table.shown:,} of {len(table.rows):,}; JSON and CSV hold them all."


def origin(report: Report) -> dict[str, str]:
    """The commit and the model that the report's scores came from, where it has them."""
    fields = report.fields
    found = {"commit": fields.get("revision") or fields.get("head"), "model": fields.get("model")}
    return {key: str(value) for key, value in found.items() if value}


def origin_note(report: Report) -> str:
    parts = [f"{key} {value[:12]}" for key, value in origin(report).items()]
    return f"From {' and '.join(parts)}." if parts else ""
