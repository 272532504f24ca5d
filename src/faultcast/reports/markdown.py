"""GitHub-flavoured Markdown, for a comment, a job summary or a docs page."""

import re

from faultcast.core.report import Report, Table
from faultcast.reports.cells import NUMERIC, hidden_rows_note, marked_cells, origin_note, printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#!]")
# Hosts find mentions, issue references, emoji and bare links after unescaping, so only an
# invisible character between the parts keeps them as text.
_LINKED = re.compile(r"(?<=[@#])(?=\w)|(?<=:)(?=/|[\w+-]+:)|(?<=www)(?=\.)")
_WORD_JOINER = "\u2060"


def markdown_text(text: str) -> str:
    """The text with no markup, link or mention in it."""
    return _MARKUP.sub(r"\\\g<0>", _LINKED.sub(_WORD_JOINER, printable(text)))


def to_markdown(report: Report) -> str:
    blocks = [f"### {markdown_text(report.title)}"]
    # In a comment, the verdict belongs above the tables.
    blocks += map(markdown_text, report.summary)
    for table in report.tables:
        if table.rows and table.columns:
            blocks += [f"**{markdown_text(table.title)}**"] if table.title else []
            blocks += [_table(table), hidden_rows_note(table)]
    blocks += (f"> {markdown_text(note)}" for note in report.notes)
    if origin := origin_note(report):
        blocks.append(f"<sub>{markdown_text(origin)}</sub>")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(table: Table) -> str:
    rows = [
        [markdown_text(column.title) for column in table.columns],
        ["---:" if column.kind in NUMERIC else "---" for column in table.columns],
        *(
            [f"**{markdown_text(text)}**" if best else markdown_text(text) for text, best in row]
            for row in marked_cells(table)
        ),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
