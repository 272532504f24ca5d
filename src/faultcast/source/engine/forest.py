"""Syntax trees as flat arrays, so that counting takes no Python step per node and no recursion.

Nodes are numbered in preorder, tree after tree: the subtree of ``n`` is ``range(n, stop[n])``.
"""

import math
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
_CHUNK_BYTES = 4096
_MOST_READINGS = 50
_FACTS = [attrgetter(name) for name in ("kind_id", "start_byte", "end_byte", "descendant_count")]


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
    flawed
        For each file, whether any of it could not be parsed.
    parent
        A root is its own parent.
    """

    def __init__(self, language: Language, contents: Sequence[bytes]) -> None:
        self.language = language
        self.grammar = grammar_of(language)
        self.source = b"".join(contents)
        self.offsets: Ints = np.cumsum([0, *map(len, contents)])
        self.nodes: list[Node] = []
        self.flawed: list[bool] = []
        parser = tree_sitter.Parser(self.grammar.parsed)
        facts = []
        for content in contents:
            text = language.prepare(content) if language.prepare else content
            tree, is_whole = _parse(parser, text)
            self.flawed.append(tree.root_node.has_error or not is_whole)
            nodes = _preorder(tree)
            self.nodes += nodes
            # Read at once, while the tree is still in the processor's cache.
            facts.append([np.fromiter(map(read, nodes), np.int64, len(nodes)) for read in _FACTS])
        kind, start, end, size = map(np.concatenate, zip(*facts, strict=True))

        sizes = [len(columns[0]) for columns in facts]
        self.roots: Ints = np.cumsum([0, *sizes[:-1]])
        self.all = np.arange(len(self.nodes))
        self.file = np.repeat(np.arange(len(sizes)), sizes)
        shift = np.repeat(self.offsets[:-1], sizes)
        self.kind: Ints = kind.clip(max=self.grammar.error)
        self.start: Ints = start + shift
        self.end: Ints = end + shift
        self.stop: Ints = self.all + size
        self.is_leaf = self.stop == self.all + 1
        self.parent, self.previous_sibling = self._relatives()

    def __len__(self) -> int:
        return len(self.nodes)

    def _relatives(self) -> tuple[Ints, Ints]:
        # Sorted by depth, siblings stand together, and the first comes right after its parent.
        depth = self.all - np.bincount(self.stop)[:-1].cumsum()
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

    def depth(self, holders: Ints, of: Ints) -> Ints:
        """For each node in ``of``, how many of the ordered ``holders`` it is or lies within."""
        opened = holders.searchsorted(of, "right")
        return opened - np.sort(self.stop[holders]).searchsorted(of, "right")

    def innermost(self, *selections: Ints) -> Ints:
        """For every node, the nearest selected one that it is or lies within, else its root."""
        holders = np.flatnonzero(self.mask(self.roots, *selections))
        # The answer changes only where a holder starts or stops.
        edges = np.flatnonzero(self.mask(holders, self.stop[holders] % len(self)))
        # It is the latest holder that starts at the edge's depth.
        levels = np.sort(self.depth(holders, holders) * len(self) + holders)
        latest = levels.searchsorted(self.depth(holders, edges) * len(self) + edges, "right") - 1
        return np.repeat(levels[latest] % len(self), np.diff(edges, append=len(self)))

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


def _parse(parser: tree_sitter.Parser, text: bytes) -> tuple[tree_sitter.Tree, bool]:
    """Parse, but let the text end early once the parser has read it too many times.

    Some malformed input, such as many unclosed comments, makes it read to the end from every line.
    """
    chunks_left = _MOST_READINGS * (len(text) / _CHUNK_BYTES + 1)

    def read(position: int, _: object) -> bytes:
        nonlocal chunks_left
        chunks_left -= 1
        return text[position : position + _CHUNK_BYTES] if chunks_left > 0 else b""

    tree = parser.parse(read)
    is_whole = chunks_left > 0
    chunks_left = math.inf  # Nodes read their text the same way.
    return tree, is_whole


def _preorder(tree: tree_sitter.Tree) -> list[Node]:
    nodes: list[Node] = []
    cursor = tree.walk()
    down, right, up = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    while True:
        nodes.append(cursor.node)  # type: ignore[arg-type]
        if not down():
            while not right():
                if not up():
                    return nodes


def _stable_order(values: Ints) -> Ints:
    # numpy sorts 16-bit numbers in linear time.
    return np.argsort(values.astype(np.min_scalar_type(values.max())), kind="stable")
