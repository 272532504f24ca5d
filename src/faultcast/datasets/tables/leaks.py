"""Columns that give the label away, and would make any model look perfect."""

import re
from dataclasses import replace
from math import lgamma, log

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats, Ints
from faultcast.core.dataset import CLEAN, DEFECTIVE, UNKNOWN, Dataset
from faultcast.core.errors import listed
from faultcast.datasets.tables.names import is_metric, letters, words

_OUTCOME = re.compile("(?<!de)bug|defe[ck]t|(?<!de)fault|fehler")
_FUTURE = frozenset(["later", "future", "subsequent", "following", "upcoming"])
_AFTER = frozenset(["post", "after", "next"])
_REPAIR = frozenset(["fixed", "repaired", "reworked", "rework", "corrected"])
_EVENTS = re.compile("fix|issue|fail|crash|incident|problem|release")
_PAST = re.compile(
    r"\b(until|prior|previous|previously|prev|past|before|pre|prerelease|earlier|history|historic"
    r"|historical|hist|last|recent|old|since|far|decayed|to date|vorjahr|vorher(ige?[nrs]?)?"
    r"|letzte[nmrs]?|bisher(ige)?|frühere|précédente?s?|antérieure?s?|anterior(es)?|previos)\b"
)
# Halstead's delivered bugs and a linter's findings are worked out from the code alone.
_FROM_CODE = re.compile("halstead|delivered|estimate|findbugs|spotbugs|sonar|lint|warning|rules")
_VERDICT = re.compile(
    "(class)?label|target|post|outcome|verdict|(test|qa)(result|status)|predict.*"
    "|(tests?)?passed(tests)?|(test|prüf)(ergebnis|resultat)|résultat(du|de)test"
)

_SAMPLE = 2000
# No measure of code gets as few rows wrong in each class as a slightly spoilt copy does.
_SPOILT = 0.03
_CHANCE = log(1e-3)
_RARE_CHANCE = log(1e-9)


def named_like_outcome(name: str, label: str | None) -> bool:
    """Whether the name speaks of defects or fixes that were not known when the row was measured."""
    parts = words(name)
    text, key = " ".join(parts), letters(name)
    if not _FUTURE.isdisjoint(parts):
        return True
    if not _AFTER.isdisjoint(parts) and (_EVENTS.search(key) or _OUTCOME.search(key)):
        return True
    if _PAST.search(text) or _FROM_CODE.search(key):
        return False
    if _VERDICT.fullmatch(key):
        return True
    if "fix" in key:
        # A count of bug fixes, or a commit's being one, describes the past.
        return "induc" in key
    repeats_label = label is not None and len(letters(label)) > 4 and letters(label) in key
    return repeats_label or any(map(_OUTCOME.search, parts))


def without_leaks(dataset: Dataset, keep: list[str]) -> Dataset:
    """The dataset without the features whose values restate its labels."""
    clean, defective = (np.flatnonzero(dataset.labels == label) for label in (CLEAN, DEFECTIVE))
    if not len(clean) or not len(defective):
        return dataset
    leaks = [
        column.name
        for column in dataset.features
        if column.name not in keep and _restates(column, clean, defective)
    ]
    if not leaks:
        return dataset
    return replace(
        dataset,
        features=dataset.features.drop(leaks),
        size_column=None if dataset.size_column in leaks else dataset.size_column,
        notes=(
            *dataset.notes,
            f"Left out {listed(leaks, 20)}: the values give the label away (--keep overrides).",
        ),
    )


def filled_in_by_testing(features: pl.DataFrame, labels: Ints) -> list[str]:
    """Columns that only tested rows have, such as a test's duration: no use for the others."""
    untested = np.flatnonzero(labels == UNKNOWN)
    tested = len(labels) - len(untested)
    return [
        column.name
        for column in features
        if 0 < len(untested) <= column.null_count()
        and not is_metric(column.name)
        and not column.gather(untested).count()
        and _chance_of_only(column.count(), tested, len(labels)) < _RARE_CHANCE
    ]


def without_early_labels(dataset: Dataset) -> Dataset:
    """The dataset with no labels in a last period in which only defects can be known yet.

    A bug is known once it is found, but a row is clean only after a wait. Learning from such a
    period would teach that whatever is recent is defective.
    """
    labels, observed = dataset.labels, dataset.observed_at
    if observed is None or dataset.label_known_at is None or not (labels == CLEAN).any():
        return dataset
    rows = pl.DataFrame({"label": labels, "time": observed.astype("datetime64[ms]")})
    rows = rows.with_columns(project=0 if dataset.projects is None else dataset.projects)
    label, time = pl.col("label"), pl.col("time")
    after_last_clean = (time > time.filter(label == CLEAN).max()).fill_null(True)
    waiting = after_last_clean & (after_last_clean & (label == UNKNOWN)).any()
    chosen = (waiting & time.is_not_null() & (label == DEFECTIVE)).over("project")
    early = rows.select(chosen).to_series().to_numpy()
    if not early.any():
        return dataset
    note = (
        f"Took {early.sum():,} defective rows as unknown: they are from a last period in which "
        "no row is known to be clean yet."
    )
    return replace(dataset, labels=np.where(early, UNKNOWN, labels), notes=(*dataset.notes, note))


def _restates(column: pl.Series, clean: Ints, defective: Ints) -> bool:
    # Missing is a value too: a fix date is there just for the defective rows.
    text = column.dtype == pl.String
    codes = column.rank("dense").cast(pl.Float64) if text else column
    values = (codes.fill_null(-np.inf) if codes.has_nulls() else codes).to_numpy()
    some_clean, some_defective = (
        np.sort(values[rows[:: len(rows) // _SAMPLE + 1]]) for rows in (clean, defective)
    )
    size = len(clean) + len(defective)
    parts = words(column.name)
    # "Lines fixed" has a metric's word, and may still count the repair of the defect.
    metric = is_metric(column.name) and _REPAIR.isdisjoint(parts)
    fair_name = metric or _PAST.search(" ".join(parts))
    by_chance = _log_choose(size, len(clean))
    if -by_chance < _CHANCE and (
        _marks(some_clean, some_defective) or (not fair_name and _marks(some_defective, some_clean))
    ):
        return True
    # A remark or a cost that was only ever filled in for defective rows.
    if column.null_count() >= len(clean) and not column.gather(clean).count():
        filled = column.gather(defective).count()
        return _chance_of_only(filled, len(defective), size) < _CHANCE
    if fair_name:
        return False
    if -by_chance < _RARE_CHANCE and (_sorts if text else _separates)(some_clean, some_defective):
        return True
    # A part of the label, such as the severe bugs alone, is never set on a clean row.
    blank = some_clean[0]
    if blank != some_clean[-1] or (values[clean] != blank).any():
        return False
    marked = int(np.count_nonzero(values[defective] != blank))
    return _chance_of_only(marked, len(defective), size) < _RARE_CHANCE


def _chance_of_only(marked: int, of_kind: int, rows: int) -> float:
    """The log of the chance that so many rows drawn at random are all of one kind."""
    return _log_choose(of_kind, marked) - _log_choose(rows, marked)


def _marks(one: Floats, other: Floats) -> bool:
    """Whether one class has a single value that the other lacks. Both are sorted."""
    usual = one[len(one) // 2]
    unusual, alike = np.count_nonzero(one != usual), np.count_nonzero(other == usual)
    return bool(unusual <= _SPOILT * len(one) and alike <= _SPOILT * len(other))


def _separates(one: Floats, other: Floats) -> bool:
    """Whether a threshold parts the classes. Both are sorted."""
    i, j = (int(len(values) * _SPOILT / 3) for values in (one, other))
    return bool(one[-1 - i] < other[j] or other[-1 - j] < one[i])


def _sorts(one: Floats, other: Floats) -> bool:
    """Whether each of a few categories belongs to one class."""
    ones, others = (
        np.bincount(np.maximum(codes, 0).astype(int), minlength=int(max(one[-1], other[-1], 0)) + 1)
        / len(codes)
        for codes in (one, other)
    )
    few = 5 * len(ones) <= len(one) + len(other)
    return few and bool(np.minimum(ones, others).sum() <= _SPOILT)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
