"""LaTeX tables to ``\\input`` into a paper."""

import re
from collections.abc import Iterator

from faultcast.core.report import Report, Table
from faultcast.reports.cells import NUMERIC, Cell, column_parts, marked_cells, printable

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be read as arguments of the line break before.
        "[": "{[}",
        "*": "{*}",
    }
)
# What one page holds: rows, and characters across once scaled down to about footnote size.
_PAGE_ROWS, _PAGE_WIDTH = 40, 110
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def latex_text(text: str) -> str:
    """The text with no command in it."""
    return printable(text).translate(_ESCAPES)


def to_latex(report: Report) -> str:
    shown = [table for table in report.tables if table.rows and table.columns]
    floats = [part for table in shown for part in _floats(table, report.title)]
    remarks = "\n".join(f"% {latex_text(line)}" for line in (*report.summary, *report.notes))
    blocks = [r"% Needs \usepackage{booktabs,graphicx}.", *floats, remarks]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _floats(table: Table, title: str) -> Iterator[str]:
    """The table, in as many parts as it takes for each to fit on a page."""
    caption = f"{table.title} ({title})" if table.title else title
    label = "-".join(re.findall("[a-z0-9]+", (table.title or title).lower()))
    rows = marked_cells(table)
    parts = [
        (places, start)
        for places in column_parts(table, _PAGE_WIDTH)
        for start in range(0, len(rows), _PAGE_ROWS)
    ]
    for number, (places, start) in enumerate(parts, 1):
        numeric = [table.columns[at].kind in NUMERIC for at in places]
        body = [
            _row([row[at] for at in places], numeric) for row in rows[start : start + _PAGE_ROWS]
        ]
        if table.footer and start + _PAGE_ROWS >= len(rows) and len(body) > 1:
            body.insert(-1, r"\midrule")
        remark = f", part {number} of {len(parts)}" if len(parts) > 1 else ""
        remark += ". The best of each row is bold." if table.best else ""
        lines = [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\caption{{{latex_text(caption + remark)}}}",
            rf"\label{{tab:{label}{f'-{number}' if number > 1 else ''}}}",
            r"\smallskip",
            _SHRINK_TO_FIT,
            rf"\begin{{tabular}}{{{''.join('r' if one else 'l' for one in numeric)}}}",
            r"\toprule",
            " & ".join(latex_text(table.columns[at].title) for at in places) + r" \\",
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
        yield "\n".join(lines)


def _row(cells: list[Cell], numeric: list[bool]) -> str:
    texts = []
    for cell, is_number in zip(cells, numeric, strict=True):
        text = latex_text(cell.text).replace("-", "$-$") if is_number else latex_text(cell.text)
        texts.append(rf"\textbf{{{text}}}" if cell.best else text)
    return " & ".join(texts) + r" \\"
