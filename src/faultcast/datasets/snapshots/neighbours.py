"""What a file's surroundings say about it: its folder, its kind, and what changes with it.

A small or new file has too little history of its own; its neighbours lend it theirs.
"""

import re
from collections.abc import Iterable

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.datasets.snapshots.work import Past

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A group is taken to hold this many average files besides its own.
_SHRINKAGE = 2.0


def neighbours(paths: list[str], past: Past, own: dict[str, Floats]) -> dict[str, Floats]:
    """Fixes and edits around each file, per unit of size; 1 is the repository's average."""
    size = own["lines"] ** 0.7
    size /= size.mean()
    amounts = {
        "fixes": own["fix_score_h48"],
        "edits": own["edits_h12"],
        "recent_edits": own["edits_h4"],
    }
    folders, _, names = zip(*(path.rpartition("/") for path in paths), strict=True)
    stems, _, suffixes = zip(*(name.rpartition(".") for name in names), strict=True)
    each = np.arange(len(paths))
    words = [(row, w.lower()) for row, stem in enumerate(stems) for w in _WORD.findall(stem)]
    memberships = {
        "folder": (each, _numbered(folders)),
        "parent": (each, _numbered(folder.rpartition("/")[0] for folder in folders)),
        "suffix": (each, _numbered(suffixes)),
        "stem": (each, _numbered(stems)),
        "word": (np.array([row for row, _ in words], dtype=int), _numbered(w for _, w in words)),
    }
    features = {
        "depth": np.array([path.count("/") for path in paths], dtype=float),
        "folder_files": np.bincount(memberships["folder"][1])[memberships["folder"][1]] * 1.0,
        "is_header": np.array([suffix in ("h", "hpp", "hh") for suffix in suffixes], dtype=float),
    }
    shared = past.fading(24) / past.work.spread * (past.work.spread > 1)
    for measure, amount in amounts.items():
        amount = amount / max(amount.mean(), 1e-9)
        for group, (rows, groups) in memberships.items():
            features[f"{group}_{measure}"] = _around(rows, groups, 1.0, amount, size)
        features[f"partner_{measure}"] = _around(past.unit, past.work.commit, shared, amount, size)
    return features


def _numbered(names: Iterable[str]) -> Ints:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.int64)


def _around(
    rows: Ints, groups: Ints, weights: Floats | float, amount: Floats, size: Floats
) -> Floats:
    """The amount per size in the other members of each row's groups."""

    def in_others(values: Floats) -> Floats:
        others = np.bincount(groups, values[rows])[groups] - values[rows]
        return np.bincount(rows, np.maximum(others, 0) * weights, len(values)) + _SHRINKAGE

    return in_others(amount) / in_others(size)
