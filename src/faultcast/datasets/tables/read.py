"""Reading tables: to learn from, to score, or as they are."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath
from typing import Any

import polars as pl

from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError
from faultcast.core.schema import column_key, match_columns
from faultcast.datasets.tables.fuse import fuse
from faultcast.datasets.tables.join import check_one_occasion, joined, occasions
from faultcast.datasets.tables.leaks import without_leaks
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.names import is_identity
from faultcast.datasets.tables.numbers import with_numbers
from faultcast.datasets.tables.roles import Choices, Part, for_scoring, for_training
from faultcast.datasets.tables.sources import (
    FileOptions,
    Source,
    describe,
    expand_sources,
    load,
    short_name,
)
from faultcast.datasets.tables.table import (
    Table,
    as_list,
    as_text,
    find_column,
    find_columns,
    naming,
)

DEFAULT_LIMITS = Limits()


def read_table(
    source: Source | Sequence[Source],
    *,
    label: str | None = None,
    positive: str | int | None = None,
    id: str | None = None,
    drop: Sequence[str] | None = (),
    keep: Sequence[str] | None = (),
    join: Source | Sequence[Source] | None = (),
    size: str | None = None,
    group: str | None = None,
    time: str | None = None,
    date_format: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    labelled: bool = True,
    limits: Limits = DEFAULT_LIMITS,
) -> Dataset:
    """Read a table of metrics, and work out what each column is for.

    Parameters
    ----------
    source
        A CSV, TSV, ARFF, Parquet or xlsx file (text may be gzipped), the name of a public set
        such as ``nasa/CM1``, an ``InMemoryFile``, or a polars or pandas frame. Several are
        fused on their common features.
    label, positive
        The column that says which rows are defective, and its value or values for them.
    id
        The column that names each row; commas between several that do so together.
    drop, keep
        Columns that are not features, and columns that are, whatever they look like.
    join
        Tables whose columns are added to the rows with the same id.
    size, group, time
        The columns that count lines, keep rows in one fold, and date each row.
    date_format, decimal, encoding, sheet
        How to read what a file leaves open.
    labelled
        Whether a table without a label is an error. Otherwise its rows are all unknown.
    limits
        The most that each table may hold.

    Returns
    -------
    Dataset
        Its ``notes`` say which columns were left out, and why.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.DataFrame({"file": ["a.c", "b.c"], "loc": [90, 12], "bugs": [2, None]})
    >>> dataset = read_table(frame)
    >>> dataset.feature_names, dataset.labels.tolist()
    (['loc'], [1, -1])
    """
    choices = Choices(
        label=label,
        positive=positive,
        id=id,
        drop=drop,
        keep=keep,
        size=size,
        group=group,
        time=time,
        date_format=date_format,
        decimal=decimal,
        labelled=labelled,
    )
    parts, results = _training_parts(source, join, FileOptions(sheet, encoding, limits), choices)
    if results:
        check_one_occasion(pl.concat(results))
    dataset = fuse(parts)
    if len(parts) > 1:
        # A leak may show only once several small tables are together.
        kept = find_columns(choices.keep, dataset.feature_names, required=False)
        _require_features(dataset := without_leaks(dataset, kept))
    return dataset


def read_each(
    sources: Sequence[Source],
    *,
    join: Source | Sequence[Source] | None = (),
    encoding: str | None = None,
    sheet: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **roles: Any,
) -> list[Dataset]:
    """Each table by itself, with the options of `read_table`.

    As there, a column to drop or keep need be in only one of them.
    """
    options = FileOptions(sheet, encoding, limits)
    parts, results = _training_parts(sources, join, options, Choices(**roles))
    for found in results:
        check_one_occasion(found)
    return [fuse([part]) for part in parts]


def read_for_scoring(
    source: Source | Sequence[Source],
    columns: list[str],
    *,
    text_columns: Sequence[str] | Mapping[str, Sequence[str]] = (),
    labelled: bool = False,
    trained_id: str | None = None,
    trained_size: str | None = None,
    trained_label: str | None = None,
    join: Source | Sequence[Source] | None = (),
    encoding: str | None = None,
    sheet: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **roles: Any,
) -> Dataset:
    """Read every row, in order, with exactly a model's ``columns`` as features.

    Those in ``text_columns`` are categories, and the others must hold numbers. Given each
    one's known values, it finds them in any letter case. A label is required if ``labelled``;
    otherwise ``trained_label`` is read where it can be. The id and size columns of training
    serve again unless others are named. It takes every option of `read_table`, and those that
    choose features and groups have no effect.
    """
    choices = Choices(labelled=labelled, **roles)
    known = text_columns if isinstance(text_columns, Mapping) else dict.fromkeys(text_columns, ())
    text_keys = set(map(column_key, text_columns))

    trained_ids = trained_id.split(",") if trained_id and not choices.id else []
    text_keys |= set(map(column_key, trained_ids)) - set(map(column_key, columns))

    def verbatim(name: str) -> bool:
        return column_key(name) in text_keys or choices.verbatim(name)

    parts = []
    options = FileOptions(sheet, encoding, limits)
    for where, name, table in _tables(source, join, options, choices, verbatim):
        present = match_columns(trained_ids, table.frame.columns)
        named = trained_ids and len(present) == len(trained_ids)
        chosen = replace(choices, id=trained_id) if named else choices
        with naming(where):
            part = for_scoring(table, columns, known, chosen, trained_size, trained_label)
        parts.append(_named(part, name))
    return fuse(parts)


def read_frame(
    source: Source,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> pl.DataFrame:
    """Read any export as a frame, with its header found and no roles given.

    Columns of numbers become ``Int64`` or ``Float64``, unless they are named like ids.
    """
    source, *others = expand_sources([source])
    if others:
        raise InputError(f"Name one table, such as {describe(source)}, and not a group.")
    with naming(describe(source)):
        table = load(source, FileOptions(sheet, encoding, limits), is_identity)
        written = [
            column.name
            for column in table.frame
            if column.dtype == pl.String
            and not is_identity(column.name)
            and column.str.contains(r"\d").any()
        ]
        frame = with_numbers(table, written, decimal)
    return frame.with_columns(
        whole
        for column in frame
        if column.dtype == pl.Float64
        and (whole := column.cast(pl.Int64, strict=False)).eq_missing(column).all()
    )


def read_column(source: Source, name: str, options: FileOptions) -> pl.Series:
    """One column as it is written, with a cell for each row that `read_table` gives."""
    with naming(describe(source)):
        frame = load(source, options, lambda other: column_key(other) == column_key(name)).frame
        return as_text(frame[find_column(name, frame.columns)])


def _training_parts(
    source: Source | Sequence[Source],
    join: Source | Sequence[Source] | None,
    options: FileOptions,
    choices: Choices,
) -> tuple[list[Part], list[pl.DataFrame]]:
    """Each table's rows, and the `occasions` of the results that were joined to any."""
    parts, results = [], []
    columns: dict[str, None] = {}
    for where, name, table in _tables(source, join, options, choices, choices.verbatim):
        columns |= dict.fromkeys(table.frame.columns)
        with naming(where):
            part = for_training(table, choices)
            _require_features(part.dataset)
        parts.append(_named(part, name))
        if table.result_ids is not None:
            results.append(occasions(table, name, choices))
    find_columns(as_list(choices.drop) + as_list(choices.keep), list(columns))
    return parts, results


def _tables(
    source: Source | Sequence[Source],
    join: Source | Sequence[Source] | None,
    options: FileOptions,
    choices: Choices,
    verbatim: Callable[[str], bool],
) -> Iterator[tuple[str, str, Table]]:
    """Each source's description, its distinct name, and its table with the joins made."""

    def loaded(source: Source) -> Table:
        with naming(describe(source)):
            table = load(source, options, verbatim)
            if table.frame.is_empty():
                raise InputError("It has no rows.")
            return table

    if not (sources := expand_sources(source)):
        raise InputError("Name at least one table.")
    others = [
        (describe(other), loaded(other)) for other in expand_sources(() if join is None else join)
    ]
    for each, name in zip(sources, _distinct_names(sources), strict=True):
        table = loaded(each)
        for where, other in others:
            with naming(where):
                table = joined(table, other, where, choices)
        yield describe(each), name, table


def _distinct_names(sources: list[Source]) -> list[str]:
    """Short names; where those clash the path from the common folder, and failing that a number."""
    short = Counter(map(short_name, sources))
    paths = [PurePath(describe(source)).parts for source in sources]
    folders = zip(*(path[:-1] for path in paths), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, folders)))
    names = [
        short_name(source)
        if short[short_name(source)] == 1
        else PurePath(*path[shared:]).as_posix()
        for source, path in zip(sources, paths, strict=True)
    ]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} {n}" for n, name in enumerate(names, 1)]


def _named(part: Part, name: str) -> Part:
    return replace(part, dataset=replace(part.dataset, name=name))


def _require_features(dataset: Dataset) -> None:
    if not dataset.feature_names:
        raise InputError(" ".join(["No column is left to learn from.", *dataset.notes]))
