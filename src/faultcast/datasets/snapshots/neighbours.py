"""What a file's neighbours say about it: those in its folder, and those with its name or words.

A small or new file has too little history of its own, so they lend it theirs. Each feature is
the neighbours' fixes or edits for their size, where 1 is the repository's average.
"""

import re
from collections.abc import Iterable

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.datasets.keys import numbered
from faultcast.datasets.snapshots.text import Texts

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Fixes grow more slowly than lines do.
_SIZE_EXPONENT = 0.7
# Each group is taken to hold this many average files besides its own.
_AVERAGE_FILES = 2.0
# Likewise, each file is taken to hold average words of this much rarity in all.
_AVERAGE_WORDS = 20.0


def neighbours(paths: list[str], texts: Texts, own: dict[str, Floats]) -> dict[str, Floats]:
    size, fixes, edits = _shared_out(own)
    folders, _, names = zip(*(path.rpartition("/") for path in paths), strict=True)
    stems, _, endings = zip(*(name.rpartition(".") for name in names), strict=True)

    each = np.arange(len(paths))
    folder, stem, ending = (_Groups(each, numbered(keys)) for keys in (folders, stems, endings))
    name, word = _by_words(stems), _Groups(texts.row, texts.word)
    return {
        "folder_fixes_last_year": folder.others(own["fixes_last_year"]),
        "folder_fixes": folder.rate(fixes, size),
        "folder_edits": folder.rate(edits, size),
        "folder_fix_share": folder.rate(fixes, _to_mean(own["edits_h48"])),
        "namesake_edits": stem.rate(edits, size),
        "namesake_fixes": name.rate(fixes, size),
        "language_edits": ending.rate(edits, size),
        "vocabulary_fixes": word.typical_rate(fixes, size),
        "vocabulary_edits": word.typical_rate(edits, size),
    }


def namesakes(names: list[str], own: dict[str, Floats]) -> dict[str, Floats]:
    """For functions: the same of those with their name, or with a word of it."""
    size, fixes, edits = _shared_out(own)
    name, word = _Groups(np.arange(len(names)), numbered(names)), _by_words(names)
    return {
        "namesake_fixes": name.rate(fixes, size),
        "namesake_edits": name.rate(edits, size),
        "namesake_word_fixes": word.rate(fixes, size),
        "namesake_word_edits": word.rate(edits, size),
    }


def _shared_out(own: dict[str, Floats]) -> tuple[Floats, Floats, Floats]:
    """Each row's size, fixes and edits, where 1 is average."""
    size = own["lines"] ** _SIZE_EXPONENT
    return _to_mean(size), _to_mean(own["fix_likeness_h48"]), _to_mean(own["edits_h4"])


def _by_words(names: Iterable[str]) -> _Groups:
    pairs = [(row, word.lower()) for row, name in enumerate(names) for word in _WORD.findall(name)]
    return _Groups(np.array([row for row, _ in pairs], np.int64), numbered(w for _, w in pairs))


class _Groups:
    """Pairs of a file's row and a group that it belongs to."""

    def __init__(self, rows: Ints, groups: Ints) -> None:
        self._rows = rows
        self._groups = groups

    def others(self, values: Floats) -> Floats:
        """For each pair, the values summed over the group's other files."""
        own = values[self._rows]
        return np.maximum(np.bincount(self._groups, own)[self._groups] - own, 0)

    def rate(self, amount: Floats, size: Floats) -> Floats:
        """The amount for the size, over the other files of all of a file's groups together."""
        met, exposed = (np.bincount(self._rows, self.others(v), len(v)) for v in (amount, size))
        return (met + _AVERAGE_FILES) / (exposed + _AVERAGE_FILES)

    def typical_rate(self, amount: Floats, size: Floats) -> Floats:
        """The geometric mean of that rate in each of a file's groups; small ones weigh more."""
        files = len(size)
        members = np.bincount(self._groups)[self._groups]
        rarity = np.log(files / members) * (members > 1)
        rates = (self.others(amount) + _AVERAGE_FILES) / (self.others(size) + _AVERAGE_FILES)
        total = np.bincount(self._rows, rarity * np.log(rates), files)
        return np.exp(total / (np.bincount(self._rows, rarity, files) + _AVERAGE_WORDS))


def _to_mean(values: Floats) -> Floats:
    """Values over their mean. Where all are 0, all are average."""
    return values / values.mean() if values.any() else np.ones(len(values))
