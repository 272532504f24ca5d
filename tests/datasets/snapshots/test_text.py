import numpy as np
import pytest

from faultcast.datasets.snapshots.text import COUNTS, measure_text, read_texts
from faultcast.history.read import read_history
from faultcast.history.repository import Repository
from tests.support.repositories import ScriptedRepository


def counts(path, text):
    return dict(zip(COUNTS, np.frombuffer(measure_text(path, text), "<u4").tolist(), strict=False))


def test_counts_of_a_small_file():
    text = b"// TODO: if ever\nif (isReady && ready_flag) {\n  go();\n  go();\n}\n"
    assert counts("a.c", text) == {
        "distinct_lines": 3,
        "distinct_names": 5,
        "distinct_words": 5,
        "parentheses": 3,
        "decisions": 2,
        "todos": 1,
    }


@pytest.mark.parametrize(
    ("path", "padding"),
    [
        ("a.py", b'"""Prose (if any)\n\nfor readers."""\n# while (true)\n\n'),
        ("a.java", b"/**\n * Prose (if any)\n */\n"),
        ("a.rs", b"#[cfg(test)]\nmod tests {\n    fn works() { if x {} }\n}\n"),
        ("a.lua", b"-- prose (if any)\n"),
    ],
)
def test_comments_docstrings_and_inline_tests_are_not_code(path, padding):
    assert measure_text(path, b"run(x)\n" + padding) == measure_text(path, b"run(x)\n")


def test_line_endings_and_encodings_do_not_matter():
    text = "say('h\u00e9')\n# note\nstop()\n"
    assert counts("a.rb", text.replace("\n", "\r\n").encode("latin-1")) == counts(
        "a.rb", text.encode()
    )


def test_a_blob_is_read_once(tmp_path, monkeypatch):
    story = ScriptedRepository(tmp_path / "repo")
    story.commit("Start", {"a.py": "first(word)\n", "b.py": "# nothing\n", "c.py": "word\n"})
    history = read_history(story.build())
    [fresh] = read_texts(history, [history.tree()])
    monkeypatch.delattr(Repository, "read_blobs")
    [kept] = read_texts(history, [history.tree()])
    assert kept.row.tolist() == fresh.row.tolist() == [0, 0, 2]
    assert kept.word[2] in kept.word[:2]
    assert kept.counts["distinct_words"].tolist() == [2, 0, 1]
