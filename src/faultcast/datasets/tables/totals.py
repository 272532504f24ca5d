"""Rows that sum up others, and would otherwise pass for the largest and worst modules."""

import math
import re
from collections.abc import Callable

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.datasets.tables.numbers import readings

FOOTER_ROWS = 10

_Statistic = Callable[[pl.DataFrame], pl.DataFrame]

_TOTAL = (
    "(grand |sub-?)?totals?|(zwischen|gesamt)?summe|sum|(ins)?gesamt|(gesamt|teil)?ergebnis|somme"
    "|totaux|sous-total|suma|totale|(sub)?totaal"
)
_MEAN = "average|avg|mean|mittelwert|durchschnitt|moyenne|promedio"
# Functions have these names too, and a trivial one may be the least in every column.
_ONLY_AT_THE_END: dict[str, _Statistic] = {
    "median|médiane": pl.DataFrame.median,
    "min|minimum": pl.DataFrame.min,
    "max|maximum": pl.DataFrame.max,
    "st(an)?d(ard)?[. ]*(dev|deviation)?|standardabweichung": pl.DataFrame.std,
}
# Excel writes "Core Total", and people "Total (30 files)" or "Summe Kern".
_SUMMARY = (
    rf"(?i)^({_TOTAL})[ :]| ({_TOTAL}|{_MEAN}):?$"
    rf"|^({'|'.join([_TOTAL, _MEAN, *_ONLY_AT_THE_END])})\.?\s*(\(.*\))?\s*:?$"
)
_CAPTION_COLUMNS = 3
# Among fewer rows, one may be the sum of the others by chance.
_FEWEST_SUMMED = 5
# The odds against chance at which a row is no module. Small numbers often agree by chance.
_SURE = 500
_TOLERANCE = 0.006
# Each row that is checked may read the whole table, once for each start.
_CELLS_CHECKED, _STARTS = 20_000_000, 10


def named_totals(frame: pl.DataFrame) -> dict[int, str]:
    """The rows whose caption says that they sum up others, and whose numbers bear that out."""
    caption = pl.coalesce(pl.col(pl.String), pl.lit(None, pl.String)).alias("caption")
    captions = frame[:, :_CAPTION_COLUMNS].select(caption).to_series()
    captioned = captions.str.contains(_SUMMARY).fill_null(False)
    if (candidates := captioned.arg_true()).is_empty():
        return {}
    # One frame for each decimal mark.
    numbers = [pl.DataFrame(read) for read in zip(*map(_as_numbers, frame), strict=True)]
    end = captions.is_not_null().arg_true()[-1]
    totals: list[int] = []
    # Rows that fit their caption, as a short function named min may. A sure one decides them.
    doubtful: list[int] = []

    def odds(row: int, without: list[int]) -> float:
        modules = np.delete(np.arange(frame.height), [row, *without])
        if row == len(totals):
            # On top, it sums up all that follows.
            blocks = [modules, np.setdiff1d(modules, candidates)]
        else:
            # A subtotal starts after an earlier one.
            starts = [0, *sorted(without)[-_STARTS:]]
            blocks = [modules[(start <= modules) & (modules < row)] for start in starts]
        found = (
            _odds(captions[row], read[row], read[block], at_end=row >= end - FOOTER_ROWS)
            for block in blocks
            if len(block)
            for read in numbers
        )
        return max(found, default=0)

    for row in candidates.tail(max(_CELLS_CHECKED // (frame.height * frame.width), FOOTER_ROWS)):
        apart = odds(row, totals + doubtful)
        counted = odds(row, totals) if doubtful else apart
        if max(apart, counted) >= _SURE:
            totals += [*doubtful, row] if apart >= counted else [row]
            doubtful.clear()
        elif apart and totals and not captions[totals[-1] + 1 : row].count():
            # It goes on with a footer.
            totals.append(row)
        elif apart:
            doubtful.append(row)
    return {row: captions[row] for row in sorted(totals)}


def only_sums(frame: pl.DataFrame, row: int) -> bool:
    """Whether the row has several numbers, and each is the sum of several above it."""
    sums = []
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
        if any((numbers != 0).sum() >= _FEWEST_SUMMED for numbers in above):
            sums.append(max(abs(total or 1) for total in stated))
    return len(sums) > 1 and math.prod(sums) >= _SURE


def _odds(caption: str, row: pl.DataFrame, others: pl.DataFrame, *, at_end: bool) -> float:
    """Roughly, the odds against a module's holding what the caption says; 0 if the row does not."""
    stated = _values(row)
    given, fraction = ~np.isnan(stated), stated % 1 > 0
    terms = _values(others.select((pl.all() != 0).sum()))
    agrees = np.abs(stated - _values(others.sum())) < _TOLERANCE
    summed = agrees & (terms > 1)
    statistics = {_MEAN: pl.DataFrame.mean, **(_ONLY_AT_THE_END if at_end else {})}
    for words, statistic in statistics.items():
        if others.height > 1 and re.search(rf"(?i)\b({words})\b", caption):
            # A sheet saves its numbers as it shows them.
            agrees |= np.abs(stated - _values(statistic(others))) <= np.where(fraction, 0.05, 0.5)
    each = np.maximum(np.abs(stated) * np.where(fraction, 10, 1), 1) * np.where(summed, terms, 1)
    if not (stated[given].any() and agrees[given].all()):
        # Beside its sums, a total may hold ratios.
        odds = math.prod(each[summed & (terms >= _FEWEST_SUMMED)].tolist())
        return float(odds) if odds >= _SURE else 0
    # A summary may lack numbers that every module has.
    each[~given] = np.where(_values(others.count()) == others.height, 10, 1)[~given]
    # Small functions are often alike in every metric.
    twin = (others.to_numpy()[:, given] == stated[given]).all(axis=1).any()
    return 1 if twin else float(math.prod(each.tolist()))


def _values(row: pl.DataFrame) -> Floats:
    return np.array(row.row(0), dtype=np.float64)


def _as_numbers(column: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The finite numbers, read with either decimal mark."""
    if column.dtype.is_numeric():
        point = comma = column.cast(pl.Float64)
    elif column.dtype == pl.String:
        point, comma = readings(column)
    else:
        point = comma = pl.repeat(None, len(column), dtype=pl.Float64, eager=True).alias(
            column.name
        )
    return point.set(point.is_infinite(), None), comma.set(comma.is_infinite(), None)
