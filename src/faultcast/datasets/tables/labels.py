"""Finding the label, and reading it the right way round."""

import re

import numpy as np
import polars as pl

from faultcast.core.arrays import Ints
from faultcast.core.dataset import CLEAN, DEFECTIVE, UNKNOWN
from faultcast.core.errors import InputError, listed
from faultcast.datasets.tables.names import letters, words
from faultcast.datasets.tables.numbers import MISSING, NO, YES
from faultcast.datasets.tables.table import as_text, first_cell

_DEFECT = (
    "(bugs?|buggy|bugged|defects?|defective|defected|faults?|faulty|problems?|failures?|failed"
    "|vulnerable|errorprone|fehler|fehlerhaft|defekte?|défauts?|défectueux|defectos?|defectuoso)"
)
_LABEL_NAME = re.compile(
    "(is|has|had|was|contains?|real|actual|true|n|#|no|nr|num|number|of|total|anzahl|post|release"
    f"|later|future|test|not|non|induces|introduces)*{_DEFECT}"
    "(count|cnt|num|number|flag|label|class|status|prone|proneness|found|present|inducing"
    "|introducing|free|yn|yesno)*|(is|tests?)?(clean|passed)|post"
)
_OPPOSITE_NAME = re.compile(
    f"(is|has|was|tests?|qa)?((not|non|without){_DEFECT}|{_DEFECT}free|clean|pass|passed|ok"
    "|correct|good|success|successful)"
)
_ANY_LABEL_NAME = re.compile("(class)?label|class|target|y")
_DEFECTIVE_VALUE = re.compile(f"{_DEFECT}(prone|found)?|fail|failing|broken|nok|notok")
_CLEAN_VALUE = re.compile(
    f"(no|not|non){_DEFECT}(prone|found)?|{_DEFECT}(free|frei)|clean|ok|pass|passed|passing"
)
_UNKNOWN_VALUES = (MISSING - {"none"}) | frozenset(
    ["", "?", "unknown", "untested", "not tested", "unlabelled", "unlabeled", "tbd", "pending"]
)
_MOST_SPELLINGS = 1000


def find_label(frame: pl.DataFrame, positive: str | int | None = None) -> str | None:
    """The column that says which rows are defective; None if none seems to.

    Columns that could each be it and agree are one answer. If they disagree, it is an error.
    """

    def readable(name: str) -> bool:
        try:
            return bool((read_labels(frame[name], positive) != UNKNOWN).any())
        except InputError:
            return False

    def two_valued(name: str) -> bool:
        return _spellings(frame[name]).n_unique() <= 3

    named = [name for name in frame.columns if _LABEL_NAME.fullmatch(letters(name))]
    generic = [
        name
        for name in frame.columns
        if _ANY_LABEL_NAME.fullmatch(letters(name)) and two_valued(name) and readable(name)
    ]
    usable = [name for name in named if readable(name)] if len(named) > 1 or generic else named
    # A count of bugs beside a label column may come from a static analyser.
    if usable and generic and not any(map(two_valued, usable)):
        usable += generic
    candidates = (
        usable
        or generic
        or named
        or [column.name for column in frame if _speaks_for_itself(column)]
    )
    if len(candidates) > 1 and not _agree([read_labels(frame[c], positive) for c in candidates]):
        raise InputError(f"The label could be {listed(candidates)}. Choose one with --label.")
    if len(candidates) == 1:
        return candidates[0]
    return min(candidates, key=lambda name: (not two_valued(name), len(name), name), default=None)


def no_label(frame: pl.DataFrame) -> InputError:
    """The error for a table in which no label was found, with the columns that could be one."""
    if frame.width == 1:
        return InputError("It has one column. Put commas, semicolons, tabs or | between cells.")
    likely = [c.name for c in frame if "bug" in c.name.lower() or c.drop_nulls().n_unique() == 2]
    hint = f"Perhaps {listed(likely[::-1])}" if likely else f"It has {listed(frame.columns)}"
    return InputError(
        "No column is named like a defect label (bug, defects, defective, ...). "
        f"Name one with --label, or add test results with --join. {hint}."
    )


def read_labels(column: pl.Series, positive: str | int | None = None) -> Ints:
    """1 for defective, 0 for clean and -1 where the cell is empty or says unknown."""
    if column.dtype.is_temporal():
        raise InputError(f"The label {column.name!r} holds dates.")
    values = column.drop_nulls().unique(maintain_order=True)
    meanings = [_meaning(text) for text in as_text(values)]
    if positive is None:
        labels = _by_convention(column, values, meanings)
    else:
        labels = _by_choice(column.name, meanings, str(positive))
    if values.is_empty():
        return np.full(len(column), UNKNOWN, dtype=np.int64)
    coded = column.replace_strict(values, labels, default=UNKNOWN, return_dtype=pl.Int64)
    return coded.to_numpy(writable=True)


def _meaning(text: str) -> float | str | None:
    """A number for counts and for yes and no, None for unknown, and otherwise the words."""
    # scipy's ARFF reader leaves b'Y' in the tables that people save from it.
    text = re.sub(r"^b?'(.*)'$", r"\1", text.strip()).casefold()
    if text in _UNKNOWN_VALUES:
        return None
    if text in YES or text in NO or text == "none":
        return float(text in YES)
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text


def _stated(meaning: float | str | None) -> int | None:
    """The label that a word such as ``buggy`` or ``passed`` states in any column."""
    if isinstance(meaning, str):
        if _CLEAN_VALUE.fullmatch(letters(meaning)):
            return CLEAN
        if _DEFECTIVE_VALUE.fullmatch(letters(meaning)):
            return DEFECTIVE
    return None


def _by_convention(
    column: pl.Series, values: pl.Series, meanings: list[float | str | None]
) -> list[int]:
    name = column.name
    numbers = {meaning for meaning in meanings if isinstance(meaning, float)}
    negated = words(name)[:1] == ("no",) and "of" not in words(name) and numbers <= {0, 1}
    if numbers in ({-1, 1}, {1, 2}) or (negated and numbers):
        raise InputError(
            f"The label {name!r} holds {listed(as_text(values))}. "
            "Say which means defective with --positive."
        )
    opposite = bool(_OPPOSITE_NAME.fullmatch(letters(name)))
    labels = []
    for value, meaning in zip(values, meanings, strict=True):
        if meaning is None or meaning == UNKNOWN:
            labels.append(UNKNOWN)
        elif isinstance(meaning, float) and meaning >= 0:
            labels.append(int((meaning > 0) != opposite))
        elif (stated := _stated(meaning)) is not None:
            labels.append(stated)
        else:
            raise InputError(
                f"The label {name!r} holds {first_cell(column, column == value)}, which is not "
                f"a count, yes or no. Its values are {listed(as_text(values))}. Empty the cells "
                "that are unknown, or say which values mean defective with --positive."
            )
    return labels


def _by_choice(name: str, meanings: list[float | str | None], positive: str) -> list[int]:
    whole = _meaning(positive)
    chosen = {whole} if whole in meanings else set(map(_meaning, positive.split(",")))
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
    return [int(meaning in chosen) if meaning in present else UNKNOWN for meaning in meanings]


def _spellings(column: pl.Series) -> pl.Series:
    """The distinct things that a column says, however they are spelled."""
    values = as_text(column.drop_nulls().unique().head(_MOST_SPELLINGS))
    return pl.Series([str(m) for m in map(_meaning, values) if m is not None], dtype=pl.String)


def _speaks_for_itself(column: pl.Series) -> bool:
    if column.dtype != pl.String or not {"last", "previous", "prior"}.isdisjoint(
        words(column.name)
    ):
        return False
    stated = set(map(_stated, _spellings(column)))
    return bool(stated) and None not in stated


def _agree(labels: list[Ints]) -> bool:
    table = np.stack(labels)
    return not ((table == DEFECTIVE).any(axis=0) & (table == CLEAN).any(axis=0)).any()
