"""Several tables as one, on the features that they all have."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError, listed
from faultcast.core.schema import column_key, match_columns
from faultcast.datasets.tables.categories import respelled
from faultcast.datasets.tables.identity import group_numbers, without_label_suffix
from faultcast.datasets.tables.roles import Part


def fuse(parts: list[Part]) -> Dataset:
    """The parts' rows in order, with ``projects`` saying where each came from."""
    datasets = [part.dataset for part in parts]
    fused = _by_release(parts[0]) if len(parts) == 1 else _stacked(datasets)
    if any(part.group_keys is not None for part in parts):
        keys = [_or_nulls(part.group_keys, len(part.dataset)) for part in parts]
        return replace(fused, groups=group_numbers(pl.concat(keys), chosen=True))
    if fused.id_column is None:
        return fused
    if (stems := without_label_suffix(fused.ids, fused.labels)) is not None:
        note = f"{fused.id_column} ends in the label. Rows alike in the rest of it share a fold."
        return replace(fused, groups=group_numbers(stems, chosen=True), notes=(*fused.notes, note))
    return replace(fused, groups=group_numbers(fused.ids, chosen=False))


def _by_release(part: Part) -> Dataset:
    """A table that holds several releases, named as if each were a table: ``ant-1.7``."""
    if part.releases is None:
        return part.dataset
    projects = part.dataset.projects
    names = part.releases if projects is None else projects + "-" + part.releases
    return replace(part.dataset, projects=names.alias("project"))


def _stacked(datasets: list[Dataset]) -> Dataset:
    first = datasets[0]
    features, notes = _common_features(datasets)
    if any(dataset.id_column for dataset in datasets):
        ids = pl.concat([dataset.ids.cast(pl.String) for dataset in datasets])
    else:
        ids = pl.int_range(1, features.height + 1, eager=True).alias("id")
    observed_at = _concatenated([dataset.observed_at for dataset in datasets])
    if observed_at is None and any(dataset.observed_at is not None for dataset in datasets):
        notes.append("Dates are not used, because only some of the tables have them.")
    return Dataset(
        features,
        np.concatenate([dataset.labels for dataset in datasets]),
        ids,
        name=listed((dataset.name for dataset in datasets), 5),
        label_column=first.label_column,
        id_column=next(filter(None, (dataset.id_column for dataset in datasets)), None),
        size_column=first.size_column if first.size_column in features.columns else None,
        effort=_concatenated([dataset.effort for dataset in datasets]),
        projects=pl.concat(
            _or_nulls(dataset.projects, len(dataset)).fill_null(dataset.name).alias("project")
            for dataset in datasets
        ),
        observed_at=observed_at,
        label_known_at=_concatenated([dataset.label_known_at for dataset in datasets]),
        notes=(*_merged_notes(datasets), *notes),
    )


def _common_features(datasets: list[Dataset]) -> tuple[pl.DataFrame, list[str]]:
    frames = [dataset.features for dataset in datasets]
    matches = [match_columns(frames[0].columns, frame.columns) for frame in frames]
    common = frames[0].schema
    for dataset, match in zip(datasets, matches, strict=True):
        schema = dataset.features.schema
        common = pl.Schema(
            {n: dtype for n, dtype in common.items() if schema.get(match.get(n, "")) == dtype}
        )
        if not common:
            raise InputError(f"{dataset.name} has no feature in common with the other tables.")
    shared = set(map(column_key, common))
    others = {column_key(name): name for frame in frames for name in frame.columns}
    lost = [name for key, name in others.items() if key not in shared]
    features = pl.concat(
        pl.DataFrame([frame[match[name]].alias(name) for name in common])
        for frame, match in zip(frames, matches, strict=True)
    )
    features = features.with_columns(respelled(c) for c in features if c.dtype == pl.String)
    return features, [f"Left out {listed(lost, 20)}: not in every table."] * bool(lost)


def _merged_notes(datasets: list[Dataset]) -> list[str]:
    """Each note once, with the tables it is about unless that is all of them."""
    counts = Counter(note for dataset in datasets for note in set(dataset.notes))
    return [
        note
        if counts[note] == len(datasets)
        else f"{listed((d.name for d in datasets if note in d.notes), 3)}: {note}"
        for note in dict.fromkeys(note for dataset in datasets for note in dataset.notes)
    ]


def _concatenated(arrays: list[NDArray[Any] | None]) -> NDArray[Any] | None:
    present = [array for array in arrays if array is not None]
    return np.concatenate(present) if len(present) == len(arrays) else None


def _or_nulls(text: pl.Series | None, rows: int) -> pl.Series:
    return pl.repeat(None, rows, dtype=pl.String, eager=True) if text is None else text
