"""Which lines hold code, a comment, both or nothing."""

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.source.engine.forest import Forest


class Lines:
    """The lines of a forest's files, numbered from 0 and on through all the files."""

    def __init__(self, forest: Forest, comments: Ints) -> None:
        text = np.frombuffer(forest.source, dtype=np.uint8)
        self._breaks = np.flatnonzero(text == ord("\n"))
        self.file_bounds = self.at(forest.offsets)

        outermost = comments[forest.depth(comments, comments) == 1]
        edges = np.column_stack([forest.start[outermost], forest.end[outermost]]).ravel()
        lengths = np.diff(edges, prepend=0, append=len(text))
        in_comment = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
        visible = text > ord(" ")
        code, comment = self._any(visible & ~in_comment), self._any(visible & in_comment)
        kinds = {
            "lines": np.ones_like(code),
            "code_lines": code,
            "comment_lines": comment & ~code,
            "mixed_lines": comment & code,
            "blank_lines": ~comment & ~code,
        }
        self._before = {name: np.append(0, lines.cumsum()) for name, lines in kinds.items()}

    def _any(self, marked: Bools) -> Bools:
        return np.logical_or.reduceat(marked, np.append(0, self._breaks + 1)[:-1])

    def at(self, positions: Ints) -> Ints:
        return self._breaks.searchsorted(positions)

    def counts(self, first: Ints, stop: Ints) -> dict[str, Ints]:
        return {name: before[stop] - before[first] for name, before in self._before.items()}
