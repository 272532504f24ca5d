import numpy as np
import pytest

from faultcast.datasets.snapshots.functions import function_snapshots
from faultcast.datasets.snapshots.spans import Spans
from faultcast.history.read import read_history
from tests.support.repositories import ScriptedRepository
from tests.support.snapshots import function

FIRST, SECOND = function("first", 1, 2, 3), function("second", 4, 5, 6)
NEW = function("new", *range(10, 30))


@pytest.fixture
def story(tmp_path):
    story = ScriptedRepository(tmp_path / "repo")
    story.commit("Start", {"a.py": FIRST + SECOND, "notes.lua": "x = 1\n"})
    return story


def edit(story, message, old, new, **options):
    text = story.files(options.get("branch"))["a.py"]
    assert old in text
    return story.commit(message, {"a.py": text.replace(old, new)}, **options)


def by_name(story, column, at):
    history = read_history(story.build())
    [taken] = function_snapshots(history, [history.commits.sha.index(story.sha(at))])
    values = taken.later_fixes if column == "later_fixes" else taken.features[column]
    return dict(zip(taken.places["name"], values.tolist(), strict=True))


def test_past_fixes_stay_with_a_function_as_lines_move(story):
    edit(story, "Fix a crash", "x, 5", "x, 50")
    last = edit(story, "Add a function", "def second", NEW + "def second", day=100)
    assert by_name(story, "fixes", last) == {"first": 0, "new": 0, "second": 1}
    assert by_name(story, "age_days", last) == {"first": 100, "new": 0, "second": 100}
    assert by_name(story, "file_fixes_last_year", last)["new"] == 1


def test_later_fixes_find_a_function_after_lines_move(story):
    start = story.append("Add an option", "notes.lua")
    edit(story, "Add a function", "def second", NEW + "def second")
    edit(story, "Fix a crash", "x, 5", "x, 50")
    edit(story, "Fix a leak", "x, 15", "x, 150")
    story.append("Add an option", "notes.lua", day=400)
    assert by_name(story, "later_fixes", start) == {"first": 0, "second": 1}


def test_a_later_fix_is_found_on_a_branch_that_began_earlier(story):
    story.branch("topic")
    edit(story, "Fix a crash", "x, 2)", "x, 200)", branch="topic")
    moved = edit(story, "Add a function", "def first", NEW + "def first")
    story.merge("topic", files={"a.py": NEW + story.files("topic")["a.py"]})
    story.append("Add an option", "notes.lua", day=400)
    assert by_name(story, "later_fixes", moved) == {"new": 0, "first": 1, "second": 0}


def test_a_line_belongs_to_its_innermost_function(story):
    nested = "def outer():\n    def inner():\n        return 1\n    return inner\n"
    story.commit("Rewrite", {"a.py": nested})
    last = edit(story, "Fix a crash", "return 1", "return 2")
    assert by_name(story, "lines", last) == {"outer": 2, "outer.inner": 2}
    assert by_name(story, "fixes", last) == {"outer": 0, "outer.inner": 1}


@pytest.mark.parametrize(
    ("hunk", "spans"),
    [
        ((2, 0, 2, 3), [(0, 2, 0), (5, 7, 1)]),
        ((1, 0, 1, 3), [(0, 5, 0), (5, 7, 1)]),
        ((0, 2, 0, 0), [(0, 2, 1)]),
        ((1, 2, 1, 4), [(0, 3, 0), (3, 6, 1)]),
    ],
    ids=["added between", "added within", "deleted", "replaced across"],
)
def test_spans_move_with_a_hunk(hunk, spans):
    moved = Spans.of(np.array([0, 0, 1, 1])).moved(*np.array([hunk]).T)
    assert list(zip(moved.start, moved.end, moved.unit, strict=True)) == spans
