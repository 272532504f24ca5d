"""Dates as people write them. One that can be read two ways is refused, not guessed."""

import polars as pl

from faultcast.core.errors import InputError
from faultcast.datasets.tables.numbers import MISSING
from faultcast.datasets.tables.table import as_text, first_cell

_TIME = pl.Datetime("us")
# Each is tried on the text with its punctuation turned into single spaces.
_DAYS = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%B %d %Y", "%Y %B %d", "%Y%m%d"]
_SHORT_DAYS = ["%d %m %y", "%m %d %y", "%y %m %d", "%d %B %y", "%B %d %y"]
_PARTS = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?(?<day>.+?)"
    r"(?:(?:T|,?\s+)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?\s*(?<half>[ap]m)?"
    r"(?:\s(?<year>\d{4}))?\s*(?:Z|UTC|GMT)?(?:(?<sign>[-+])(?<zone>\d\d):?(?<zone_minute>\d\d)?)?)?$"
)
_EXCEL_DAYS_BEFORE_1970 = 25_569
_WRITTEN_DAY = (
    r"^(\d\d?[-./ ]+(\d\d?|\pL{3,9})[-./ ]+(19|20)?\d\d|\d{4}[-./]\d\d?[-./]\d\d?)($|[T, ])"
)
_LIKE_A_VERSION = r"^(?<first>\d\d?|\d{4})\.(?<second>\d\d?)\.(?<third>\d\d?)$"


def holds_dates(column: pl.Series) -> bool:
    """Whether the column has a type for dates, or is text that a spreadsheet would give one."""
    if column.dtype != pl.String:
        return column.dtype.is_temporal()
    sample = column.drop_nulls().head(100)
    return 2 * sample.str.contains(_WRITTEN_DAY).sum() > len(sample) and not _are_versions(sample)


def _are_versions(text: pl.Series) -> bool:
    """Whether texts such as ``4.8.12``, which could each be a day, are versions taken together."""
    parts = text.str.extract_groups(_LIKE_A_VERSION).struct.unnest().drop_nulls()
    if 2 * parts.height <= len(text) or any(p.str.contains(r"^0\d").any() for p in parts):
        return False
    first, second, third = (part.cast(pl.Int64, strict=False) for part in parts)
    if not second.is_between(1, 12).all():
        return True
    if (first > 1000).all():
        # Such versions count a few releases and patches in a year; days reach further.
        return not (third > 12).any()
    days = first.is_between(1, 31).all() and (third >= 10).all()
    # Days vary more than years do, and patch numbers more than major ones.
    return not (days and first.n_unique() > third.n_unique())


def parse_times(column: pl.Series, date_format: str | None = None) -> pl.Series:
    """The column as UTC times. A time without a zone is taken to be in UTC."""
    if column.dtype.is_temporal():
        return _in_utc(column)
    text = as_text(column)
    text = text.set(text.str.to_lowercase().is_in(MISSING), None)
    if not text.count():
        return text.cast(pl.Int64).cast(_TIME)
    if date_format:
        times = _in_format(text, date_format)
    elif (numbers := text.cast(pl.Float64, strict=False)).null_count() == text.null_count():
        times = _from_numbers(numbers)
    else:
        times = _from_text(text)
    if (unread := times.is_null() & text.is_not_null()).any():
        raise InputError(
            f"Column {column.name!r} holds {first_cell(text, unread)}, which is no date"
            + (f" of the form {date_format}." if date_format else " that can be read.")
            + " Correct it, or pass --date-format or --drop."
        )
    return times.alias(column.name)


def _in_utc(times: pl.Series) -> pl.Series:
    if getattr(times.dtype, "time_zone", None):
        times = times.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    return times.cast(_TIME)


def _in_format(text: pl.Series, date_format: str) -> pl.Series:
    try:
        return _in_utc(text.str.to_datetime(date_format, strict=False))
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{date_format!r} is not a date format such as %d/%m/%Y.") from error


def _from_numbers(numbers: pl.Series) -> pl.Series:
    """Years, Excel's days, 20240131, and Unix seconds or milliseconds: their ranges are apart."""
    number = pl.first()
    middle = numbers.median()
    size = middle if isinstance(middle, float) else 0
    if 1900 <= size <= 2200:
        return _in_format(as_text(numbers) + "0101", "%Y%m%d")
    if 19_000_101 <= size <= 22_000_101:
        return _in_format(as_text(numbers), "%Y%m%d")
    if 20_000 <= size <= 80_000:
        seconds = ((number - _EXCEL_DAYS_BEFORE_1970) * 86_400).round()
    else:
        seconds = pl.when(size > 1e8).then(number / 1000 if size > 1e11 else number)
    in_range = pl.when(seconds.abs() < 1e11).then(seconds * 1e6)
    return numbers.to_frame().select(in_range.cast(pl.Int64).cast(_TIME)).to_series()


def _from_text(text: pl.Series) -> pl.Series:
    # What faultcast and most programs write needs no taking apart.
    if text.str.contains(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z?$").all():
        return _in_format(text.str.strip_suffix("Z"), "%Y-%m-%dT%H:%M:%S%.f")
    # A month stands for its first day.
    parts = text.str.replace(r"^\d{4}-\d\d$", "${0}-01").str.extract_groups(_PARTS).struct.unnest()
    day = pl.concat_str("day", "year", separator=" ", ignore_nulls=True)
    days = parts.select(day.str.replace_all(r"[-/.,\s]+", " ").str.strip_chars()).to_series()

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(number("hour"))
    hours = hour.otherwise(number("hour") % 12 + 12 * (half == "pm"))
    zone = (60 * number("zone") + number("zone_minute")) * (1 - 2 * pl.col("sign").eq_missing("-"))
    seconds = 60 * (60 * hours + number("minute") - zone) + number("second")
    clock = parts.select((seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us")))
    return _days(days, text) + clock.to_series()


def _days(days: pl.Series, written: pl.Series) -> pl.Series:
    # With points, as in 01.03.25, nobody puts a short year first, and few the month.
    dotted = written.str.contains(r"^\d\d?\.").any()
    forms = [form for form in _DAYS + _SHORT_DAYS if not (dotted and form.startswith("%y"))]
    long_year = days.str.contains(r"\d{4}")
    readings = {
        form: _in_format(days.set(~long_year if form in _DAYS else long_year, None), form)
        for form in forms
    }
    # Four digits are a year, wherever the format would allow fewer.
    readings = {form: times.set(times.dt.year() < 1000, None) for form, times in readings.items()}
    most = max(times.count() for times in readings.values())
    (form, best), *rivals = ((f, times) for f, times in readings.items() if times.count() == most)
    for other_form, other in () if dotted else rivals:
        if (differ := best != other).any():
            raise InputError(
                f"Column {written.name!r} holds {first_cell(written, differ)}, and no date "
                f"shows whether the order is {_order(form)} or {_order(other_form)}. "
                "Pass --date-format, such as %d/%m/%Y."
            )
    return best


def _order(form: str) -> str:
    fields = {"d": "day", "m": "month", "b": "month", "y": "year"}
    return "-".join(fields[letter] for letter in form.lower() if letter in fields)
