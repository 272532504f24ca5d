"""What a file's text says at a glance, in any language: how much it does, and in which words.

These measures predict fixes better than line counts do, and cost a fifth of a parse, which
matters because a scan takes them at several dates.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse
from pathlib import Path

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.progress import track
from faultcast.datasets.snapshots import stubs
from faultcast.history.blob_cache import BlobCache
from faultcast.history.mining.syntax import Syntax, syntax_of
from faultcast.history.records import History, Tree

COUNTS = ("distinct_lines", "distinct_names", "distinct_words", "parentheses", "decisions", "todos")
MAX_BYTES = 2**20

_LETTERS_ONLY = bytes(code if bytes([code]).isalpha() else ord(" ") for code in range(256))
_WORD = re.compile(rb"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_WORD_NUMBERS = 2**18
_DECIDING = b"if elif elsif unless for foreach while case when match catch except rescue".split()
_RUST_TESTS = re.compile(rb"\n#\[cfg\(test\)\]\s{1,4}mod \w+ \{")


@dataclass(frozen=True, eq=False)
class Texts:
    """The counts of some files, and each pair of a file's row and a word's number in it."""

    counts: dict[str, Floats]
    is_stub: Bools
    row: Ints
    word: Ints


def read_texts(history: History, trees: Sequence[Tree]) -> list[Texts]:
    """The texts of each tree. A blob is read once, and its measures are then kept in the cache."""
    keys = [
        [f"{blob}.{path.rpartition('.')[2]}" for path, blob in zip(t.path, t.blob, strict=True)]
        for t in trees
    ]
    wanted = dict.fromkeys(key for some in keys for key in some)
    stored = BlobCache(history.settings, f"text-{_method()}")
    found = stored.get(wanted)
    missing: dict[str, list[str]] = {}
    for key in filterfalse(found.__contains__, wanted):
        missing.setdefault(key.partition(".")[0], []).append(key)
    if missing:
        blobs = track(history.repository.read_blobs(missing), "Reading code", len(missing))
        fresh = {key: measure_text(key, text) for blob, text in blobs for key in missing[blob]}
        stored.put(fresh)
        found |= fresh
    nothing = measure_text("", b"")
    return [_joined([found.get(key, nothing) for key in some]) for some in keys]


def measure_text(path: str, text: bytes) -> bytes:
    """``COUNTS``, whether it is a stub, and the words' numbers, packed as 32-bit integers."""
    text = text[:MAX_BYTES]
    syntax = syntax_of(path) or Syntax.HASH
    lines = _code_lines(text, syntax)
    code = b"\n".join(lines)
    names = Counter(code.translate(_LETTERS_ONLY).split())
    words = set(b" ".join(_WORD.findall(b" ".join(names))).lower().split())
    counts = [
        len(set(lines)),
        len(names),
        len(words),
        code.count(b"("),
        sum(names[word] for word in _DECIDING) + code.count(b"&&") + code.count(b"||"),
        sum(map(text.count, (b"TODO", b"FIXME", b"XXX", b"HACK"))),
        bool(text) and stubs.is_stub(text, syntax),  # No text means a blob that is missing.
    ]
    numbers = np.unique(np.fromiter(map(zlib.crc32, words), np.int64) % _WORD_NUMBERS)
    return np.append(counts, numbers).astype("<u4").tobytes()


def _code_lines(text: bytes, syntax: Syntax) -> list[bytes]:
    """Lines without their indentation; none that is blank, a comment, a docstring or a test."""
    if syntax is Syntax.PYTHON:
        text, syntax = b"".join(text.split(b'"""')[::2]), Syntax.HASH
    elif tests := _RUST_TESTS.search(text):
        text = text[: tests.start()]
    written = filter(None, map(bytes.strip, text.splitlines()))
    return list(filterfalse(_comment_start(syntax).match, written))


def _method() -> str:
    """A checksum of how texts are measured: what was kept is stale once this differs."""
    patterns = b"".join(syntax.value for syntax in Syntax)
    code = Path(__file__).read_bytes() + Path(stubs.__file__).read_bytes()
    return f"{zlib.crc32(code + patterns):08x}"


@cache
def _comment_start(syntax: Syntax) -> re.Pattern[bytes]:
    return re.compile(syntax.value)


def _joined(measures: list[bytes]) -> Texts:
    values = np.frombuffer(b"".join(measures), "<u4").astype(np.int64)
    lengths = np.array([len(packed) for packed in measures]) // 4
    counted = (lengths.cumsum() - lengths)[:, None] + np.arange(len(COUNTS) + 1)
    *columns, is_stub = values[counted].T * 1.0
    counts = dict(zip(COUNTS, columns, strict=True))
    rows = np.repeat(np.arange(len(measures)), lengths - counted.shape[1])
    return Texts(counts, is_stub > 0, rows, np.delete(values, counted.ravel()))
