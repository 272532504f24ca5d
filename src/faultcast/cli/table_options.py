"""The arguments and options of every command that reads tables."""

from typing import Annotated, Any

import typer

_PANEL = "Reading tables"


def _option(flag: str, help: str, metavar: str = "COLUMN") -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel=_PANEL)


TablesArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="TABLE...",
        help="CSV, TSV, ARFF, Parquet or Excel files, or public sets such as nasa/CM1. "
        "Several are fused on their common columns.",
    ),
]
LabelOption = Annotated[
    str | None, _option("--label", "The column that says which rows are defective.")
]
PositiveOption = Annotated[
    str | None,
    _option("--positive", "The label's value for defective; commas between several.", "VALUE"),
]
IdOption = Annotated[str | None, _option("--id", "The column that names each row.")]
DropOption = Annotated[
    list[str] | None, _option("--drop", "Leave this column out. Repeat it, or use commas.")
]
KeepOption = Annotated[
    list[str] | None, _option("--keep", "Use this column as a feature, whatever it looks like.")
]
JoinOption = Annotated[
    list[str] | None, _option("--join", "Add this table's columns, matched by id.", "TABLE")
]
SizeOption = Annotated[str | None, _option("--size", "The column that counts each row's lines.")]
GroupOption = Annotated[
    str | None, _option("--group", "Keep rows with the same value here in one fold.")
]
TimeOption = Annotated[str | None, _option("--time", "The column that dates each row.")]
DateFormatOption = Annotated[
    str | None, _option("--date-format", "How dates are written, such as %d/%m/%Y.", "FORMAT")
]
DecimalOption = Annotated[
    str | None,
    _option("--decimal", "The decimal mark, '.' or ',', where the numbers leave it open.", "MARK"),
]
EncodingOption = Annotated[
    str | None, _option("--encoding", "The text's encoding, where it is not UTF-8.", "NAME")
]
SheetOption = Annotated[str | None, _option("--sheet", "The workbook's sheet to read.", "NAME")]
