"""Where in its files a change falls: lines and functions, counted from 1 in the new version."""

from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.datasets.code_metrics import measure_blobs
from faultcast.datasets.commits.inline_tests import inline_tests
from faultcast.history.records import NONE, History
from faultcast.source.records import Units


@dataclass(frozen=True)
class ChangedFile:
    """``line`` to ``end_line`` is the largest hunk."""

    path: str
    line: int
    end_line: int
    status: str
    added: int
    deleted: int


@dataclass(frozen=True)
class ChangedFunction:
    """``share`` is its part of the lines that changed in its file."""

    name: str
    line: int
    end_line: int
    changed_line: int
    changed_lines: int
    cyclomatic: int
    share: float


def changed_file(history: History, change: int) -> ChangedFile:
    changes, hunks = history.changes, history.hunks
    base, path = changes.base[change], changes.path[change]
    if not changes.blob[change]:
        status = "deleted"
    elif base == NONE or not changes.blob[base]:
        status = "added"
    else:
        status = "modified" if changes.path[base] == path else "renamed"
    line = end_line = 1
    own = hunks.of(change)
    if len(sizes := hunks.new_count[own] + hunks.old_count[own]):
        largest = own.start + sizes.argmax()
        start, count = int(hunks.new_start[largest]), int(hunks.new_count[largest])
        line = max(start + (count > 0), 1)
        end_line = max(start + count, line)
    added, deleted = int(changes.added[change]), int(changes.deleted[change])
    return ChangedFile(history.paths[path], line, end_line, status, added, deleted)


def changed_functions(history: History, changes: list[int]) -> list[list[ChangedFunction]]:
    """For each of these rows of the changes, the functions that it edits, tests aside."""
    blobs = history.changes.blob
    kept = [change for change in changes if blobs[change]]
    files = [(history.paths[history.changes.path[change]], blobs[change]) for change in kept]
    metrics = dict(
        zip(kept, measure_blobs(history.repository, history.settings, files), strict=True)
    )
    tests = inline_tests(history, kept)
    edited: list[list[ChangedFunction]] = []
    for change in changes:
        changed = _changed_lines(history, change)
        for lines in tests.get(change, ()):
            changed[lines.start : lines.stop] = 0
        measured = metrics.get(change)
        edited.append(_edited(measured.functions, changed) if measured else [])
    return edited


def edits_inline_tests(history: History, changes: list[int]) -> bool:
    return any(
        _changed_lines(history, change)[lines.start : lines.stop].any()
        for change, modules in inline_tests(history, changes).items()
        for lines in modules
    )


def _changed_lines(history: History, change: int) -> Ints:
    """By line number: 1 for a new line. What was removed beyond that counts at the line above."""
    hunks, own = history.hunks, history.hunks.of(change)
    changed = np.zeros(history.changes.lines[change] + 2, dtype=np.int64)
    columns = (hunks.new_start[own], hunks.new_count[own], hunks.old_count[own])
    for start, count, removed in zip(*(column.tolist() for column in columns), strict=True):
        changed[start + 1 : start + count + 1] += 1
        changed[start + count] += max(removed - count, 0)
    return changed


def _edited(functions: Units, changed: Ints) -> list[ChangedFunction]:
    innermost = np.full(len(changed), NONE)
    spans = zip(functions["start_line"].tolist(), functions["end_line"].tolist(), strict=True)
    for row, (start, end) in enumerate(spans):
        innermost[start : end + 1] = row
    lines = np.flatnonzero((changed > 0) & (innermost != NONE))
    rows, first = np.unique(innermost[lines], return_index=True)
    amounts = np.bincount(innermost[lines], changed[lines])
    whole = int(changed.sum())
    return [
        ChangedFunction(
            name=".".join(filter(None, (functions.owners[row], functions.names[row]))),
            line=int(functions["line"][row]),
            end_line=int(functions["end_line"][row]),
            changed_line=changed_line,
            changed_lines=int(amounts[row]),
            cyclomatic=int(functions["cyclomatic"][row]),
            share=float(amounts[row]) / whole,
        )
        for row, changed_line in zip(rows.tolist(), lines[first].tolist(), strict=True)
    ]
