"""Tests that live inside a product file, as Rust's do."""

import re

from faultcast.history.records import History

_TEST_MODULE = re.compile(
    rb"^#\[cfg\((?:all\()?test\b.*\n(?:#\[.*\n){0,5}(?:pub\S* )?mod \w+ \{(?s:.*?)(?:^\}|\Z)",
    re.MULTILINE,
)


def inline_tests(history: History, changes: list[int]) -> dict[int, list[range]]:
    """For these rows of the changes, the lines of test modules afterwards, counted from 1."""
    blobs = {
        change: blob
        for change in changes
        if history.paths[history.changes.path[change]].endswith(".rs")
        and (blob := history.changes.blob[change])
    }
    contents = dict(history.repository.read_blobs(set(blobs.values()))) if blobs else {}
    return {change: _test_lines(contents.get(blob, b"")) for change, blob in blobs.items()}


def _test_lines(content: bytes) -> list[range]:
    modules = []
    line, done = 1, 0
    for module in _TEST_MODULE.finditer(content):
        first = line + content.count(b"\n", done, module.start())
        line, done = first + module[0].count(b"\n"), module.end()
        modules.append(range(first, line + 1))
    return modules
