"""Giving each column of one table its role: label, id, time, feature, or none."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from faultcast.core.arrays import Ints, Times
from faultcast.core.dataset import UNKNOWN, Dataset
from faultcast.core.errors import InputError, listed
from faultcast.core.schema import column_key, match_columns
from faultcast.datasets.tables import names
from faultcast.datasets.tables.categories import is_categorical, respelled
from faultcast.datasets.tables.dates import holds_dates, parse_times
from faultcast.datasets.tables.identity import find_id, find_releases, identity_columns, row_ids
from faultcast.datasets.tables.labels import (
    assumptions,
    find_label,
    no_label,
    read_labels,
    verdict_columns,
)
from faultcast.datasets.tables.leaks import (
    filled_in_by_testing,
    named_like_outcome,
    without_early_labels,
    without_leaks,
)
from faultcast.datasets.tables.numbers import first_stray, has_units, mostly_numbers, with_numbers
from faultcast.datasets.tables.size import find_size, lines_to_read
from faultcast.datasets.tables.table import (
    Table,
    as_list,
    as_text,
    find_column,
    find_columns,
)


@dataclass(frozen=True)
class Choices:
    """What the user said about the columns. ``read_table`` explains each."""

    label: str | None = None
    positive: str | int | None = None
    id: str | None = None
    drop: Sequence[str] | None = ()
    keep: Sequence[str] | None = ()
    size: str | None = None
    group: str | None = None
    time: str | None = None
    date_format: str | None = None
    decimal: str | None = None
    labelled: bool = True

    def verbatim(self, name: str) -> bool:
        """Whether the column must stay as written, because it names rows."""
        chosen = as_list(self.id) + as_list(self.group)
        return names.is_identity(name) or bool(
            chosen and find_columns(chosen, [name], required=False)
        )


@dataclass(frozen=True)
class Part:
    """One table's rows, and the values that say which rows of any table go together."""

    dataset: Dataset
    group_keys: pl.Series | None = None
    releases: pl.Series | None = None


def for_training(table: Table, choices: Choices) -> Part:
    """The table with every column that is fair to learn from as a feature."""
    everything = table.frame
    dropped = find_columns(choices.drop, everything.columns, required=False)
    frame = everything.drop(dropped)
    label, labels, assumed = _labels(everything, frame, choices)
    frame = frame.drop(label or [], strict=False)
    id_columns = _id_columns(everything if choices.id else frame, choices)
    observed = _observation_column(everything if choices.time else frame, choices)
    known_at = _known_at_column(frame)
    if choices.group:
        group: str | None = find_column(choices.group, everything.columns)
    else:
        group = next(filter(names.is_group, frame.columns), None)

    keep = find_columns(
        [*as_list(choices.keep), *as_list(choices.size)], frame.columns, required=False
    )
    taken = {*id_columns, observed, known_at, group}
    candidates = frame.drop(name for name in frame.columns if name in taken and name not in keep)
    features, notes = _features(table, candidates, label, labels, keep, choices.decimal)
    dataset = Dataset(
        features,
        labels,
        row_ids(everything, id_columns),
        label_column=label,
        id_column=",".join(id_columns) or None,
        projects=_projects(frame),
        observed_at=_times(everything, observed, choices),
        label_known_at=_times(everything, known_at, choices),
        notes=(*table.notes, *assumed, *notes),
    )
    dataset = _sized(without_leaks(without_early_labels(dataset), keep), choices.size)
    part = Part(dataset, releases=find_releases(frame))
    if group:
        return replace(part, group_keys=as_text(everything[group]))
    # Rows that share one result, such as the methods of a file, would give each other away.
    results = table.result_ids
    if results is not None and results.drop_nulls().is_duplicated().any():
        return replace(part, group_keys=results.fill_null(as_text(dataset.ids)))
    return part


def for_scoring(
    table: Table,
    columns: list[str],
    text: Mapping[str, Sequence[str]],
    choices: Choices,
    trained_size: str | None,
    trained_label: str | None,
) -> Part:
    """The table with just a model's columns as features, under the model's names for them."""
    frame = table.frame
    matches = match_columns(columns, frame.columns)
    if missing := [name for name in columns if name not in matches]:
        raise InputError(f"It lacks columns that the model needs: {listed(missing, 20)}.")
    numeric = [matches[name] for name in columns if name not in text]
    typed = _finite(with_numbers(table, numeric, choices.decimal))
    for column in map(typed.get_column, numeric):
        if column.dtype != pl.Float64:
            raise _not_numbers(column, "Correct or empty the cell.")
    features = pl.DataFrame(
        (
            respelled(as_text(frame[matches[name]]), text[name])
            if name in text
            else typed[matches[name]]
        ).alias(name)
        for name in columns
    )
    others = frame.drop(
        {*matches.values(), *find_columns(choices.drop, frame.columns, required=False)}
    )
    label, labels = None, np.full(frame.height, UNKNOWN, dtype=np.int64)
    assumed: list[str] = []
    if choices.labelled:
        label, labels, assumed = _labels(frame, others, choices)
    elif known := match_columns(as_list(trained_label), others.columns):
        # Scoring needs no label, so one that cannot be read is no fault.
        with suppress(InputError):
            (name,) = known.values()
            labels, label = read_labels(frame[name], choices.positive), name
    unused = others.drop(label or [], strict=False)
    id_columns = _id_columns(frame if choices.id else unused, choices)
    dataset = Dataset(
        features,
        labels,
        row_ids(frame, id_columns),
        label_column=label,
        id_column=",".join(id_columns) or None,
        notes=(*table.notes, *assumed),
    )
    if choices.labelled and (known_at := _known_at_column(unused)):
        observed = _observation_column(frame if choices.time else unused, choices)
        dated = replace(
            dataset,
            projects=_projects(unused),
            observed_at=_times(frame, observed, choices),
            label_known_at=_times(frame, known_at, choices),
        )
        dataset = without_early_labels(dated)
    dataset = _sized(
        dataset, choices.size if match_columns(as_list(choices.size), columns) else None
    )
    if not choices.size and trained_size in columns and trained_size != dataset.size_column:
        dataset = _sized(dataset, trained_size)
    return Part(dataset)


def _labels(
    frame: pl.DataFrame, unused: pl.DataFrame, choices: Choices
) -> tuple[str | None, Ints, list[str]]:
    """The label that the user chose, or else the one found among the unused columns, with notes."""
    if choices.label:
        label: str | None = find_column(choices.label, frame.columns)
    else:
        required = choices.labelled or choices.positive is not None
        label = find_label(unused, choices.positive, required=required)
    if label:
        labels = read_labels(frame[label], choices.positive)
        return label, labels, assumptions(frame[label], labels, choices.positive)
    if choices.labelled:
        raise no_label(frame)
    notes = [
        f"Took no results from {name!r}, which holds other words beside its verdicts. "
        "If they are results, say which value means defective with --positive."
        for name in verdict_columns(unused)
    ]
    return None, np.full(frame.height, UNKNOWN, dtype=np.int64), notes


def _id_columns(frame: pl.DataFrame, choices: Choices) -> list[str]:
    return find_columns(choices.id, frame.columns) if choices.id else find_id(frame)


def _observation_column(frame: pl.DataFrame, choices: Choices) -> str | None:
    if choices.time:
        return find_column(choices.time, frame.columns)
    dated = [c.name for c in frame if names.is_observation_time(c.name) and c.count()]
    return min(dated, key=lambda name: (column_key(name) != "observedat", name), default=None)


def _known_at_column(frame: pl.DataFrame) -> str | None:
    return match_columns(["label_known_at"], frame.columns).get("label_known_at")


def _projects(frame: pl.DataFrame) -> pl.Series | None:
    project = next((c for c in frame if names.is_project(c.name) and c.n_unique() > 1), None)
    return None if project is None else as_text(project).fill_null("").alias("project")


def _times(frame: pl.DataFrame, name: str | None, choices: Choices) -> Times | None:
    if name is None:
        return None
    return parse_times(frame[name], choices.date_format).to_numpy().astype("datetime64[s]")


def _features(
    table: Table,
    frame: pl.DataFrame,
    label: str | None,
    labels: Ints,
    keep: list[str],
    decimal: str | None,
) -> tuple[pl.DataFrame, list[str]]:
    """The candidates that are features, and a note for each kind that is not."""
    notes = []

    def leave_out(columns: list[str], reason: str) -> None:
        nonlocal frame
        if unwanted := [name for name in columns if name not in keep]:
            notes.append(f"Left out {listed(unwanted, 20)}: {reason}.")
            frame = frame.drop(unwanted)

    leave_out(
        [name for name in frame.columns if named_like_outcome(name, label)],
        "named like the label or what followed it (--keep overrides)",
    )
    dated = [
        column.name
        for column in frame
        if names.is_time(column.name)
        or (not names.is_identity(column.name) and holds_dates(column))
    ]
    leave_out(dated, "dates")
    measured = [name for name in frame.columns if name in keep or not names.is_identity(name)]
    frame = with_numbers(table, measured, decimal).select(pl.selectors.by_name(frame.columns))
    leave_out(identity_columns(frame), "ids, positions or versions, not measurements")
    frame = _finite(frame)
    leave_out([column.name for column in frame if not column.count()], "empty")
    leave_out(filled_in_by_testing(frame, labels), "only tested rows have it (--keep overrides)")
    texts = [column for column in frame if column.dtype == pl.String and column.name not in keep]
    for column in texts:
        if has_units(column):
            raise _not_numbers(
                column,
                "Move the unit to the header, or pass --drop, or --keep to use it as categories.",
            )
        if mostly_numbers(column):
            raise _not_numbers(column, "Correct or empty the cell, or pass --drop.")
    leave_out([c.name for c in texts if not is_categorical(c)], "text with one value or with many")
    return frame.with_columns(respelled(c) for c in frame if c.dtype == pl.String), notes


def _not_numbers(column: pl.Series, advice: str) -> InputError:
    cell = first_stray(as_text(column))
    return InputError(f"Column {column.name!r} should hold numbers, but holds {cell}. {advice}")


def _finite(features: pl.DataFrame) -> pl.DataFrame:
    """The features with null for infinite values and NaN, and any kept dates in seconds."""
    features = features.with_columns(pl.selectors.temporal().dt.epoch("s").cast(pl.Float64))
    return features.with_columns(
        column.set(~column.is_finite(), None)
        for column in features
        if column.dtype == pl.Float64 and not np.isfinite(float(column.sum()))
    )


def _sized(dataset: Dataset, asked: str | None) -> Dataset:
    if asked is None:
        size, effort = find_size(dataset.features)
        return replace(dataset, size_column=size, effort=effort)
    column = dataset.features[find_column(asked, dataset.feature_names)]
    if column.dtype != pl.Float64:
        raise _not_numbers(column, "Choose another --size.")
    return replace(dataset, size_column=column.name, effort=lines_to_read(column))
