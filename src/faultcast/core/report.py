"""The result of a workflow: computed once, then written in any format."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]
Kind = Literal["text", "path", "list", "commit", "count", "number", "percent", "p-value", "flag"]


@dataclass(frozen=True)
class Column:
    """How people see one key of the rows.

    A ``path`` too long for its place loses its start; a ``list`` holds sentences; a
    ``commit`` is a hash or a list of them, shown short.
    """

    key: str
    title: str
    kind: Kind = "text"
    digits: int | None = None


@dataclass(frozen=True)
class Table:
    """Rows of plain values, in which None stands for undefined.

    JSON (under ``key``) and CSV hold every row with every key. Formats for people show
    ``columns``, and the first ``shown`` rows, highest first by the key ``ranked_by`` if given.
    They end with the ``footer``, and set the ``best`` number of each row in bold.
    """

    key: str
    rows: list[Row]
    columns: list[Column]
    title: str = ""
    shown: int | None = None
    ranked_by: str | None = None
    best: Literal["highest", "lowest"] | None = None
    footer: Row | None = None


@dataclass(frozen=True)
class Report:
    """What a command found. ``report["files"]`` reads it by its JSON keys.

    ``faultcast.render(report, "text")`` writes it as the command line does, in any format.

    Attributes
    ----------
    command
        The workflow that made it.
    fields
        Single values, for JSON.
    tables
        The main table comes first, and is the one that CSV holds.
    summary
        Sentences that people read below the tables.
    notes
        Warnings and decisions, which the command line sends to standard error.
    """

    command: str
    title: str
    fields: dict[str, Any] = field(default_factory=dict, repr=False)
    tables: list[Table] = field(default_factory=list, repr=False)
    summary: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def to_dict(self) -> dict[str, Any]:
        """What ``--format json`` prints."""
        rows = {table.key: table.rows for table in self.tables}
        return {**self.fields, **rows, "notes": self.notes}

    def to_frame(self) -> "pl.DataFrame":
        """The main table as a polars data frame."""
        import polars as pl

        return pl.DataFrame(self.tables[0].rows, infer_schema_length=None)
