"""Finding the table among titles, blank rows, repeated headers and totals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, zip_longest

import polars as pl

from faultcast.core.errors import InputError, listed
from faultcast.core.spreadsheets import FORMULA_START
from faultcast.datasets.tables.names import UNNAMED
from faultcast.datasets.tables.numbers import MISSING, NUMBER_WITH_UNIT, readings
from faultcast.datasets.tables.table import Table
from faultcast.datasets.tables.totals import FOOTER_ROWS, named_totals, only_sums

HEAD_ROWS = 100
# Text that a spreadsheet would run, or that already looks shielded from one.
SHIELDED = "'*" + FORMULA_START.removeprefix("^")

_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?%?|\?", re.IGNORECASE)
_COMMENT = r"^(#\D|//|```|---)"
_PADDING = " \t\r\n\xa0\u200b\ufeff"


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """Which of a file's first rows names the columns: the first to have a word over each.

    Of a header in two rows it is the upper one, and `tidy` takes in the lower.
    """
    if rows and 1 < _count_words(map(str.strip, rows[0])) == max(map(len, rows)):
        return 0
    trimmed = [[cell.strip() for cell in row] for row in rows]
    if not any(map(any, trimmed)):
        raise InputError("It is empty.")
    heights = [len(rows) - column.count("") for column in zip_longest(*trimmed, fillvalue="")]
    used = sum(height > 1 for height in heights)
    words = list(map(_count_words, trimmed))
    if not any(words) or (2 * max(words) < used and words.count(max(words)) > 1):
        raise InputError("It has no header. Add a first row that names the columns.")
    # Data frames are saved with no name over their index.
    words = [
        count + (count > 0 and heights[0] > 1 and not cells[0])
        for count, cells in zip(words, trimmed, strict=True)
    ]
    enough = min(max(words), used) if used > 1 else max(words)
    return next(
        position
        for position, count in enumerate(words)
        if count >= enough or _starts_two_row_header(trimmed[position:])
    )


def _starts_two_row_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether each of the first two rows names columns that the other leaves to a merged cell."""
    if len(rows) < 3 or _count_words(rows[0]) < 2 or len(rows[0]) < len(rows[1]):
        return False
    columns = [
        (upper, lower, under)
        for upper, lower, *below in zip_longest(*rows, fillvalue="")
        if (under := next(filter(None, below), ""))
    ]
    over_numbers = [lower.lower() for _, lower, under in columns if _NUMBER.fullmatch(under)]
    return (
        any(upper and not lower for upper, lower, _ in columns)
        # A cell merges to its right, so the blank over a data frame's index is none.
        and any(lower and not upper for upper, lower, _ in dropwhile(lambda c: not c[0], columns))
        and not MISSING.issuperset(filter(None, over_numbers))
        and not any(map(_NUMBER.fullmatch, rows[1]))
    )


def _count_words(cells: Iterable[str]) -> int:
    """Not numbers, nor the answers in a title block such as ``Owner:``, ``Max``."""
    return sum(
        not _NUMBER.fullmatch(cell) and (cell.endswith(":") or not before.endswith(":"))
        for before, cell in pairwise(["", *cells])
        if cell
    )


def column_names(header: Iterable[str]) -> list[str]:
    """A distinct name for each column: ``name (2)`` for a repeat, ``(column 3)`` for a blank."""
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        written = re.sub(f"^'({SHIELDED})", r"\1", " ".join(cell.strip(_PADDING).split()))
        written = unicodedata.normalize("NFC", written).replace("\0", "\ufffd")
        # polars takes these two kinds of name for patterns.
        written = re.sub(r"^(\*|\^.*\$)$", r"[\1]", written)
        name = written = written or f"(column {position})"
        while name in names:
            seen[written] += 1
            name = f"{written} ({seen[written] + 1})"
        names[name] = None
    return list(names)


def trim_text(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with unpadded text, its accents in one form, and null for blanks and ``?``."""
    texts = (column for column in frame if column.dtype == pl.String and column.count())
    return frame.with_columns(map(_trimmed, texts))


def _trimmed(text: pl.Series) -> pl.Series:
    # Most columns are plain ASCII without padding, and looking costs less than rewriting.
    if text.str.contains(r"^[ -~]*$").all():
        if (text.str.starts_with(" ") | text.str.ends_with(" ")).any():
            text = text.str.strip_chars()
    else:
        text = text.str.strip_chars(_PADDING).str.normalize("NFC")
    blank = (text == "") | (text == "?")
    return text.set(blank, None) if blank.any() else text


def tidy(table: Table) -> Table:
    """A sheet's rows of data, without what people and spreadsheets put around them."""
    frame = trim_text(table.frame)
    frame = frame.drop(
        column.name
        for column in frame
        if column.null_count() == frame.height and UNNAMED.fullmatch(column.name)
    )
    if frame.is_empty():
        return replace(table, frame=frame)
    frame = _with_lower_names(frame)
    if totals := named_totals(frame):
        # Emptied, they still set off the remarks below them.
        frame = frame.select(
            pl.when(~pl.row_index().is_in(list(totals))).then(pl.all()).name.keep()
        )
        table = table.noting(f"Left out rows that sum up others: {listed(totals.values())}.")
    if footer := _footer_height(frame):
        frame = frame.head(-footer)
        table = table.noting("Left out the totals or remarks below the table.")
    if all(column.has_nulls() for column in frame[:, 1:]):
        frame = frame.filter(_holds_data(frame))
    if frame.height > 1 and _gives_units(frame.head(HEAD_ROWS).rows()):
        frame = frame.slice(1)
        table = table.noting("Left out the row below the header, which gives units.")
    if frame.width > 1 and all(dtype == pl.String for dtype in frame.dtypes):
        repeats_header = pl.all_horizontal(
            pl.nth(position).eq_missing(re.sub(r" \(\d+\)$", "", name))
            for position, name in enumerate(frame.columns)
            if not UNNAMED.fullmatch(name)
        )
        frame = frame.filter(~repeats_header)
    return replace(table, frame=frame)


def _with_lower_names(frame: pl.DataFrame) -> pl.DataFrame:
    """Under a header in two rows, each column has the lower of its names."""
    upper = ["" if UNNAMED.fullmatch(name) else name for name in frame.columns]
    if all(upper) or not _starts_two_row_header([upper, *(rows := rows_as_text(frame))]):
        return frame
    names = column_names(low or up for up, low in zip(upper, rows[0], strict=True))
    return frame.slice(1).rename(dict(zip(frame.columns, names, strict=True)))


def rows_as_text(frame: pl.DataFrame) -> list[list[str]]:
    """The first rows, as `find_header` takes them."""
    rows = frame.head(HEAD_ROWS).rows()
    return [["" if cell is None else str(cell) for cell in row] for row in rows]


def _holds_data(frame: pl.DataFrame) -> pl.Expr:
    """Which rows are neither blank nor a comment."""
    first = pl.nth(0).is_not_null()
    if frame.width > 1 and frame.dtypes[0] == pl.String:
        first &= ~pl.nth(0).str.contains(_COMMENT)
    return pl.any_horizontal(first, *(pl.nth(n).is_not_null() for n in range(1, frame.width)))


def _gives_units(rows: list[tuple[object, ...]]) -> bool:
    """Whether the first row has only words, and only over numbers."""
    filled = []
    for cell, *below in zip(*rows, strict=True):
        if cell is not None:
            under = next((other for other in below if other is not None), "")
            if _NUMBER.fullmatch(str(cell)) or not _NUMBER.fullmatch(str(under)):
                return False
            filled.append(str(cell).lower())
    if len(filled) < 2:
        return False
    if MISSING.issuperset(filled):
        # A dash is the unit of a count, where the other columns have none.
        return set(filled) == {"-"} and None in rows[0]
    cells = pl.Series(filled)
    numbers = any(reading.count() for reading in readings(cells))
    return not (numbers or cells.str.contains(NUMBER_WITH_UNIT).all())


def _footer_height(frame: pl.DataFrame) -> int:
    """How many of the last rows are totals, or remarks set off by a blank row."""
    if all(column.has_nulls() for column in frame):
        filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series().arg_true()
        end = filled[-1] + 1 if len(filled) else 0
    else:
        end = frame.height
    start = max(end - FOOTER_ROWS, 0)
    rows = [[cell for cell in row if cell is not None] for row in frame[start:end].rows()]
    footer = None
    for position in reversed(range(len(rows))):
        cells = rows[position]
        if not cells:
            footer = position if position + 1 < len(rows) else footer
        elif len(cells) > 1 and only_sums(frame, start + position):
            footer = position
        elif len(cells) > 1 or frame.width < 3 or not isinstance(cells[0], str):
            break
    return 0 if footer is None or not any(rows[footer:]) else frame.height - start - footer
