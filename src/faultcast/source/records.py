"""What measuring a file gives. docs/metrics.md defines every column."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from faultcast.core.arrays import Floats, Ints

Level = Literal["file", "class", "function"]
LEVELS: tuple[Level, ...] = ("file", "class", "function")

_COMMON = (
    *("line", "start_line", "end_line"),
    *("lines", "code_lines", "comment_lines", "mixed_lines", "blank_lines"),
    *("cyclomatic", "cognitive", "nesting", "branches", "loops", "logical_operators"),
    *("exits", "calls", "operators", "operands", "unique_operators", "unique_operands"),
)
# The columns of ``Units.counts``.
COUNTS: dict[Level, tuple[str, ...]] = {
    "file": (*_COMMON, "functions", "classes", "max_cyclomatic", "max_cognitive", "parse_errors"),
    "class": (*_COMMON, "wmc", "nom", "rfc", "cbo", "lcom", "fields"),
    "function": (*_COMMON, "essential_complexity", "design_complexity", "parameters"),
}

_DECISIONS_PER_SECOND = 18
_VOLUME_PER_BUG = 3000
_DIGITS = 4


@dataclass(frozen=True)
class Units:
    """Functions, classes or files: one row of ``counts`` each, outer ones before those inside.

    An owner names what encloses the unit, as in ``Parser.parse``; it is empty at the top.
    """

    level: Level
    names: list[str]
    owners: list[str]
    counts: Ints

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, column: str) -> Ints:
        return self.counts[:, COUNTS[self.level].index(column)]

    @classmethod
    def joined(cls, level: Level, parts: list[Units]) -> Units:
        """The units of many files as one, so that their columns are computed at once."""
        return cls(
            level,
            [name for part in parts for name in part.names],
            [owner for part in parts for owner in part.owners],
            np.concatenate([_counts(level, []), *(part.counts for part in parts)]),
        )

    def columns(self) -> dict[str, Ints | Floats]:
        """The counts, and the measures that follow from them (Halstead, 1977)."""
        length = self["operators"] + self["operands"]
        vocabulary = self["unique_operators"] + self["unique_operands"]
        volume = length * np.log2(vocabulary.clip(1))
        reuse = self["operands"] / self["unique_operands"].clip(1)
        difficulty = self["unique_operators"] / 2 * reuse
        written = self["code_lines"] + self["comment_lines"]
        ratios = {
            "comment_share": (self["comment_lines"] + self["mixed_lines"]) / written.clip(1),
            "halstead_volume": volume,
            "halstead_difficulty": difficulty,
            "halstead_effort": difficulty * volume,
            "halstead_time": difficulty * volume / _DECISIONS_PER_SECOND,
            "halstead_bugs": volume / _VOLUME_PER_BUG,
        }
        return {
            **dict(zip(COUNTS[self.level], self.counts.T, strict=True)),
            "halstead_length": length,
            "halstead_vocabulary": vocabulary,
            **{name: values.round(_DIGITS) for name, values in ratios.items()},
        }

    def rows(self) -> list[dict[str, Any]]:
        columns = {"name": self.names, "owner": self.owners}
        columns |= {name: values.tolist() for name, values in self.columns().items()}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


@dataclass(frozen=True)
class FileMetrics:
    """Everything measured in one file. It depends on the content and the path's ending only.

    Attributes
    ----------
    file
        One row, without a name.
    bases
        For each class, the names of its supertypes.
    kinds
        For each class, ``class``, ``interface``, or ``part`` if it is declared elsewhere.
    """

    language: str
    file: Units
    classes: Units = field(repr=False)
    functions: Units = field(repr=False)
    bases: list[list[str]] = field(repr=False)
    kinds: list[str] = field(repr=False)

    def units(self, level: Level) -> Units:
        return {"file": self.file, "class": self.classes, "function": self.functions}[level]

    def to_bytes(self) -> bytes:
        units = [(u.names, u.owners, u.counts.ravel().tolist()) for u in map(self.units, LEVELS)]
        fields = [self.language, units, self.bases, self.kinds]
        return json.dumps(fields, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, stored: bytes) -> FileMetrics:
        language, units, bases, kinds = json.loads(stored)
        file, classes, functions = (
            Units(level, names, owners, _counts(level, counts))
            for level, (names, owners, counts) in zip(LEVELS, units, strict=True)
        )
        return cls(language, file, classes, functions, bases, kinds)


def _counts(level: Level, values: list[int]) -> Ints:
    return np.array(values, dtype=np.int64).reshape(-1, len(COUNTS[level]))
