"""A table as its file holds it, before any column is given a role."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from faultcast.core.errors import InputError, unknown_name
from faultcast.core.schema import match_columns


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns, of which those that hold text may yet turn out to be numbers.

    Attributes
    ----------
    decimal
        The mark to assume where no number settles it; None where the format leaves it open.
    marks
        A workbook's text columns that hold the like of ``2.993``: a point where each such cell
        is a true number, and None where one was typed as text among whole numbers.
    result_ids
        Where a joined table gave a row its label, the id that the two were matched by.
    """

    frame: pl.DataFrame
    notes: tuple[str, ...] = ()
    decimal: str | None = "."
    marks: Mapping[str, str | None] = field(default_factory=dict)
    result_ids: pl.Series | None = None

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))


def as_list(names: Sequence[str] | None) -> list[str]:
    """No name, one name or several, as a list."""
    return [names] if isinstance(names, str) else list(names or ())


def find_columns(
    asked: Sequence[str] | None, present: list[str], *, required: bool = True
) -> list[str]:
    """The columns that a user named, in any letter case, with commas between several."""
    found = []
    for text in as_list(asked):
        names = [text] if match_columns([text], present) else text.split(",")
        matches = match_columns(names, present)
        for name in names:
            if name in matches:
                found.append(matches[name])
            elif required:
                raise unknown_name("column", name, present)
    return list(dict.fromkeys(found))


def find_column(asked: str, present: list[str]) -> str:
    """The one column that a user named, in any letter case."""
    if asked not in (matches := match_columns([asked], present)):
        raise unknown_name("column", asked, present)
    return matches[asked]


def as_text(column: pl.Series) -> pl.Series:
    """The column as text, with whole numbers written without a fraction."""
    text = column.cast(pl.String)
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text


def contains(content: bytes, pattern: str) -> bool:
    """Whether the pattern occurs. On a whole file, polars searches many times faster than re."""
    return bool(pl.Series([content]).cast(pl.String).str.contains(pattern).item())


def first_cell(column: pl.Series, where: pl.Series) -> str:
    """For a message: the first cell under the mask, with its place."""
    row = where.arg_true()[0]
    return f"{str(column[row])[:60]!r} in data row {row + 1}"


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the table's name in front of any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
