import tempfile

from hypothesis import given
from hypothesis import strategies as st

from faultcast.core.settings import Settings
from faultcast.history.line_history import past_hunks
from faultcast.history.ownership import line_owners
from faultcast.history.read import read_history
from tests.support.generated_histories import tangled_history
from tests.support.repositories import ScriptedRepository, code


def owners(history, path, **options):
    tree = history.tree()
    [(_, rows)] = line_owners(history, [tree.version[tree.path.index(path)]], **options)
    return [history.commits.sha[commit] for commit in history.changes.commit[rows]]


def blame(story, path):
    rows = story.git("blame", "-l", "-s", "--root", "HEAD", "--", path).splitlines()
    return [row.split()[0] for row in rows]


@given(st.integers(0, 10**6))
def test_plain_ownership_agrees_with_git_blame(seed):
    with tempfile.TemporaryDirectory() as folder:
        story = tangled_history(folder, seed)
        history = read_history(story.build(), settings=Settings(cache=False))
        assert history.tree().path == sorted(story.files())
        for path in story.files():
            assert owners(history, path, plain=True) == blame(story, path)


def test_a_merge_owns_only_the_lines_that_no_parent_has(tmp_path):
    story = ScriptedRepository(tmp_path)
    first = story.commit("Start", {"a.py": code(*"abc")})
    story.branch("topic")
    topic = story.commit("Top", {"a.py": code(*"Tabc")}, branch="topic")
    main = story.commit("Bottom", {"a.py": code(*"abcB")})
    merge = story.merge("topic", files={"a.py": code(*"TabMcB")})
    expected = [story.sha(mark) for mark in (topic, first, first, merge, first, main)]
    assert owners(read_history(tmp_path), "a.py") == expected


def test_lines_keep_their_owner_when_indented_or_moved(tmp_path):
    story = ScriptedRepository(tmp_path)
    first = story.commit("Start", {"a.py": code(*"abcd")})
    second = story.commit("Guard", {"a.py": f"if ready:\n    {code('a')}{code(*'cdb')}"})
    history = read_history(story.build())
    assert owners(history, "a.py") == [story.sha(second)] + [story.sha(first)] * 4
    assert owners(history, "a.py", plain=True) == blame(story, "a.py")


def test_past_hunks_are_placed_in_the_present_lines(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"a.py": code(*"abcdef")})
    story.commit("Rewrite e", {"a.py": code(*"abcdEf")})
    story.branch("topic")
    story.commit("Rewrite b", {"a.py": code(*"aBcdEf")}, branch="topic")
    story.commit("Prepend", {"a.py": code(*"123abcdEf")})
    story.merge("topic", files={"a.py": code(*"123aBcdEf")})
    story.commit("Rewrite e again, and append", {"a.py": code(*"123aBcdXfz")})
    story.commit("Drop c", {"a.py": code(*"123aBdXfz")})
    history = read_history(story.build())

    past = past_hunks(history, history.tree().version[0])

    counted = history.changes.counted[past.change]
    subjects = map(history.commits.subject, history.changes.commit[past.change[counted]])
    assert list(zip(subjects, past.start[counted], past.end[counted], strict=True)) == [
        ("Start", 3, 8),
        ("Rewrite e", 6, 7),
        ("Prepend", 0, 3),
        ("Rewrite b", 4, 5),
        ("Rewrite e again, and append", 6, 7),
        ("Rewrite e again, and append", 8, 9),
        ("Drop c", 5, 5),
    ]
