"""Measures several files of one language together, which spreads numpy's cost per call."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.source.engine.classes import base_names, class_counts
from faultcast.source.engine.control_flow import ControlFlow
from faultcast.source.engine.definitions import Definitions, Outline
from faultcast.source.engine.forest import Forest
from faultcast.source.engine.groups import Groups
from faultcast.source.engine.lines import Lines
from faultcast.source.engine.selectors import select
from faultcast.source.engine.tokens import Tokens
from faultcast.source.language import Language
from faultcast.source.records import COUNTS, FileMetrics, Level, Units

Columns = dict[str, Ints]


def measure_batch(language: Language, contents: Sequence[bytes]) -> list[FileMetrics]:
    """``contents`` are in UTF-8. No file's result depends on the others."""
    ended = [text + b"\n" if text and not text.endswith(b"\n") else text for text in contents]
    return _Batch(Forest(language, ended)).results()


class _Batch:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.tokens = Tokens(forest)
        self.outline = Outline(forest)
        self.lines = Lines(forest, self.tokens.comments)
        self.flow = ControlFlow(forest, self.outline, self.tokens)
        self.is_wrapper = forest.mask(select(forest, forest.language.wrappers))

    def results(self) -> list[FileMetrics]:
        forest, outline = self.forest, self.outline
        functions = self._function_columns()
        classes = self._class_columns(functions)
        files = _table("file", self._file_columns(functions))
        class_table, function_table = _table("class", classes), _table("function", functions)
        bases = base_names(forest, outline, self.tokens)
        is_interface = forest.mask(outline.interfaces)[outline.classes.nodes]
        kinds = np.select([is_interface, outline.is_declared], ["interface", "class"], "part")
        shares = zip(self._by_file(outline.classes), self._by_file(outline.functions), strict=True)
        return [
            FileMetrics(
                forest.language.name,
                Units("file", [""], [""], files[file : file + 1]),
                _units("class", outline.classes, class_table, own_classes),
                _units("function", outline.functions, function_table, own_functions),
                bases[own_classes],
                kinds[own_classes].tolist(),
            )
            for file, (own_classes, own_functions) in enumerate(shares)
        ]

    def _by_file(self, definitions: Definitions) -> list[slice]:
        bounds = [
            *definitions.nodes.searchsorted(self.forest.roots).tolist(),
            len(definitions.nodes),
        ]
        return [slice(*pair) for pair in pairwise(bounds)]

    def _function_columns(self) -> Columns:
        functions = self.outline.functions
        return {
            **self._common(functions),
            **self.lines.counts(*self._span(functions.nodes)),
            **self.flow.reduced_counts(),
            "parameters": self._parameters(),
        }

    def _class_columns(self, functions: Columns) -> Columns:
        classes, parts = self.outline.classes, self.outline.parts
        lines = self.lines.counts(*self._span(parts))
        return {
            **self._common(classes),
            **{name: classes.groups.total(parts, counts) for name, counts in lines.items()},
            **class_counts(self.forest, self.outline, self.tokens, functions["cyclomatic"]),
        }

    def _file_columns(self, functions: Columns) -> Columns:
        forest, nodes, bounds = self.forest, self.outline.functions.nodes, self.lines.file_bounds
        files = Groups(forest.file, len(forest.roots))
        first = np.ones(files.size, dtype=np.int64)
        return {
            "line": first,
            "start_line": first,
            "end_line": np.diff(bounds),
            **self.lines.counts(bounds[:-1], bounds[1:]),
            **self.flow.counts(files),
            **self.tokens.counts(files),
            "functions": files.total(nodes),
            "classes": files.total(self.outline.classes.nodes),
            "max_cyclomatic": files.highest(nodes, functions["cyclomatic"]),
            "max_cognitive": files.highest(nodes, functions["cognitive"]),
            "parse_errors": self._parse_errors(files),
        }

    def _common(self, definitions: Definitions) -> Columns:
        first, stop = self._span(definitions.nodes)
        before = self.lines.file_bounds[self.forest.file[definitions.nodes]]
        return {
            "line": self.lines.at(definitions.name_starts).clip(first) - before + 1,
            "start_line": first - before + 1,
            "end_line": stop - before,
            **self.flow.counts(definitions.groups),
            **self.tokens.counts(definitions.groups),
        }

    def _span(self, nodes: Ints) -> tuple[Ints, Ints]:
        forest = self.forest
        outer = np.where(self.is_wrapper[forest.parent[nodes]], forest.parent[nodes], nodes)
        return self.lines.at(forest.start[outer]), self.lines.at(forest.end[nodes] - 1) + 1

    def _parameters(self) -> Ints:
        """Those of each function's first list: later lists belong to types and prototypes."""
        forest = self.forest
        lists = select(forest, forest.language.parameter_lists)
        holders = forest.innermost(self.outline.callables)[lists]
        holders, first = np.unique(holders, return_index=True)
        own_lists = lists[first[forest.mask(self.outline.functions.nodes)[holders]]]
        parameters = select(forest, forest.language.parameters)
        own = forest.mask(own_lists)[forest.innermost(lists)[parameters]]
        return self.outline.functions.groups.total(parameters[own])

    def _parse_errors(self, files: Groups) -> Ints:
        """Stretches that the parser skipped, and tokens that it had to assume."""
        forest = self.forest
        empty = np.flatnonzero(forest.start == forest.end)
        missing = empty[[forest.nodes[node].is_missing for node in empty.tolist()]]
        errors = select(forest, "ERROR")
        outermost = errors[forest.depth(errors, errors) == 1]
        # An assumed token can be one that the grammar hides.
        return (files.total(outermost) + files.total(missing)).clip(np.array(forest.flawed))


def _table(level: Level, columns: Columns) -> Ints:
    return np.column_stack([columns[name] for name in COUNTS[level]]).astype(np.int64)


def _units(level: Level, definitions: Definitions, table: Ints, rows: slice) -> Units:
    return Units(level, definitions.names[rows], definitions.owners[rows], table[rows])
