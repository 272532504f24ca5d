"""Which columns say what a row is, and which rows belong together."""

from functools import reduce
from itertools import chain, islice

import numpy as np
import polars as pl

from faultcast.core.arrays import Ints
from faultcast.core.dataset import UNKNOWN
from faultcast.datasets.tables import names
from faultcast.datasets.tables.dates import holds_dates
from faultcast.datasets.tables.numbers import has_units, mostly_numbers
from faultcast.datasets.tables.table import as_text

# Beside a source position, these describe where an element sits in the code.
_PLACES = ("type", "kind", "parent", "component", "package", "namespace")
# With fewer distinct ids, a fold for each would leave too little to validate on.
_FEWEST_GROUPS = 20


def identity_columns(frame: pl.DataFrame) -> list[str]:
    """The ids, row numbers, positions and versions, by name and by content."""
    located = any(map(names.is_position, frame.columns))
    return [
        column.name
        for position, column in enumerate(frame)
        if names.is_identity(column.name)
        or _names_rows(column)
        or (located and names.letters(column.name) in _PLACES)
        or _counts_rows(column, first=position == 0)
    ]


def find_id(frame: pl.DataFrame) -> list[str]:
    """The column that best tells rows apart, or a path and a name that do so together."""
    named = list(filter(_names_rows, frame))
    if len(named) == 1 and _distinct(named[0].head(2)) == 2:
        return [named[0].name]
    fitness = {column.name: _fitness(column) for column in named}
    # One name for all of several rows is a project's.
    named = [column for column in named if fitness[column.name][0] > (frame.height > 1)]
    if named:
        best = max((column.name for column in named), key=fitness.__getitem__)
        distinct = fitness[best][0]
        if distinct < frame.height and (pair := _path_and_name(named)):
            return pair if frame.select(pair).n_unique() > distinct else [best]
        return [best]
    texts = (
        column
        for column in frame
        if column.dtype == pl.String
        and not (names.is_time(column.name) or names.is_identity(column.name))
        and not (mostly_numbers(column) or has_units(column) or holds_dates(column))
    )
    others = (frame[name] for name in identity_columns(frame) if not names.is_position(name))
    unique = (c.name for c in chain(texts, others) if _distinct(c) >= 0.9 * frame.height)
    return list(islice(unique, 1))


def row_ids(frame: pl.DataFrame, columns: list[str]) -> pl.Series:
    """Each row's name from these columns, or its number from 1 where there are none."""
    if not columns:
        return pl.int_range(1, frame.height + 1, eager=True).alias("id")
    parts = (as_text(frame[name]).fill_null("") for name in columns)
    return reduce(lambda left, right: left + ":" + right, parts).alias("id")


def find_releases(frame: pl.DataFrame) -> pl.Series | None:
    """Each row's release from its first digit on, as 3 for ``Sprint 3``, if there are several."""
    for name in filter(names.is_release, frame.columns):
        releases = as_text(frame[name]).str.extract(r"\d.*", 0)
        if not releases.has_nulls() and releases.n_unique() > 1:
            return releases
    return None


def without_label_suffix(ids: pl.Series, labels: Ints) -> pl.Series | None:
    """The ids without their ending, if that is the label and the rest pairs rows up."""
    known = labels != UNKNOWN
    first = ids.head(100).filter(known[:100]).str.tail(1)
    if first.n_unique() != len(set(labels[:100][known[:100]])):
        return None
    endings = ids.str.tail(1).filter(known)
    pairs = pl.DataFrame({"ending": endings, "label": labels[known]}).unique()
    if pairs.height != 2 or pairs["ending"].n_unique() != 2 or pairs["label"].n_unique() != 2:
        return None
    stems = ids.str.head(-1)
    return stems if 1 < stems.n_unique() < ids.n_unique() else None


def group_numbers(keys: pl.Series, *, chosen: bool) -> Ints | None:
    """A number for each distinct key, if any repeats. A row without a key is on its own."""
    keys = keys.replace("", None)
    distinct = _distinct(keys)
    if not chosen and not _FEWEST_GROUPS <= distinct < keys.count():
        return None
    numbers: Ints = keys.rank("dense").fill_null(0).cast(pl.Int64).to_numpy(writable=True) - 1
    numbers[numbers < 0] = distinct + np.arange(keys.null_count())
    return numbers


def _names_rows(column: pl.Series) -> bool:
    if names.names_rows_if_text(column.name):
        return column.dtype == pl.String and column.count() > 0 and not mostly_numbers(column)
    return names.names_rows(column.name)


def _distinct(column: pl.Series) -> int:
    return column.n_unique() - column.has_nulls()


def _fitness(column: pl.Series) -> tuple[int, bool, float]:
    length = float(as_text(column.head(100)).str.len_bytes().sum())
    return _distinct(column), names.letters(column.name) == "id", length


def _path_and_name(columns: list[pl.Series]) -> list[str] | None:
    by_letters = {names.letters(column.name): column.name for column in columns}
    paths = [
        by_letters[key] for key in ("path", "file", "filepath", "filename") if key in by_letters
    ]
    units = [
        by_letters[key] for key in ("name", "function", "method", "class") if key in by_letters
    ]
    return [paths[0], units[0]] if paths and units else None


def _counts_rows(column: pl.Series, *, first: bool) -> bool:
    """Whether whole numbers, none twice, run through a range as serial numbers do."""
    rows = len(column)
    if not column.dtype.is_numeric() or rows < 10 or column.has_nulls():
        return False
    head = column.head(200).to_numpy()
    if len(np.unique(head)) < len(head) or names.is_metric(column.name):
        return False
    values = column.cast(pl.Float64).to_numpy()
    if not np.isfinite(values).all() or (values % 1).any() or column.n_unique() < rows:
        return False
    span = np.ptp(values) + 1
    # So many measurements would have repeated a value; serial numbers with gaps do not.
    crowded = rows * rows > 20 * span
    return bool(span == rows or crowded or (first and rows >= 20 and column.is_sorted()))
