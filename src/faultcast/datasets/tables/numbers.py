"""Numbers as people write them: either decimal mark, grouped digits, percent, money, yes and no."""

from collections.abc import Iterable

import polars as pl

from faultcast.core.errors import InputError
from faultcast.datasets.tables.names import is_identity
from faultcast.datasets.tables.table import Table, first_cell

_DASHES = "- -- \N{EN DASH} \N{EM DASH}"
_EXCEL_ERRORS = (
    "#n/a #div/0! #value! #num! #ref! #name? #null! #nv #wert! #zahl! #bezug! #valeur! #nombre! "
    "#nom? #nul! #n/d #¡div/0! #¡valor! #¡num! #¡ref! #¿nombre? #valore! #rif! #n/b #waarde!"
)
_NO_VALUE = "na n/a n.a. nan null none nil missing . <na> k.a. n.v. n/d n.d."
MISSING = frozenset(f"{_NO_VALUE} {_DASHES} {_EXCEL_ERRORS}".split())
_YES = "true t yes y ja j oui si sí sim tak wahr vrai verdadero vero waar"
_NO = "false f no n nein nee non não nie falsch faux falso onwaar"
YES, NO = frozenset(_YES.split()), frozenset(_NO.split())

NUMBER_WITH_UNIT = r"^(?<number>[-+]?\d[\d.,]*)\s*(?<unit>\pL[\pL/]*)\.?$"

_FLAGS = dict.fromkeys(YES, 1.0) | dict.fromkeys(NO, 0.0)
_SAMPLE = 1000
_FULL_WIDTH = 0xFEE0
_IN_ASCII = {"\u2212": "-", "\xa0": " ", "\u202f": " ", "\u2019": "'"} | {
    chr(ord(plain) + _FULL_WIDTH): plain for plain in "0123456789.,+-%"
}
_CURRENCY = r"\s*(\p{Sc}|\b(EUR|CHF|USD|GBP|kr|zł|Kč)\b\.?)\s*"


def with_numbers(table: Table, names: Iterable[str], decimal: str | None) -> pl.DataFrame:
    """The frame, in which each named column that holds only numbers has become ``Float64``.

    A value such as ``1,234`` is read as the other numbers of its column are written, or else
    those of the table. Where none of them tell, ``decimal`` must.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    frame = table.frame
    converted, open_columns = [], []
    for column in map(frame.get_column, names):
        if column.dtype.is_temporal():
            continue
        if column.dtype != pl.String or not column.count():
            converted.append(column.cast(pl.Float64))
        elif (flags := _flags(column)) is not None:
            converted.append(flags)
        elif (plain := _plain(column, decimal)) is not None:
            converted.append(plain)
        elif _may_be_numbers(column):
            point, comma = readings(column)
            if not _unread(column, point, comma).any():
                settled = not (point != comma).any()
                mark = table.marks.get(column.name) or decimal
                mark = mark or ("." if settled else _mark(point, comma))
                if mark:
                    converted.append(_prefer(mark, point, comma))
                else:
                    open_columns.append((column, point, comma))
    if open_columns:
        mark = _table_mark(table)
        for column, point, comma in open_columns:
            # A workbook's true numbers come with points, however its author types them.
            if not mark or (mark == "." and column.name in table.marks):
                raise InputError(
                    f"Column {column.name!r} holds {first_cell(column, point != comma)}, which "
                    "may be a fraction or thousands. Pass --decimal . or --decimal ,"
                )
            converted.append(_prefer(mark, point, comma))
    return frame.with_columns(converted)


def mostly_numbers(text: pl.Series) -> bool:
    """Whether a text column is meant to hold numbers, even if some cells do not."""
    sample = text.drop_nulls().head(_SAMPLE)
    return 2 * stray_text(sample).sum() < len(sample)


def has_units(text: pl.Series) -> bool:
    """Whether a text column holds amounts such as ``9 days``, unlike grades such as ``1 High``."""
    sample = text.drop_nulls().head(_SAMPLE)
    numbers, units = sample.str.extract_groups(NUMBER_WITH_UNIT).struct.unnest().drop_nulls()
    # Two amounts, such as 32 bit and 64 bit, say the same as two categories.
    return 2 * len(units) >= len(sample) and numbers.n_unique() > max(units.n_unique(), 2)


def stray_text(column: pl.Series) -> pl.Series:
    """Which cells of a text column are neither numbers nor marks for a missing one."""
    return _unread(column, *readings(column))


def first_stray(column: pl.Series) -> str:
    """For a message: the cell that keeps a column from being numbers, or yes and no."""
    stray = stray_text(column)
    no_flag = stray & ~column.str.to_lowercase().is_in(YES | NO)
    return first_cell(column, no_flag if no_flag.any() else stray)


def _unread(column: pl.Series, point: pl.Series, comma: pl.Series) -> pl.Series:
    unread = point.is_null() & comma.is_null() & column.is_not_null()
    return unread & ~column.str.to_lowercase().is_in(MISSING) if unread.any() else unread


def _flags(column: pl.Series) -> pl.Series | None:
    first = column.drop_nulls()[0].lower()
    if first not in _FLAGS and first not in MISSING:
        return None
    lower = column.str.to_lowercase()
    if not lower.is_in(_FLAGS.keys() | MISSING).all():
        return None
    return lower.replace_strict(_FLAGS, default=None, return_dtype=pl.Float64)


def _may_be_numbers(column: pl.Series) -> bool:
    head = column.head(_SAMPLE).str.replace(_CURRENCY, "").str.to_lowercase()
    return bool((head.str.contains(r"^[^a-df-z]*$|^[-+]?inf") | head.is_in(MISSING)).all())


def _plain(column: pl.Series, decimal: str | None) -> pl.Series | None:
    """The numbers, quickly, if they are whole or have decimal points that are clearly such."""
    numbers = column.cast(pl.Float64, strict=False)
    if numbers.null_count() > column.null_count() or decimal == ",":
        return None
    clear = column.head(_SAMPLE).str.contains(r"^-?0\.|\.(\d\d?|\d{4,})$").any()
    return numbers if clear or not column.str.contains(".", literal=True).any() else None


def readings(column: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The column with a point for its decimal mark, and with a comma; null where it cannot be."""
    text = pl.first().str.replace_many(_IN_ASCII)
    # Accountants write zero as a dash beside the currency, and a negative number as (5) or 5-.
    text = text.str.replace(f"^(-{_CURRENCY}|{_CURRENCY}-)$", "0").str.replace(_CURRENCY, "")
    text = text.str.replace(r"^\(([\d., ]+)\)$|^([\d., ]+)-$", "-${1}${2}")
    digits = text.str.strip_suffix("%").str.strip_chars_end()
    # Dividing 49.9 by 100 would miss the 0.499 that a workbook holds.
    exponent = pl.when(text.str.ends_with("%")).then(pl.lit("e-2")).otherwise(pl.lit(""))

    def reading(mark: str, grouping: str) -> pl.Expr:
        grouped = digits.str.contains(
            rf"^[-+]?[1-9]\d{{0,2}}([{grouping} ']\d{{3}})+([{mark}]\d*)?$"
        )
        plain = (
            pl.when(grouped)
            .then(digits.str.replace_many([grouping, " ", "'"], [""]))
            .when(~digits.str.contains(grouping, literal=True))
            .then(digits)
        )
        number = plain.str.replace(mark, ".", literal=True) + exponent
        return number.cast(pl.Float64, strict=False).alias(mark)

    point, comma = column.to_frame().lazy().select(reading(".", ","), reading(",", ".")).collect()
    return point.alias(column.name), comma.alias(column.name)


def _mark(point: pl.Series, comma: pl.Series) -> str | None:
    """The decimal mark of most of a column's numbers that can be read only one way."""
    lead = point.count() - comma.count()
    return "." if lead > 0 else "," if lead < 0 else None


def _table_mark(table: Table) -> str | None:
    """The mark that the columns agree on. A version or a section such as 2.1 is no fraction."""
    marks = {
        _mark(*readings(column))
        for column in table.frame
        if column.dtype == pl.String and not is_identity(column.name) and mostly_numbers(column)
    } - {None}
    return table.decimal if not marks else marks.pop() if len(marks) == 1 else None


def _prefer(mark: str, point: pl.Series, comma: pl.Series) -> pl.Series:
    return point.fill_null(comma) if mark == "." else comma.fill_null(point)
