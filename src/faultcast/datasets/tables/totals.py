"""Rows that sum up others, and would otherwise pass for the largest and worst modules."""

import re
from collections.abc import Callable

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.datasets.tables.numbers import readings
from faultcast.datasets.tables.table import as_text

_TOTAL = (
    "(grand |sub-?)?totals?|(zwischen|gesamt)?summe|sum|(ins)?gesamt|(gesamt|teil)?ergebnis|somme"
    "|totaux|sous-total|suma|totale|(sub)?totaal"
)
_MEAN = "average|avg|mean|mittelwert|durchschnitt|moyenne|promedio"
_STATISTICS: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
    _MEAN: pl.DataFrame.mean,
    "median|médiane": pl.DataFrame.median,
    "min|minimum": pl.DataFrame.min,
    "max|maximum": pl.DataFrame.max,
    "st(an)?d(ard)?[. ]*(dev|deviation)?|standardabweichung": pl.DataFrame.std,
}
_WORD = "|".join([_TOTAL, *_STATISTICS])
# Excel writes "Core Total", and people "Total (30 files)" or "Summe Kern".
_SUMMARY = rf"(?i)^({_WORD})\.?($|[ :(])| ({_TOTAL}|{_MEAN}):?$"
_CAPTION_COLUMNS = 3
# Among fewer rows, one may be the sum of the others by chance.
_FEWEST_SUMMED = 5
_TOLERANCE = 0.006
# Each row that is checked may read the whole table, once for each start.
_CELLS_CHECKED, _STARTS = 20_000_000, 10


def named_totals(frame: pl.DataFrame) -> dict[int, str]:
    """The rows whose caption says that they sum up others, and whose numbers bear that out."""
    caption = pl.coalesce(pl.col(pl.String), pl.lit(None, pl.String)).alias("caption")
    captions = frame[:, :_CAPTION_COLUMNS].select(caption).to_series()
    candidates = captions.str.contains(_SUMMARY).arg_true()
    if candidates.is_empty():
        return {}
    # One frame for each decimal mark.
    numbers = [pl.DataFrame(read) for read in zip(*map(_as_numbers, frame), strict=True)]
    modules = np.ones(frame.height, dtype=bool)
    totals: dict[int, str] = {}
    for row in candidates.tail(max(_CELLS_CHECKED // (frame.height * frame.width), _STARTS)):
        modules[row] = False
        # A subtotal starts after an earlier one, and a grand total may stand on top.
        spans = [slice(start, row) for start in [*reversed(totals)][:_STARTS]]
        spans.append(slice(0, row or None))
        if any(
            _sums_up(captions[row], read[row], read[span].filter(modules[span]))
            for span in spans
            for read in numbers
        ):
            totals[row] = captions[row]
        else:
            modules[row] = True
    return totals


def only_sums(frame: pl.DataFrame, row: int) -> bool:
    """Whether the row has several numbers, and each is the sum of several above it."""
    sums = 0
    for column in frame:
        stated = [reading[0] for reading in _as_numbers(column.slice(row, 1))]
        if all(total is None for total in stated):
            continue
        above = _as_numbers(column.head(row))
        if not any(
            total is not None and abs(total - numbers.sum()) < _TOLERANCE
            for total, numbers in zip(stated, above, strict=True)
        ):
            return False
        sums += any((numbers != 0).sum() >= _FEWEST_SUMMED for numbers in above)
    return sums > 1


def _sums_up(caption: str, row: pl.DataFrame, others: pl.DataFrame) -> bool:
    """Whether the row holds what its caption says, unlike a module that is named so."""
    stated = _values(row)
    given = np.nan_to_num(stated) != 0
    agrees = given & (np.abs(stated - _values(others.sum())) < _TOLERANCE)
    if (agrees & (_values(others.select((pl.all() != 0).sum())) >= _FEWEST_SUMMED)).any():
        return True
    for words, statistic in _STATISTICS.items():
        if others.height > 1 and re.search(rf"(?i)\b({words})\b", caption):
            found = _values(statistic(others))
            # A sheet saves its numbers as it shows them.
            agrees |= given & (np.abs(stated - found) <= np.where(stated % 1, 0.05, 0.5))
    return bool(2 * agrees.sum() > given.sum())


def _values(row: pl.DataFrame) -> Floats:
    return np.array(row.row(0), dtype=np.float64)


def _as_numbers(column: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The finite numbers, read with either decimal mark."""
    if column.dtype.is_numeric():
        point = comma = column.cast(pl.Float64)
    else:
        point, comma = readings(as_text(column))
    return point.set(point.is_infinite(), None), comma.set(comma.is_infinite(), None)
