"""Syntax trees as flat arrays, so that counting takes no Python step per node and no recursion.

Nodes are numbered in preorder, tree after tree: the subtree of ``n`` is ``range(n, stop[n])``.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import count
from operator import attrgetter

import numpy as np
import tree_sitter
from tree_sitter import Node

from faultcast.core.arrays import Bools, Ints
from faultcast.source.language import Language

NONE = -1


class Grammar:
    """A loaded grammar. Its kinds are spelled ``name``, or ``'text'`` for plain tokens."""

    def __init__(self, language: Language) -> None:
        self.parsed = parsed = tree_sitter.Language(language.grammar())
        self.error = parsed.node_kind_count
        self.named = np.array([*map(parsed.node_kind_is_named, range(self.error)), True])
        self.kinds: dict[str, list[int]] = {"ERROR": [self.error]}
        for kind in range(self.error):
            name = parsed.node_kind_for_id(kind)
            self.kinds.setdefault(str(name) if self.named[kind] else f"'{name}'", []).append(kind)


grammar_of = cache(Grammar)


class Forest:
    """The trees of several files of one language, each of which ends with a line break.

    Attributes
    ----------
    source
        The files, joined. ``start`` and ``end`` are positions in it.
    offsets
        Where each file starts in ``source``, and where the last one ends.
    parent
        A root is its own parent.
    """

    def __init__(self, language: Language, contents: Sequence[bytes]) -> None:
        self.language = language
        self.grammar = grammar_of(language)
        self.source = b"".join(contents)
        self.offsets: Ints = np.cumsum([0, *map(len, contents)])
        self.nodes: list[Node] = []
        parser = tree_sitter.Parser(self.grammar.parsed)
        roots = []
        for content in contents:
            roots.append(len(self.nodes))
            tree = parser.parse(language.prepare(content) if language.prepare else content)
            _append_preorder(tree, self.nodes)

        self.roots = np.array(roots, dtype=np.int64)
        self.all = np.arange(len(self.nodes))
        self.file = np.repeat(np.arange(len(roots)), np.diff([*roots, len(self.nodes)]))
        self.kind = self._read("kind_id").clip(max=self.grammar.error)
        self.start = self._read("start_byte") + self.offsets[self.file]
        self.end = self._read("end_byte") + self.offsets[self.file]
        self.stop = self.all + self._read("descendant_count")
        self.is_leaf = self.stop == self.all + 1
        self.parent, self.previous_sibling = self._relatives()

    def __len__(self) -> int:
        return len(self.nodes)

    def _read(self, attribute: str) -> Ints:
        return np.fromiter(map(attrgetter(attribute), self.nodes), np.int64, len(self.nodes))

    def _relatives(self) -> tuple[Ints, Ints]:
        # Sorted by depth, siblings stand together, and the first comes right after its parent.
        depth = self.depth(self.all)
        order = _stable_order(depth)
        first = ~self.is_leaf[order - 1]
        parent, previous = np.empty_like(order), np.empty_like(order)
        parent[order] = order[np.maximum.accumulate(np.where(first, self.all, 0))] - 1
        previous[order] = np.where(first, NONE, np.roll(order, 1))
        parent[self.roots], previous[self.roots] = self.roots, NONE
        return parent, previous

    @cached_property
    def _by_kind(self) -> tuple[Ints, list[int]]:
        sizes = np.bincount(self.kind, minlength=self.grammar.error + 1)
        return _stable_order(self.kind), [0, *sizes.cumsum().tolist()]

    def of_kinds(self, kinds: Iterable[int]) -> Ints:
        order, bounds = self._by_kind
        return np.concatenate([order[bounds[kind] : bounds[kind + 1]] for kind in kinds])

    def mask(self, *selections: Ints) -> Bools:
        marked = np.zeros(len(self), dtype=bool)
        for nodes in selections:
            marked[nodes] = True
        return marked

    def depth(self, nodes: Ints) -> Ints:
        """For every node, how many of ``nodes`` hold it, itself included."""
        steps = -np.bincount(self.stop[nodes], minlength=len(self) + 1)
        steps[nodes] += 1
        return steps[:-1].cumsum()

    def innermost(self, marked: Bools, of: Ints | None = None) -> Ints:
        """For every node, or those given, the nearest marked one that holds it, else its root."""
        step = np.where(marked, self.all, self.parent)
        found = step if of is None else step[of]
        while not np.array_equal(further := step[found], found):
            step = step[step]  # Doubling the stride takes log(depth) rounds.
            found = step if of is None else further
        return found

    def count_within(self, holders: Ints, nodes: Ints) -> Ints:
        """How many of ``nodes`` each holder has below it."""
        nodes = np.sort(nodes)
        return nodes.searchsorted(self.stop[holders]) - nodes.searchsorted(holders, "right")

    def number_texts(self, nodes: Ints) -> tuple[Ints, list[bytes]]:
        """A number for each node, equal where the text is, and the texts by number."""
        numbers: dict[bytes, int] = defaultdict(count().__next__)
        source = self.source
        spans = zip(self.start[nodes].tolist(), self.end[nodes].tolist(), strict=True)
        numbered = [numbers[source[start:end]] for start, end in spans]
        return np.array(numbered, dtype=np.int64), list(numbers)


def _append_preorder(tree: tree_sitter.Tree, nodes: list[Node]) -> None:
    cursor = tree.walk()
    down, right, up = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    while True:
        nodes.append(cursor.node)  # type: ignore[arg-type]
        if not down():
            while not right():
                if not up():
                    return


def _stable_order(values: Ints) -> Ints:
    # numpy sorts 16-bit numbers in linear time.
    return np.argsort(values.astype(np.min_scalar_type(values.max())), kind="stable")
