"""Whatever git prints and whatever the cache holds, the answer is right or a plain refusal.

For a longer run, set HYPOTHESIS_PROFILE=long.
"""

import io
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultcast.core.settings import Settings
from faultcast.history.blob_cache import BlobCache
from faultcast.history.git import GitError
from faultcast.history.mining import diff_stream, patches
from faultcast.history.mining.diff_stream import read_diffs
from faultcast.history.origins import find_origins
from faultcast.history.ownership import line_owners
from faultcast.history.read import read_history
from faultcast.history.trace import trace_commit
from faultcast.workflows.fixes import fixes
from tests.support.generated_histories import tangled_history
from tests.support.repositories import Entry, ScriptedRepository, code

FRESH = Settings(cache=False)
LOOKALIKES = [
    *(b"diff --git a/a.py b/a.py", b"@@ -1,99999999999 +1,99999999999 @@", b"@@ ", b"\x01"),
    *(b"index 0000000..1111111", b"Binary files a and b differ", b"--- a/a.py", b"+++ b/a.py"),
    *(b":100644 100644 a b M\ta.py", b"\\ No newline at end of file", b"-", b"+", b"", b"\r"),
    *(b'"\\303', b"/* a", b'"""', b"# @generated", b"\xe9\xff", b"\x0c", b"a\rb", b"\x00"),
]
PATHS = ["a.py", "b.c", "sub/a.py", 'q"\t\\.js', "new\nline.py", b"caf\xe9.rb", "a.txt", "\x01.go"]
BLOCKS = [code(*range(start, start + 4)).encode().rstrip() for start in range(0, 20, 4)]

texts = st.lists(st.sampled_from(LOOKALIKES + 4 * BLOCKS) | st.binary(max_size=6), max_size=8).map(
    b"\n".join
)
damage = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.sampled_from([0, 1, 1, 7, 300, 10**9]),
        st.sampled_from([b"\n" + line for line in LOOKALIKES]) | st.binary(max_size=3),
    ),
    min_size=1,
    max_size=4,
)


def examples(count):
    """So many under the usual profile of 40, and more in proportion under a longer one."""
    return settings(max_examples=count * settings().max_examples // 40)


def damaged(content, edits):
    """Each edit is a place, how many bytes go, and what comes in their stead."""
    for share, lost, added in edits:
        at = int(share * len(content))
        content = content[:at] + added + content[at + lost :]
    return content


@pytest.fixture(scope="module")
def tangled(tmp_path_factory):
    story = tangled_history(tmp_path_factory.mktemp("fuzz") / "repo", seed=7, steps=12)
    story.commit("Add", {'é"\t.py': code(*"abcdef"), "b.py": code(*"ghijkl")})
    # A column of the cache that is longer than one read.
    story.commit("Fix a crash " + "a" * 9000, {'é"\t.py': None, "b.py": code(*"ghijklabcdef")})
    story.build()
    return story


@pytest.fixture(scope="module")
def stream(tangled):
    options = (*patches._LIST, "--stdin", *patches._PATCH, *patches._RENAMES)
    commits = tangled.git("rev-list", "--no-merges", "HEAD").encode() + b"\n"
    return tangled.git(*options, input=commits).encode() + b"\n"


def test_a_stream_reads_the_same_in_pieces_of_any_size(stream, monkeypatch):
    whole = read_diffs(io.BytesIO(stream))
    assert any(diff.moves for diff in whole[0])
    for size in (1, 2, 13, 500):
        monkeypatch.setattr(diff_stream, "_CHUNK_BYTES", size)
        assert read_diffs(io.BytesIO(stream)) == whole


@examples(100)
@given(edits=damage)
def test_a_garbled_stream_is_read_or_refused(stream, edits):
    with suppress(GitError):
        for diffs in read_diffs(io.BytesIO(damaged(stream, edits))):
            assert all(diff.edit.added < len(stream) for diff in diffs if diff.edit)


@examples(50)
@given(share=st.floats(0, 1))
def test_a_stream_that_is_cut_short_keeps_its_earlier_commits(stream, share):
    with suppress(GitError):
        earlier = read_diffs(io.BytesIO(stream[: int(share * len(stream))]))[:-1]
        assert earlier == read_diffs(io.BytesIO(stream))[: len(earlier)]


@examples(8)
@given(
    st.lists(
        st.tuples(
            texts,
            st.dictionaries(
                st.sampled_from(PATHS),
                st.one_of(texts, texts.map(bytes.strip), st.none(), st.just(Entry("120000", "a"))),
                max_size=4,
            ),
        ),
        min_size=2,
        max_size=6,
    )
)
def test_content_that_looks_like_gits_own_output_is_text(commits):
    with tempfile.TemporaryDirectory() as folder:
        story = ScriptedRepository(folder)
        for message, files in commits:
            story.commit(b"Fix a crash\n" + message, files)
        history = read_history(story.build(), settings=FRESH)
        changes = history.changes
        contents = dict(history.repository.read_blobs(set(changes.blob) - {""}))
        trace_commit(history.repository, "HEAD", FRESH)
    assert len(history.commits) == len(commits)
    assert len(history.tree(everything=True)) == sum(
        isinstance(content, bytes) for content in story.files().values()
    )
    for version, owners in line_owners(history, np.flatnonzero(changes.lines)):
        content = contents[changes.blob[version]]
        assert len(owners) == changes.lines[version] == len(io.BytesIO(content).readlines())
        assert (owners <= version).all()
    origins = find_origins(history)
    assert (origins.origin < origins.fix).all()


SIGNATURES = st.tuples(
    st.sampled_from([b"author-a <a@example.invalid>", b"<>", b"a <b", b"a > b <c>", b"\xe9 <\xff>"])
    | st.binary(max_size=8),
    st.sampled_from([b"1600000000", b"0", b"-5", b"9" * 25, b"253402300800", b"1e9", b""]),
    st.sampled_from([b"+0000", b"-0030", b"+9999", b"+123456", b"-2147483648", b"x", b""]),
).map(b" ".join)


@examples(8)
@given(
    st.lists(
        st.tuples(SIGNATURES, SIGNATURES, st.sampled_from([b"", b"UTF-16", b"none"]), texts),
        min_size=1,
        max_size=3,
    )
)
def test_malformed_commits_are_read(malformed):
    with tempfile.TemporaryDirectory() as folder:
        story = ScriptedRepository(folder)
        for step in range(4):
            story.commit("Work", {"a.py": code(step), ".mailmap": "b <b@example.invalid> <c>\n"})
        story.build()
        tip, *trees = story.git("rev-parse", "HEAD~3", "HEAD~2:", "HEAD~1:", "HEAD:").split()
        for tree, (author, committer, encoding, message) in zip(trees, malformed, strict=False):
            commit = b"tree %s\nparent %s\nauthor %s\ncommitter %s\n%s\nFix a crash\n%s" % (
                *(tree.encode(), tip.encode(), author, committer),
                *(encoding and b"encoding %s\n" % encoding, message),
            )
            write = ("hash-object", "-w", "-t", "commit", "--literally", "--stdin")
            tip = story.git(*write, input=commit)
        assert fixes(folder, tip, cache=False)["revision"] == tip


def test_a_damaged_history_entry_changes_no_answer(tangled, columns, tmp_path):
    cached = Settings(cache_dir=tmp_path)
    expected = columns(read_history(tangled.path, settings=cached))
    [entry] = tmp_path.glob("entries/history-*")
    whole = entry.read_bytes()

    def check(content):
        entry.write_bytes(content)
        assert columns(read_history(tangled.path, settings=cached)) == expected

    # The header of the longest array, saying that it is shorter.
    shortened, count = re.subn(rb"(?<='shape': \()9(?=\d{3})", b"1", whole)
    assert count == 1
    check(shortened)
    examples(10)(given(damage)(lambda edits: check(damaged(whole, edits))))()


@examples(50)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-200, 200), st.integers(0, 255))))
def test_a_damaged_blob_cache_gives_right_values_or_none(flips):
    values = {f"key{n}": b"value%d" % n for n in range(30)}
    with tempfile.TemporaryDirectory() as folder:
        cache = BlobCache(Settings(cache_dir=Path(folder)), "fuzz")
        cache.put(values)
        [entry] = Path(folder).glob("entries/*")
        content = bytearray(entry.read_bytes())
        # SQLite keeps its structure at the two ends of each page.
        for page, offset, byte in flips:
            content[(page * 4096 + offset) % len(content)] = byte
        entry.write_bytes(content)
        assert cache.get(values).items() <= values.items()
        cache.put(values)
        assert cache.get(values).items() <= values.items()
