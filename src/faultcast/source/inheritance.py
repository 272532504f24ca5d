"""Depth of inheritance and number of children, which need all the files at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.source.records import FileMetrics

_FAMILIES = {"Kotlin": "Java", "TypeScript": "JavaScript"}


class _Class(NamedTuple):
    path: str
    family: str
    name: str
    kind: str
    bases: list[str]


def inheritance(paths: Sequence[str], files: Sequence[FileMetrics]) -> dict[str, Ints]:
    """The columns ``dit`` and ``noc`` for the classes of all files, in order.

    Imports are not followed: a supertype's name means the nearest class so named, first in the
    same file, then in the closest folder. Implementing an interface is not inheritance.
    """
    classes = [
        _Class(path, _FAMILIES.get(file.language, file.language), *facts)
        for path, file in zip(paths, files, strict=True)
        for facts in zip(file.classes.names, file.kinds, file.bases, strict=True)
    ]
    index = _Index(classes)
    parents = [
        [
            parent
            for base in child.bases
            if (parent := index.nearest(number, base)) != number
            and (classes[parent].kind != "interface" or child.kind == "interface")
        ]
        for number, child in enumerate(classes)
    ]
    links = np.array([parent for own in parents for parent in own], dtype=np.int64)
    declarations = [
        index.nearest(number, own.name) if own.kind == "part" else number
        for number, own in enumerate(classes)
    ]
    return {
        "dit": np.array(_depths(parents), dtype=np.int64)[declarations],
        "noc": np.bincount(links, minlength=len(classes))[declarations],
    }


class _Index:
    def __init__(self, classes: list[_Class]) -> None:
        self._classes = classes
        self._declared: dict[tuple[str, str, str], list[int]] = {}
        for number, own in enumerate(classes):
            if own.kind != "part":
                for place in _places(own.path):
                    self._declared.setdefault((own.family, own.name, place), []).append(number)

    def nearest(self, asker: int, name: str) -> int:
        """Another class of that name, or ``asker`` where there is none."""
        own = self._classes[asker]
        for place in _places(own.path):
            for number in self._declared.get((own.family, name, place), ()):
                if number != asker:
                    return number
        return asker


def _places(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def _depths(parents: list[list[int]]) -> list[int]:
    """The longest way up from each class. A link that closes a circle is ignored."""
    depths = [-1] * len(parents)
    seen = set()
    pending = [(number, False) for number in range(len(parents))]
    while pending:
        number, parents_done = pending.pop()
        if parents_done:
            depths[number] = 1 + max((depths[parent] for parent in parents[number]), default=-1)
        elif number not in seen:
            seen.add(number)
            pending += [(number, True), *((parent, False) for parent in parents[number])]
    return depths
