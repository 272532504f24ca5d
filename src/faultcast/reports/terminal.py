"""Tables for the terminal, fitted to its width."""

import io
import os

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from faultcast.core.report import Column, Report, Table
from faultcast.reports.cells import (
    GAP,
    NUMERIC,
    Cell,
    column_parts,
    hidden_rows_note,
    marked_cells,
    printable,
)

PLAIN_WIDTH = 80
_PROSE = ("text", "list")
# Room kept for sentences, beside one column of paths and beside more.
_PROSE_WIDTHS = (42, 30)
_CUT = "..."
_RULE_UNDER_HEAD = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def plain_text(report: Report) -> str:
    """For a file or a pipe, where a table grows wider rather than cut a path."""
    text, asked = io.StringIO(), os.environ.get("COLUMNS", "")
    width = max(int(asked), 20) if asked.isdecimal() else PLAIN_WIDTH
    print_report(report, Console(file=text, width=width, color_system=None), whole_paths=True)
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def print_report(report: Report, console: Console, whole_paths: bool = False) -> None:
    console.print(Text(printable(report.title), style="bold"))
    for table in report.tables:
        if table.rows and table.columns:
            _print_table(table, console, whole_paths)
    if report.summary:
        console.print()
    for sentence in report.summary:
        console.print(Text(printable(sentence)))


def _print_table(table: Table, console: Console, whole_paths: bool) -> None:
    rows, width = marked_cells(table), console.width
    for places in column_parts(table, width):
        console.print()
        if table.title:
            console.print(Text(printable(table.title), style="bold"))
        columns = [table.columns[at] for at in places]
        part = [[row[at] for at in places] for row in rows]
        fitted, console.width = _fitted(columns, part, width, whole_paths)
        console.print(fitted)
        console.width = width
    if note := hidden_rows_note(table):
        console.print(Text(note, style="dim"))


def _fitted(
    columns: list[Column], rows: list[list[Cell]], width: int, whole_paths: bool
) -> tuple[RichTable, int]:
    """Numbers keep their width, paths may lose their folders, and prose wraps in what is left.

    Where that is not enough, the width that comes back is greater.
    """
    kinds, gaps = [column.kind for column in columns], GAP * (len(columns) - 1)
    texts = [[row[at].text for row in rows] for at in range(len(columns))]
    sizes = [
        max(map(cell_len, [*column.title.split(), *cells]), default=0)
        for column, cells in zip(columns, texts, strict=True)
    ]
    paths = [at for at, kind in enumerate(kinds) if kind == "path"]
    prose = _PROSE_WIDTHS[len(paths) > 1]
    least = [
        min(size, prose) if k in _PROSE else size for k, size in zip(kinds, sizes, strict=True)
    ]
    if paths and not whole_paths:
        share = (width - gaps - sum(least) + sum(least[at] for at in paths)) // len(paths)
        for at in paths:
            name = max(cell_len(path.rpartition("/")[2]) for path in [*texts[at], ""])
            sizes[at] = least[at] = min(sizes[at], max(share, name + len(_CUT) + 1))
    if not (paths and whole_paths):
        for at, kind in enumerate(kinds):
            if kind in _PROSE:
                words = " ".join([columns[at].title, *texts[at]]).split()
                least[at] = min(least[at], max(map(cell_len, words), default=0))
    width = max(width, sum(least) + gaps)
    list_width = width - gaps - sum(s for k, s in zip(kinds, sizes, strict=True) if k != "list")

    def shaped(kind: str, size: int, cell: Cell) -> Text:
        text = _tail(cell.text, size) if kind == "path" else cell.text
        if kind == "list" and cell_len(text) > list_width:
            text = text.replace("; ", "\n")
        return Text(text, style="bold" if cell.best else "")

    fitted = RichTable(box=_RULE_UNDER_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for column in columns:
        fitted.add_column(
            Text(printable(column.title)),
            justify="right" if column.kind in NUMERIC else "left",
            no_wrap=column.kind not in _PROSE,
            overflow="fold",
        )
    for row in rows:
        fitted.add_row(*map(shaped, kinds, sizes, row, strict=True))
    return fitted, width


def _tail(path: str, width: int) -> str:
    if cell_len(path) <= width:
        return path
    tail = path[len(_CUT) - width :]
    while cell_len(tail) > width - len(_CUT):
        tail = tail[1:]
    return f"{_CUT}{tail}"
