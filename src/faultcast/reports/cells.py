"""Values as people read them, in every format that is meant for people."""

import re
from operator import itemgetter
from typing import Any, NamedTuple

from faultcast.core.report import Column, Report, Row, Table

UNDEFINED = "n/a"
NUMERIC = ("count", "number", "percent", "p-value")
GAP = 2

# Escape codes and direction overrides could redraw a line; surrogates stand for raw bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Cell(NamedTuple):
    text: str
    best: bool = False


def printable(text: str) -> str:
    """The text with each control character spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def cell_text(value: Any, column: Column) -> str:
    if value is None:
        return UNDEFINED
    match column.kind:
        case "count":
            return f"{value:z,.0f}"
        case "number":
            return f"{value:z.{3 if column.digits is None else column.digits}f}"
        case "percent" if not column.digits and 0 < value <= 0.005:
            return "<1%"
        case "percent":
            return f"{value:z.{column.digits or 0}%}"
        case "p-value":
            return "<0.001" if value < 0.001 else f"{value:.3f}"
        case "flag":
            return "yes" if value else "no"
        case "commit":
            return " ".join(sha[:7] for sha in ([value] if isinstance(value, str) else value))
        case "list":
            return printable("; ".join(map(str, value)))
        case _:
            return printable(str(value))


def marked_cells(table: Table) -> list[list[Cell]]:
    """Each cell that people see."""
    rows = table.rows
    if table.ranked_by:
        rows = sorted(rows, key=itemgetter(table.ranked_by), reverse=True)
    footer = [table.footer] if table.footer else []
    return [_marked(row, table) for row in rows[: table.shown] + footer]


def _marked(row: Row, table: Table) -> list[Cell]:
    texts = [cell_text(row.get(column.key), column) for column in table.columns]
    rivals = {
        at: row[column.key]
        for at, column in enumerate(table.columns)
        if table.best and column.kind in NUMERIC and row.get(column.key) is not None
    }
    pick = min if table.best == "lowest" else max
    best = texts[pick(rivals, key=rivals.__getitem__)] if rivals else None
    # Numbers that look the same are marked alike.
    return [Cell(text, at in rivals and text == best) for at, text in enumerate(texts)]


def column_parts(table: Table, width: int) -> list[list[int]]:
    """Positions of the columns, in even parts that are each at most ``width`` characters wide.

    Only a table of rival scores is divided, and each part repeats its first column.
    """
    count = len(table.columns)
    if not table.best:
        return [list(range(count))]
    first, *others = (
        max(len(text) for text in [column.title, *(cell.text for cell in cells)])
        for column, *cells in zip(table.columns, *marked_cells(table), strict=True)
    )
    for number in range(1, count):
        step = -(-len(others) // number)
        starts = range(0, len(others), step)
        if all(
            first + sum(size + GAP for size in others[at : at + step]) <= width for at in starts
        ):
            break
    return [[0, *range(at + 1, min(at + step + 1, count))] for at in starts]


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
