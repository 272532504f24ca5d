"""The arguments and options of every command that reads tables."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer

from faultcast.core.settings import load_settings

TablesArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="TABLE...",
        help="CSV, TSV, ARFF, Parquet or Excel files, or public sets such as nasa/CM1. "
        "Several are stacked, on their common columns.",
    ),
]

_IN_SETTINGS = ("label", "positive", "id", "drop")


def _option(flag: str, help: str, metavar: str = "COLUMN") -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel="Reading tables")


@dataclass(frozen=True)
class TableOptions:
    """The options of ``read_table``."""

    label: Annotated[
        str | None, _option("--label", "The column that says which rows are defective.")
    ] = None
    positive: Annotated[
        str | None,
        _option("--positive", "The label's value for defective; commas between several.", "VALUE"),
    ] = None
    id: Annotated[str | None, _option("--id", "The column that names each row.")] = None
    drop: Annotated[
        list[str] | None, _option("--drop", "Leave this column out. Repeat it, or use commas.")
    ] = None
    keep: Annotated[
        list[str] | None, _option("--keep", "Use this column as a feature, whatever it looks like.")
    ] = None
    join: Annotated[
        list[str] | None, _option("--join", "Add this table's columns, matched by id.", "TABLE")
    ] = None
    size: Annotated[str | None, _option("--size", "The column that counts a row's lines.")] = None
    group: Annotated[
        str | None, _option("--group", "Keep rows with the same value here in one fold.")
    ] = None
    time: Annotated[str | None, _option("--time", "The column that dates each row.")] = None
    date_format: Annotated[
        str | None, _option("--date-format", "How dates are written, such as %d/%m/%Y.", "FORMAT")
    ] = None
    decimal: Annotated[
        str | None,
        _option("--decimal", "The decimal mark, '.' or ',', if the numbers leave it open.", "MARK"),
    ] = None
    encoding: Annotated[
        str | None, _option("--encoding", "The text's encoding, such as cp1250.", "NAME")
    ] = None
    sheet: Annotated[str | None, _option("--sheet", "The workbook's sheet to read.", "NAME")] = None

    def arguments(self) -> dict[str, Any]:
        """Keyword arguments for the readers: the flags that were given, then the settings."""
        flags = asdict(self)
        settings = load_settings(**{key: flags[key] for key in _IN_SETTINGS})
        flags |= {key: getattr(settings, key) for key in _IN_SETTINGS}
        return {key: value for key, value in flags.items() if value}
