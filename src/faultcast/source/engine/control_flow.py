"""Complexity of control flow.

After McCabe, "A Complexity Measure" (1976), and Campbell, "Cognitive Complexity" (2018).
"""

import re
from collections import Counter

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.source.engine.definitions import Outline
from faultcast.source.engine.forest import NONE, Forest
from faultcast.source.engine.groups import Groups
from faultcast.source.engine.selectors import select
from faultcast.source.engine.tokens import Tokens

_RECEIVER = re.compile(rb"(\b(?:this|[sS]elf|cls|static))?(?:\.|->|::)\s*\Z")
_RECEIVER_BYTES = 40


class ControlFlow:
    """Each node's share of the complexity, ready to be added up at any level."""

    def __init__(self, forest: Forest, outline: Outline, tokens: Tokens) -> None:
        self._forest, self._outline, self._tokens = forest, outline, tokens
        language = forest.language
        ifs, catches = select(forest, language.ifs), select(forest, language.catches)
        else_ifs = select(forest, language.else_ifs)
        self._loops = select(forest, language.loops)
        self._switches = select(forest, language.switches)
        self._logical = select(forest, language.logical_operators)
        self._exits = select(forest, language.exits)
        self._gotos = select(forest, language.gotos)
        self._branches = np.flatnonzero(
            forest.mask(ifs, else_ifs, self._loops, select(forest, language.cases), catches)
        )
        fallbacks = select(forest, language.fallbacks)
        self._paths = np.concatenate(
            [outline.functions.nodes, self._branches, self._logical, fallbacks]
        )

        structures = forest.mask(ifs, self._loops, self._switches, catches) & ~forest.mask(else_ifs)
        self._structures = np.flatnonzero(structures)
        self._nesting = self._depth_in_function(self._structures)
        lambdas = self._depth_in_function(outline.callables)
        self._costs = self._nesting + lambdas
        elses = select(forest, language.elses)
        self._flat_costs = np.concatenate(
            [elses, self._gotos, self._logical_sequences(), self._recursive_functions()]
        )

    def counts(self, groups: Groups) -> dict[str, Ints]:
        nested = groups.total(self._structures, self._costs)
        return {
            "cyclomatic": groups.total(self._paths),
            "cognitive": nested + groups.total(self._flat_costs),
            "nesting": groups.highest(self._structures, self._nesting),
            "branches": groups.total(self._branches),
            "loops": groups.total(self._loops),
            "logical_operators": groups.total(self._logical),
            "exits": groups.total(self._exits),
        }

    def reduced_counts(self) -> dict[str, Ints]:
        """Complexity without the branches that are well structured, or that hold no call."""
        forest, branches = self._forest, self._branches
        jumps, targets = self._jumps()
        left_early = forest.count_within(branches, jumps) > forest.count_within(branches, targets)
        calling = forest.count_within(branches, self._tokens.called) > 0
        groups = self._outline.functions.groups
        return {
            "essential_complexity": 1 + groups.total(branches[left_early]),
            "design_complexity": 1 + groups.total(branches[calling]),
        }

    def _depth_in_function(self, holders: Ints) -> Ints:
        """For each structure, how many of the holders lie between it and its function."""
        functions = self._outline.functions
        outside = np.append(self._forest.depth(holders, functions.nodes), 0)
        depth = self._forest.depth(holders, self._structures)
        return np.asarray(depth - outside[functions.groups.of[self._structures]])

    def _logical_sequences(self) -> Ints:
        """The first operator of each run: ``a && b && c || d`` has two."""
        forest = self._forest
        expressions = forest.parent[self._logical]
        joined = forest.mask(expressions, select(forest, forest.language.parentheses))
        whole = forest.innermost(np.flatnonzero(joined & ~joined[forest.parent]))[expressions]
        order = np.argsort(whole, kind="stable")
        operators = self._logical[order]
        changes = np.diff([whole[order], forest.kind[operators]], prepend=NONE)
        return np.asarray(operators[changes.any(axis=0)])

    def _recursive_functions(self) -> Ints:
        forest, tokens, functions = self._forest, self._tokens, self._outline.functions
        numbers = {word: number for number, word in enumerate(tokens.words)}
        own_word = np.array([*(numbers.get(n.encode(), NONE) for n in functions.names), NONE])
        callers = functions.groups.of[tokens.called]
        namesakes = own_word[callers] == tokens.word[tokens.called]
        keys = [
            *zip(
                forest.file[functions.nodes].tolist(),
                functions.owners,
                functions.names,
                strict=True,
            )
        ]
        overloads = Counter(keys)
        recursive = [
            caller
            for call, caller in zip(tokens.called[namesakes], callers[namesakes], strict=True)
            if overloads[keys[caller]] == 1 and self._stays_in_scope(call, caller)
        ]
        return functions.nodes[sorted(set(recursive))]

    def _stays_in_scope(self, call: int, caller: int) -> bool:
        forest = self._forest
        start = forest.start[call]
        earliest = max(start - _RECEIVER_BYTES, forest.offsets[forest.file[call]])
        if receiver := _RECEIVER.search(forest.source, earliest, start):
            return bool(receiver[1])
        return forest.language.implicit_receiver or self._outline.class_of_method[caller] == NONE

    def _jumps(self) -> tuple[Ints, Ints]:
        """Every jump out of the normal order, and the loop or function that it leaves."""
        forest, language, callables = self._forest, self._forest.language, self._outline.callables
        far = np.concatenate([self._exits, self._gotos])
        breaks = np.setdiff1d(select(forest, language.breaks), far)
        if language.break_ends_switch:
            ended = forest.innermost(self._loops, self._switches)[breaks]
            breaks = breaks[~forest.mask(self._switches)[ended]]
        near = np.union1d(breaks, np.setdiff1d(select(forest, language.continues), far))
        targets = [
            forest.innermost(callables)[far],
            forest.innermost(callables, self._loops)[near],
        ]
        return np.concatenate([far, near]), np.concatenate(targets)
