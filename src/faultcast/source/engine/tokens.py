"""Operators, operands and the names that are called: Halstead's counts and fan-out."""

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.source.engine.forest import NONE, Forest
from faultcast.source.engine.groups import Groups
from faultcast.source.engine.selectors import select

_CLOSING_BRACKETS = "')'|']'|'}'"


class Tokens:
    """The tokens of a forest outside comments.

    Attributes
    ----------
    word
        For each operand, its place in ``words``; ``NONE`` for other nodes.
    called
        The name in each call.
    """

    def __init__(self, forest: Forest) -> None:
        language = forest.language
        self._forest = forest
        self.comments = select(forest, language.comments)
        literals = select(forest, language.literals)
        is_literal, is_comment = forest.mask(literals), forest.mask(self.comments)
        reopened = select(forest, language.interpolations)
        holder = forest.innermost(self.comments, literals, reopened)
        in_code = ~(is_literal | is_comment)[holder[forest.parent]] & ~is_comment
        in_code &= forest.end > forest.start
        named = forest.grammar.named[forest.kind]
        closers = forest.mask(select(forest, _CLOSING_BRACKETS), select(forest, language.closers))
        is_name = in_code & forest.is_leaf & named & ~is_literal

        self._operators = np.flatnonzero(in_code & forest.is_leaf & ~named & ~closers)
        self._operands = np.flatnonzero(is_name | (in_code & is_literal))
        self.word = np.full(len(forest), NONE)
        self.word[self._operands], self.words = forest.number_texts(self._operands)
        arguments = select(forest, language.type_arguments)
        is_name &= ~forest.mask(arguments)[forest.innermost(arguments)]
        self._last_name = np.maximum.accumulate(np.where(is_name, forest.all, NONE))
        self.called = self.names_in(language.callees)

    def names_in(self, selector: str) -> Ints:
        """The last name in each selected node that has one: ``c`` in ``a.b.c<T>``."""
        nodes = select(self._forest, selector)
        names = np.where(
            self.word[nodes] == NONE, self._last_name[self._forest.stop[nodes] - 1], nodes
        )
        return names[names >= nodes]

    def counts(self, groups: Groups) -> dict[str, Ints]:
        return {
            "operators": groups.total(self._operators),
            "operands": groups.total(self._operands),
            "unique_operators": groups.distinct(
                self._operators, self._forest.kind[self._operators]
            ),
            "unique_operands": groups.distinct(self._operands, self.word[self._operands]),
            "calls": groups.total(self.called),
        }
