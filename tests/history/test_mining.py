import tempfile
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultcast.core.settings import Settings
from faultcast.history.log_cache import LOG_VERSION
from faultcast.history.mining import diff_stream, miner, patches, store
from faultcast.history.mining.log import TABLES
from faultcast.history.origins import find_origins
from faultcast.history.read import read_history
from faultcast.history.records import Depth
from tests.support.generated_histories import tangled_history
from tests.support.repositories import DAY, START, Entry, ScriptedRepository, code

FRESH = Settings(cache=False)


def subjects_of(history, path):
    """The counted commits in the history of the file now at a path."""
    tree, changes = history.tree(), history.changes
    rows = (changes.file == tree.file[tree.path.index(path)]) & changes.counted
    return [history.commits.subject(commit) for commit in changes.commit[rows]]


def test_history_follows_renames_and_forgets_deleted_paths(story):
    story.append("Add others", "old.py")
    story.rename("app.py", "src/app.py")
    story.commit("Move and edit", {"src/app.py": None, "lib/main.py": code(*range(31))})
    story.commit("Reuse the name", {"app.py": code(*"xyz"), "old.py": None})
    history = read_history(story.build())
    assert history.tree().path == ["app.py", "lib/main.py"]
    assert subjects_of(history, "lib/main.py") == ["Start", "Move and edit"]
    assert subjects_of(history, "app.py") == ["Reuse the name"]
    assert history.tree(1).path == ["app.py", "old.py"]


def test_a_restored_file_keeps_its_history(story):
    story.commit("Drop", {"app.py": None})
    story.commit("Restore", {"app.py": code(*range(30))})
    assert subjects_of(read_history(story.build()), "app.py") == ["Start", "Drop", "Restore"]


def test_an_edit_on_a_branch_follows_a_rename_on_the_main_line(story):
    story.branch("topic")
    story.append("Extend", "app.py", branch="topic")
    story.rename("app.py", "main.py")
    story.merge("topic", files={"app.py": None, "main.py": story.files("topic")["app.py"]})
    history = read_history(story.build())
    assert subjects_of(history, "main.py") == ["Start", "Extend"]
    assert history.tree().lines.tolist() == [31]


def test_a_repository_merged_in_under_a_folder_keeps_its_history(story):
    story.commit("Start the library", {"app.py": code(*"abc")}, branch="library")
    story.append("Extend the library", "app.py", branch="library")
    story.commit("Import", {"lib/app.py": story.files("library")["app.py"]}, merging=["library"])
    history = read_history(story.build())
    assert subjects_of(history, "lib/app.py") == ["Start the library", "Extend the library"]
    assert subjects_of(history, "app.py") == ["Start"]


def test_each_change_counts_once_through_merges_and_cherry_picks(story):
    for name in ("one", "two", "stable"):
        story.branch(name)
    story.append("First", "one.py", branch="one")
    story.append("Second", "two.py", branch="two")
    story.merge("one", "two")
    mended = {"app.py": code("x", *range(1, 30))}
    story.commit("Fix a crash", mended, authored=5)
    story.commit("Fix a crash", mended, authored=5, branch="stable")
    story.merge("stable")
    history = read_history(story.build())
    assert [subjects_of(history, path) for path in history.tree().path] == [
        ["Start", "Fix a crash"],
        ["First"],
        ["Second"],
    ]
    assert "copy of an earlier commit" in history.why[history.head - 1]


def test_a_branch_counts_from_its_merge(story):
    story.branch("topic")
    story.append("Early work", "early.py", branch="topic", day=1)
    story.append("Main line", "app.py", day=10)
    story.merge("topic", day=20)
    history = read_history(story.build())
    assert ((history.commits.landed - START) // DAY).tolist() == [0, 10, 20, 20]
    assert ((history.commits.time - START) // DAY).tolist() == [0, 10, 1, 20]
    assert history.tree(history.commit_at(START + 19 * DAY)).path == ["app.py"]


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ([5, 3, 8, 9, 10], [5, 5, 8, 9, 10]),
        ([-START / DAY, 3, -START / DAY, 9, 10], [3, 3, 3, 9, 10]),
        ([1, 29_000, 3, 4, 29_000], [1, 1, 3, 4, 4]),
        ([1, 900, 3, 4, 5], [1, 1, 3, 4, 5]),
        ([29_000, 29_001], [29_000, 29_001]),
    ],
    ids=["out of order", "1970", "2099", "one far ahead", "all in 2099"],
)
def test_absurd_dates_give_no_negative_age(tmp_path, days, expected):
    story = ScriptedRepository(tmp_path)
    for day in days:
        story.append("Work", "a.py", day=day)
    history = read_history(story.build())
    assert ((history.commits.landed - START) // DAY).tolist() == expected
    assert (history.commits.time <= history.now).all()
    assert (history.commits.time > START).all()


@pytest.mark.skipif("sys.platform == 'win32'", reason="git refuses these names there")
def test_odd_paths_and_encodings_survive(story):
    names = ["a b.py", 'q"uote.py', "t\tab.py", "é/ü.py", "new\nline.py", "b\\ack.py", ":colon.py"]
    story.commit("Ajouté", {name: code(n) for n, name in enumerate(names)})
    story.commit(b"Fix caf\xe9 crash", {b"caf\xe9.py": b"s = '\xe9'\r\nt = 2\r\nu = 3"})
    history = read_history(story.build())
    lines = dict(zip(history.tree().path, history.tree().lines, strict=True))
    assert lines == {"app.py": 30, "caf\\xe9.py": 3, **dict.fromkeys(names, 1)}
    assert history.commits.message[1:] == ["Ajouté", "Fix caf\\xe9 crash"]


@pytest.mark.parametrize("chunk", [7, 2**20])
def test_text_that_looks_like_git_output_is_text(story, monkeypatch, chunk):
    monkeypatch.setattr(diff_stream, "_CHUNK_BYTES", chunk)
    mimic = "diff --git a/x b/x\n@@ -1,9 +1,9 @@\n\x01\n:100644 x\n-- a/x\n++ b/x\nBinary files x\n"
    story.commit(f"Mimic\n\n{mimic}commit {'1' * 40}", {"mimic.py": mimic})
    story.commit("Shorten", {"mimic.py": "x = 1\n"})
    changes = read_history(story.build()).changes
    assert (changes.added.tolist(), changes.deleted.tolist()) == ([30, 7, 1], [0, 0, 7])


def test_what_is_not_source_text_is_passed_over(story):
    others = {"link.py": Entry("120000", "app.py"), "module.py": Entry("160000", "1" * 40)}
    story.commit("Add", {**others, "empty.py": "", "binary.py": b"\0\1\2\n"})
    story.commit("Fix the mode bug", {"app.py": Entry("100755", code(*range(30)))})
    story.commit("Unlink", {"link.py": code(*"ab"), "notes.txt": code(*"cde")})
    story.rename("notes.txt", "notes.py")
    history = read_history(story.build())
    assert history.tree(2).path == ["app.py"]
    assert dict(zip(history.tree().path, history.tree().lines, strict=True)) == {
        "app.py": 30,
        "link.py": 2,
        "notes.py": 3,
    }
    assert subjects_of(history, "app.py") == ["Start"]
    assert not history.commits.is_fix.any()


def test_a_file_over_the_limit_is_left_out_with_a_note(story):
    story.commit("Add a table", {"table.c": b"1,\n" * (store.MAX_FILE_BYTES // 3 + 1)})
    history = read_history(story.build())
    assert history.tree().path == ["app.py"]
    assert history.notes == ["Left out the lines of file versions that are over 8 MiB: table.c."]


def test_a_huge_commit_keeps_its_renames(tmp_path):
    count = patches.RENAME_CANDIDATES + 100
    story = ScriptedRepository(tmp_path)
    story.commit("Add", {f"old/f{n}.py": code(*range(n, n + 9)) for n in range(count)})
    moved = {f"new/f{n}.py": code(*range(n, n + 10)) for n in range(count)}
    story.commit("Move", dict.fromkeys(story.files()) | moved)
    history = read_history(story.build())
    assert len(history.tree()) == history.file_count == count


@pytest.mark.parametrize(
    ("name", "before", "after", "depth"),
    [
        ("a.c", "f(a, b);\n", "f(a,\n  b);\r\n\n", Depth.WHITESPACE),
        ("a.c", "/*\n * one\n */\nf();\n", "/*\n * two\n */\nf(); // why\n", Depth.COMMENTS),
        ("a.c", "*p = 1;\n", "*p = 2;\n", Depth.CODE),
        ("a.c", "#if A\n", "#if B\n", Depth.CODE),
        ("a.c", "/* x */ f(1);\n", "/* x */ f(2);\n", Depth.CODE),
        ("a.c", 'f("a // b");\n', 'f("a // c");\n', Depth.CODE),
        ("a.c", 'f("a b");\n', 'f("ab");\n', Depth.CODE),
        ("a.c", "lock();\nx++;\ny++;\n", "x++;\ny++;\nlock();\n", Depth.CODE),
        ("a.c", "if (a) {\n}\nb();\nc();\n", "if (a) {\nb();\nc();\n}\n", Depth.PUNCTUATION),
        ("a.js", "f('a')\n", 'f("a");\n', Depth.PUNCTUATION),
        ("a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n", Depth.INDENTATION),
        ("a.py", '"""\nReturns the sum.\n"""\n', '"""\nReturns a total.\n"""\n', Depth.COMMENTS),
        ("a.py", "return a if b else c\n", "return a if not b else c\n", Depth.CODE),
        ("a.py", "x = 4 // 2\n", "x = 4 // 3\n", Depth.CODE),
    ],
)
def test_depth_of_a_change(story, name, before, after, depth):
    story.commit("Before", {name: before})
    story.commit("After", {name: after})
    assert read_history(story.build(), settings=FRESH).changes.depth[-1] == depth


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_appending_commits_changes_no_earlier_row(seed):
    with tempfile.TemporaryDirectory() as folder:
        repo = tangled_history(folder, seed).build()
        whole = read_history(repo, settings=FRESH)
        at = int(whole.commits.landing[len(whole.commits) // 3])
        past = read_history(repo, whole.commits.sha[at], FRESH)
    for table in ("commits", "changes", "hunks"):
        for name, column in vars(getattr(past, table)).items():
            assert list(column) == list(getattr(getattr(whole, table), name)[: len(column)]), name
    assert len(past.changes) == whole.changes_until(at)
    assert past.tree().blob == whole.tree(at).blob
    known = {fix: found for fix, found in find_origins(whole).by_fix().items() if fix <= at}
    assert find_origins(past).by_fix() == known


def test_batches_do_not_show(tmp_path, monkeypatch, columns):
    repo = tangled_history(tmp_path, seed=3).build()
    expected = columns(read_history(repo, settings=FRESH))
    monkeypatch.setattr(miner, "BATCH_COMMITS", 4)
    assert columns(read_history(repo, settings=FRESH)) == expected


def test_the_cache_version_changes_with_what_is_mined(tmp_path):
    log = read_history(tangled_history(tmp_path, seed=4).build(), settings=FRESH).log
    content = [
        np.asarray(column).tolist()
        for name in TABLES
        for column in vars(getattr(log, name)).values()
    ]
    # A new checksum needs a new LOG_VERSION, or users keep stale logs.
    assert (LOG_VERSION, zlib.crc32(repr(content).encode())) == ("5d0c84af", 18075282)
