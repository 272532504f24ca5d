"""LaTeX tables to ``\\input`` into a paper. They need the booktabs package."""

from faultcast.core.report import Report, Table
from faultcast.reports.cells import NUMERIC, printable, shown_cells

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


def latex_text(text: str) -> str:
    """The text with no command in it."""
    return printable(text).translate(_ESCAPES)


def to_latex(report: Report) -> str:
    tables = [
        _table(table, report.title) for table in report.tables if table.rows and table.columns
    ]
    remarks = [f"% {latex_text(line)}" for line in (*report.summary, *report.notes)]
    return "\n".join([r"% Needs \usepackage{booktabs}.", *tables, *remarks, ""])


def _table(table: Table, title: str) -> str:
    def row(cells: list[str]) -> str:
        return " & ".join(map(latex_text, cells)) + r" \\"

    alignment = "".join("r" if column.kind in NUMERIC else "l" for column in table.columns)
    caption = f"{table.title} ({title})" if table.title else title
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        row([column.title for column in table.columns]),
        r"\midrule",
        *map(row, shown_cells(table)),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)
