"""Tables for the terminal, fitted to its width."""

import io

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from faultcast.core.report import Report, Table
from faultcast.reports.cells import NUMERIC, hidden_rows_note, printable, shown_cells

PLAIN_WIDTH = 80
_GAP = 2
# Room kept for sentences, beside one column of paths and beside more.
_PROSE_WIDTHS = (42, 30)
_RULE_UNDER_HEAD = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def plain_text(report: Report) -> str:
    text = io.StringIO()
    print_report(report, Console(file=text, width=PLAIN_WIDTH, color_system=None))
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def print_report(report: Report, console: Console) -> None:
    console.print(Text(printable(report.title), style="bold"))
    for table in report.tables:
        if table.rows and table.columns:
            console.print()
            if table.title:
                console.print(Text(printable(table.title), style="bold"))
            console.print(_fitted(table, console.width))
            if note := hidden_rows_note(table):
                console.print(Text(note, style="dim"))
    if report.summary:
        console.print()
    for sentence in report.summary:
        console.print(Text(printable(sentence)))


def _fitted(table: Table, width: int) -> RichTable:
    """Numbers keep their width, paths lose their start, and prose wraps in what is left."""
    rows = shown_cells(table)
    widths = [
        max(map(cell_len, [*column.title.split(), *cells]))
        for column, *cells in zip(table.columns, *rows, strict=True)
    ]
    kinds = [column.kind for column in table.columns]
    prose = _PROSE_WIDTHS[kinds.count("path") > 1]
    others = sum(
        min(size, prose) if kind in ("text", "list") else size
        for kind, size in zip(kinds, widths, strict=True)
        if kind != "path"
    )
    path_width = max(16, (width - others - _GAP * (len(kinds) - 1)) // (kinds.count("path") or 1))

    widths = [
        min(size, path_width) if kind == "path" else size
        for kind, size in zip(kinds, widths, strict=True)
    ]
    spare = width - sum(widths) - _GAP * (len(kinds) - 1)
    list_width = spare + sum(
        size for kind, size in zip(kinds, widths, strict=True) if kind == "list"
    )

    def shaped(kind: str, cell: str) -> str:
        if kind == "list" and cell_len(cell) > list_width:
            return cell.replace("; ", "\n")
        return _tail(cell, path_width) if kind == "path" else cell

    fitted = RichTable(box=_RULE_UNDER_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for column in table.columns:
        fitted.add_column(
            Text(printable(column.title)),
            justify="right" if column.kind in NUMERIC else "left",
            no_wrap=column.kind not in ("text", "list"),
            overflow="fold",
        )
    for row in rows:
        cells = zip(kinds, row, strict=True)
        fitted.add_row(*(Text(shaped(kind, cell)) for kind, cell in cells))
    return fitted


def _tail(path: str, width: int) -> str:
    if cell_len(path) <= width:
        return path
    tail = path[3 - width :]
    while cell_len(tail) > width - 3:
        tail = tail[1:]
    return f"...{tail}"
