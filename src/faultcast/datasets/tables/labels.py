"""Finding the label, and reading it the right way round."""

import re
from collections.abc import Collection
from unicodedata import normalize

import numpy as np
import polars as pl

from faultcast.core.arrays import Ints
from faultcast.core.dataset import CLEAN, DEFECTIVE, UNKNOWN
from faultcast.core.errors import InputError, listed
from faultcast.datasets.tables.names import words
from faultcast.datasets.tables.numbers import NO, YES
from faultcast.datasets.tables.table import as_text, first_cell
from faultcast.datasets.tables.verdicts import (
    is_any_label_name,
    is_label_name,
    is_result_name,
    meanings_of_yes,
    says_unknown,
    stated_label,
)

_COUNT_IN_WORDS = re.compile(r"\D*(\d+)\D*")
_MOST_SPELLINGS = 1000
_MOST_OTHER_WORDS = 3


def find_label(
    frame: pl.DataFrame, positive: str | int | None = None, *, required: bool = True
) -> str | None:
    """The column that says which rows are defective; None if none seems to.

    Columns that could each be it and agree are one answer. If they disagree, it is an error.
    Unless one is ``required``, a column that only partly holds verdicts is not taken.
    """

    def readable(name: str) -> bool:
        try:
            return bool((read_labels(frame[name], positive) != UNKNOWN).any())
        except InputError:
            return False

    def two_valued(name: str) -> bool:
        return _spellings(frame[name]).n_unique() <= 3

    named = [name for name in frame.columns if is_label_name(name)]
    generic = [
        name
        for name in frame.columns
        if is_any_label_name(name) and two_valued(name) and readable(name)
    ]
    usable = [name for name in named if readable(name)] if len(named) > 1 or generic else named
    # A count of bugs beside a label column may come from a static analyser.
    if usable and generic and not any(map(two_valued, usable)):
        usable += generic
    candidates = usable or generic or named
    if not candidates:
        spoken = verdict_columns(frame)
        candidates = list(filter(readable, spoken)) or (spoken if required else [])
    if len(candidates) > 1 and not _agree([read_labels(frame[c], positive) for c in candidates]):
        raise InputError(f"The label could be {listed(candidates)}. Choose one with --label.")
    if len(candidates) == 1:
        return candidates[0]
    return min(candidates, key=lambda name: (not two_valued(name), len(name), name), default=None)


def verdict_columns(frame: pl.DataFrame) -> list[str]:
    """The columns that hold words such as passed and failed, and few others."""
    return [column.name for column in frame if _speaks_for_itself(column)]


def no_label(frame: pl.DataFrame) -> InputError:
    """The error for a table in which no label was found, with the columns that could be one."""
    if frame.width == 1:
        return InputError("It has one column. Put commas, semicolons, tabs or | between cells.")
    last_first = frame.columns[::-1]
    likely = [
        n for n in last_first if "bug" in n.lower() or meanings_of_yes(n) or is_result_name(n)
    ]
    likely += [n for n in last_first if n not in likely and _spellings(frame[n]).n_unique() == 2]
    hint = f"Perhaps {listed(likely)}" if likely else f"It has {listed(frame.columns)}"
    return InputError(
        "No column is named like a defect label (bug, defects, defective, ...). "
        f"Name one with --label, or add test results with --join. {hint}."
    )


def read_labels(column: pl.Series, positive: str | int | None = None) -> Ints:
    """1 for defective, 0 for clean and -1 where the cell is empty or says unknown."""
    if column.dtype.is_temporal():
        raise InputError(f"The label {column.name!r} holds dates.")
    values = column.drop_nulls().unique(maintain_order=True)
    # A word such as "blocked" is unknown only until the user says what it means.
    named = (
        set()
        if positive is None
        else {word.strip() for word in str(positive).casefold().split(",")}
    )
    meanings = [_meaning(text, named) for text in as_text(values)]
    if positive is None:
        labels = _by_convention(column, values, meanings)
    else:
        labels = _by_choice(column.name, meanings, str(positive), named)
    if values.is_empty():
        return np.full(len(column), UNKNOWN, dtype=np.int64)
    coded = column.replace_strict(values, labels, default=UNKNOWN, return_dtype=pl.Int64)
    return coded.to_numpy(writable=True)


def assumptions(column: pl.Series, labels: Ints, positive: str | int | None) -> list[str]:
    """A note where the labels rest on a reading that the user may not expect."""
    name = column.name

    def said(label: int) -> list[str]:
        values = as_text(column.filter(pl.Series(labels == label)).drop_nulls().unique().sort())
        return list({_meaning(text): text for text in values.head(_MOST_SPELLINGS)}.values())

    if positive is not None:
        notes = []
        if unclear := [text for text in said(UNKNOWN) if isinstance(_meaning(text), str)]:
            notes.append(f"Took {listed(unclear)} in {name!r} as untested.")
        clean = said(CLEAN)
        if len(clean) > 1 and not all(map(_says_clean, clean)):
            notes.append(
                f"Took {listed(clean)} in {name!r} as clean. Empty the cells of untested rows."
            )
        return notes
    if is_label_name(name) or is_any_label_name(name) or meanings_of_yes(name) == {DEFECTIVE}:
        return []
    if unstated := [text for text in said(DEFECTIVE) if stated_label(text) is None]:
        return [f"Took {listed(unstated, 3)} in {name!r} as defective (--positive overrides)."]
    return []


def _meaning(text: str, named: Collection[str] = ()) -> float | str | None:
    """A number for counts and for yes and no, None for unknown, and otherwise the words."""
    # scipy's ARFF reader leaves b'Y' in the tables that people save from it.
    text = re.sub(r"^b?'(.*)'$", r"\1", normalize("NFKC", text).strip()).casefold()
    if says_unknown(text) and text not in named:
        return None
    if text in YES or text in NO or text == "none":
        return float(text in YES)
    # "0 bugs" is a count, although its word alone would mean defective.
    if (counted := _COUNT_IN_WORDS.fullmatch(text)) and stated_label(text) == DEFECTIVE:
        return float(counted[1])
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text


def _by_convention(
    column: pl.Series, values: pl.Series, meanings: list[float | str | None]
) -> list[int]:
    name = column.name
    numbers = {meaning for meaning in meanings if isinstance(meaning, float)}
    yes = meanings_of_yes(name)
    if numbers in ({-1, 1}, {1, 2}) or (len(yes) > 1 and numbers and numbers <= {0, 1}):
        raise InputError(
            f"The label {name!r} holds {listed(as_text(values))}. "
            "Say which means defective with --positive."
        )
    opposite = yes == {CLEAN}
    if opposite and not numbers <= {UNKNOWN, 0, 1}:
        raise InputError(
            f"{name!r} counts what went well, which does not say whether anything failed. "
            "Name a column of failures with --label."
        )
    labels = []
    for value, meaning in zip(values, meanings, strict=True):
        if meaning is None or meaning == UNKNOWN:
            labels.append(UNKNOWN)
        elif isinstance(meaning, float) and meaning >= 0:
            labels.append(int((meaning > 0) != opposite))
        elif isinstance(meaning, str) and (stated := stated_label(meaning)) is not None:
            labels.append(stated)
        else:
            raise InputError(
                f"The label {name!r} holds {first_cell(column, column == value)}, which is not "
                f"a count, yes or no. Its values are {listed(as_text(values))}. Empty the cells "
                "that are unknown, or say which values mean defective with --positive."
            )
    return labels


def _by_choice(
    name: str, meanings: list[float | str | None], positive: str, named: set[str]
) -> list[int]:
    whole = _meaning(positive, named)
    chosen = {whole} if whole in meanings else {_meaning(word, named) for word in named}
    present = dict.fromkeys(meaning for meaning in meanings if meaning is not None)
    if 0 in present and UNKNOWN not in chosen:
        present.pop(UNKNOWN, None)
    if len(present) > 1 and chosen.isdisjoint(present):
        values = listed(f"{value:g}" if isinstance(value, float) else value for value in present)
        raise InputError(f"The label {name!r} never holds {positive!r}. It holds {values}.")
    if chosen == {1} and 0 in present and any(isinstance(v, float) and v > 1 for v in present):
        raise InputError(
            f"The label {name!r} is a count, and --positive {positive} would call higher counts "
            "clean. Without --positive, any count above 0 is defective."
        )
    if any(map(_says_clean, present.keys() - chosen)):
        # Beside "passed", a word such as "waiting" is no second way of saying so.
        present = {m: None for m in present if m in chosen or m == 0 or _says_clean(m)}
    return [int(meaning in chosen) if meaning in present else UNKNOWN for meaning in meanings]


def _says_clean(meaning: float | str) -> bool:
    return isinstance(meaning, str) and stated_label(meaning) == CLEAN


def _spellings(column: pl.Series) -> pl.Series:
    """The distinct things that a column says, however they are spelled."""
    values = as_text(column.drop_nulls().unique().head(_MOST_SPELLINGS))
    return pl.Series([str(m) for m in map(_meaning, values) if m is not None], dtype=pl.String)


def _speaks_for_itself(column: pl.Series) -> bool:
    if column.dtype != pl.String or not {"last", "previous", "prior"}.isdisjoint(
        words(column.name)
    ):
        return False
    stated = list(map(stated_label, _spellings(column)))
    # Among verdicts, a few other words are for the user to explain, not a reason to pass on.
    likely = DEFECTIVE in stated and (CLEAN in stated or is_result_name(column.name))
    return bool(stated) and stated.count(None) <= likely * _MOST_OTHER_WORDS


def _agree(labels: list[Ints]) -> bool:
    table = np.stack(labels)
    return not ((table == DEFECTIVE).any(axis=0) & (table == CLEAN).any(axis=0)).any()
