"""Finding functions and classes, with their names and what belongs to each."""

import re
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.source.engine.forest import NONE, Forest
from faultcast.source.engine.groups import Groups
from faultcast.source.engine.selectors import select
from faultcast.source.language import Name, text_of

ANONYMOUS = "<anonymous>"
_NAME_LIMIT = 200
_NOT_THE_NAME = re.compile(r"[<\[(].*")


@dataclass(frozen=True)
class Definitions:
    """Functions or classes, in the order of ``nodes``; ``groups`` sorts all nodes into them."""

    nodes: Ints
    names: list[str]
    owners: list[str]
    name_starts: Ints
    groups: Groups


class Outline:
    """The definitions of a forest.

    Attributes
    ----------
    callables
        Functions, lambdas and blocks: whatever a ``return`` may end.
    parts
        The nodes that make up classes: their declarations, and extensions elsewhere in the file.
    class_of_method
        For each function, the class that it is a method of, or ``NONE``.
    """

    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        language = forest.language
        named, lambdas = select(forest, language.functions), select(forest, language.lambdas)
        callables = np.union1d(named, lambdas)
        functions = np.union1d(named, lambdas[forest.depth(callables, lambdas) == 1])
        self.callables = np.union1d(callables, select(forest, language.blocks))
        self.interfaces = select(forest, language.interfaces)
        declared = np.union1d(select(forest, language.classes), self.interfaces)
        self._names = {node: self._name(node) for node in np.union1d(functions, declared).tolist()}

        for node in declared.tolist():
            name = self._names[node]
            self._names[node] = name._replace(text=_bare(name.text) or name.text)

        class_of_part = self._join_parts(declared.tolist())
        self.parts = np.array(sorted(class_of_part), dtype=np.int64)
        classes = np.array(sorted(set(class_of_part.values())), dtype=np.int64)
        self.is_declared = forest.mask(declared)[classes]
        class_numbers = classes.searchsorted([class_of_part[part] for part in self.parts.tolist()])
        in_function = forest.innermost(functions)
        in_part = forest.innermost(self.parts)
        by_function = self._groups(in_function, functions, np.arange(len(functions)))
        by_class = self._groups(in_part, self.parts, class_numbers)

        is_member = in_part[functions] > in_function[forest.parent[functions]]
        self.class_of_method = np.where(is_member, by_class.of[functions], NONE)
        owners = self._owners(np.union1d(functions, self.parts), np.maximum(in_function, in_part))
        self.functions = self._definitions(functions, owners, by_function, are_classes=False)
        self.classes = self._definitions(classes, owners, by_class, are_classes=True)

    def _name(self, node: int) -> Name:
        forest = self._forest
        real = forest.nodes[node]
        if name := forest.language.name_of(real):
            return name
        holder = forest.nodes[forest.parent[node]]
        if holder.type not in forest.language.bindings and holder.named_child_count == 1:
            holder = forest.nodes[forest.parent[forest.parent[node]]]
        if place := forest.language.bindings.get(holder.type):
            label = holder.child_by_field_name(place) or next(
                (child for child in holder.children if child.type == place), None
            )
            if label and label.end_byte - label.start_byte <= _NAME_LIMIT and label != real:
                return Name(text_of(label).partition(":")[0].strip("'\""), label.start_byte)
        return Name(ANONYMOUS, real.start_byte)

    def _join_parts(self, declared: list[int]) -> dict[int, int]:
        """Each part, with its class's declaration, or else the class's first part in the file."""
        forest = self._forest
        class_of_part = {node: node for node in declared}
        known = {(forest.file[n], self._names[n].text): n for n in reversed(declared)}
        for node in select(forest, forest.language.extensions).tolist():
            if node not in self._names:
                self._names[node] = self._name(node)
            if extended := _bare(self._names[node].extends):
                class_of_part[node] = known.setdefault((forest.file[node], extended), node)
        return class_of_part

    def _groups(self, holder: Ints, nodes: Ints, numbers: Ints) -> Groups:
        number_of = np.full(len(self._forest), NONE)
        number_of[nodes] = numbers
        return Groups(number_of[holder], int(numbers.max(initial=NONE)) + 1)

    def _owners(self, nodes: Ints, holder: Ints) -> dict[int, str]:
        """What encloses each definition, not counting a class that it only extends."""
        owners: dict[int, str] = {}
        inside: dict[int, str] = {}
        outers = holder[self._forest.parent[nodes]]
        for node, outer in zip(nodes.tolist(), outers.tolist(), strict=True):
            name = self._names[node]
            owners[node] = inside.get(outer, "")
            inside[node] = _dotted(owners[node], _bare(name.extends), name.text)
        return owners

    def _definitions(
        self, nodes: Ints, owners: dict[int, str], groups: Groups, *, are_classes: bool
    ) -> Definitions:
        names = [self._names[node] for node in nodes.tolist()]
        outers = [owners[node] for node in nodes.tolist()]
        if are_classes:
            texts = [_bare(name.extends) or name.text for name in names]
        else:
            texts = [name.text for name in names]
            outers = [_dotted(o, _bare(n.extends)) for o, n in zip(outers, names, strict=True)]
        starts = np.array([name.start_byte for name in names], dtype=np.int64)
        starts += self._forest.offsets[self._forest.file[nodes]]
        return Definitions(nodes, [text[:_NAME_LIMIT] for text in texts], outers, starts, groups)


def _bare(type_name: str) -> str:
    """``Tree`` for ``&'a mut syntax::Tree<T>``."""
    words = re.findall(r"[\w$]+", _NOT_THE_NAME.sub("", type_name)) if type_name else []
    return words[-1] if words else ""


def _dotted(*names: str) -> str:
    return ".".join(filter(None, names))[-_NAME_LIMIT:]
