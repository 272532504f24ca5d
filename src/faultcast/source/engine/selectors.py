"""A small notation for sets of syntax nodes, in the manner of CSS.

=====================  ====================================================================
``a, b``               either selection
``a > b``              a ``b`` whose parent is an ``a``
``a + b``              a ``b`` whose previous sibling is an ``a``
``a|'if'``             a node of kind ``a``, or the token ``if``; ``*`` is any named node
``body:a``             in that field of its parent; ``first:`` and ``last:`` go by position
``a[b]``, ``a[!b/c]``  with a child ``b``; without a child ``b`` that has a child ``c``
``a=x|y``, ``a!=x``    a single token with, or without, one of these texts
=====================  ====================================================================

Tree-sitter's own queries would walk each tree again, and take long to compile at every start.
"""

import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.source.engine.forest import NONE, Forest, Grammar

_KIND = r"\w+|'[^']+'"
_STEP = re.compile(
    rf"(?:(?P<field>\w+):)?(?P<kinds>\*|(?:{_KIND})(?:\|(?:{_KIND}))*)"
    r"(?:(?P<comparison>!?=)(?P<texts>[\w|]+))?(?P<children>(?:\[[^\]]+\])*)"
)


@dataclass(frozen=True)
class _Step:
    kinds: list[int]
    allowed: Bools
    field: str | None
    texts: list[bytes]
    wants_text: bool
    # Whether each is wanted, and the steps down to it.
    children: list[tuple[bool, list[_Step]]]


def select(forest: Forest, selector: str) -> Ints:
    """The nodes that match, in order."""
    found = [_follow(forest, *chain) for chain in _parse(selector, forest.grammar)]
    return np.flatnonzero(forest.mask(*found))


def _follow(forest: Forest, steps: list[_Step], links: list[str]) -> Ints:
    """Start at the last step and test ever fewer nodes; slow tests wait for the quick ones."""
    trail = [forest.of_kinds(steps[-1].kinds)]
    for step, link in zip(steps[-2::-1], links[::-1], strict=True):
        relatives = (forest.parent if link == ">" else forest.previous_sibling)[trail[-1]]
        kept = (relatives != NONE) & step.allowed[forest.kind[relatives]]
        trail = [nodes[kept] for nodes in (*trail, relatives)]
    for position, step in enumerate(reversed(steps)):
        if len(trail[0]) and (step.field or step.texts or step.children):
            kept = _passes(forest, step, trail[position])
            trail = [nodes[kept] for nodes in trail]
    return trail[0]


def _passes(forest: Forest, step: _Step, nodes: Ints) -> Bools:
    kept = np.ones(len(nodes), dtype=bool)
    parents = forest.parent[nodes]
    if step.field == "first":
        kept = nodes == parents + 1
    elif step.field == "last":
        kept = forest.stop[nodes] == forest.stop[parents]
    elif step.field:
        real = forest.nodes
        pairs = zip(nodes.tolist(), parents.tolist(), strict=True)
        kept &= [real[parent].child_by_field_name(step.field) == real[n] for n, parent in pairs]
    for wanted, path in step.children:
        # Starting from this step's kinds spares the slow tests on other nodes' children.
        bare = replace(step, field=None, texts=[], children=[])
        holders = _follow(forest, [bare, *path], [">"] * len(path))
        for _ in path:
            holders = forest.parent[holders]
        kept &= forest.mask(holders)[nodes] == wanted
    if step.texts:
        left = nodes[kept]
        spans = zip(forest.start[left].tolist(), forest.end[left].tolist(), strict=True)
        kept[kept] = [(forest.source[a:b] in step.texts) == step.wants_text for a, b in spans]
    return kept


@cache
def _parse(selector: str, grammar: Grammar) -> list[tuple[list[_Step], list[str]]]:
    chains = (chain.split() for chain in re.split(r",\s", selector))
    return [([_step(w, grammar) for w in words[::2]], words[1::2]) for words in chains if words]


def _step(text: str, grammar: Grammar) -> _Step:
    if not (step := _STEP.fullmatch(text)):
        raise ValueError(f"Cannot read the selector step {text}")
    field = step["field"]
    if field not in (None, "first", "last") and not grammar.parsed.field_id_for_name(field):
        raise ValueError(f"The grammar has no field {field}")
    if step["kinds"] == "*":
        allowed = grammar.named
    else:
        allowed = np.zeros_like(grammar.named)
        for name in re.findall(_KIND, step["kinds"]):
            allowed[grammar.kinds[name]] = True
    return _Step(
        kinds=np.flatnonzero(allowed).tolist(),
        allowed=allowed,
        field=field,
        texts=step["texts"].encode().split(b"|") if step["texts"] else [],
        wants_text=step["comparison"] == "=",
        children=[
            (not negation, [_step(part, grammar) for part in path.split("/")])
            for negation, path in re.findall(r"\[(!?)([^\]]+)\]", step["children"])
        ],
    )
