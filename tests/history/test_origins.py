import tempfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultcast.core.settings import Settings
from faultcast.history.origins import find_origins
from faultcast.history.read import read_history
from faultcast.history.repository import open_repository
from faultcast.history.trace import trace_commit
from tests.support.generated_histories import tangled_history
from tests.support.repositories import code


def replace_line(story, message, old, new, path="app.py", **options):
    assert old in story.files()[path]
    return story.commit(message, {path: story.files()[path].replace(old, new)}, **options)


def assert_origin(story, *marks):
    """Of the last commit, both from the whole history and from that of its own files."""
    history = read_history(story.build())
    traced = trace_commit(open_repository(story.path), "HEAD", Settings())
    for source, origins in ((history, find_origins(history)), traced):
        found = origins.by_fix().get(source.head, [])
        assert [source.commits.sha[row] for row in found] == list(map(story.sha, marks))


@pytest.fixture
def bug(story):
    return replace_line(story, "Speed up", code(5), code("bug"))


def test_the_origin_wrote_the_line_that_the_fix_rewrites(story, bug):
    replace_line(story, "Unrelated", code(25), code("other"))
    story.rename("app.py", "lib/app.py")
    story.rename("lib/app.py", "lib/main.py")
    replace_line(story, "Fix a crash", code("bug"), code(5), "lib/main.py")
    assert_origin(story, bug)


@pytest.mark.parametrize("rest", [code(*range(10, 30)), None], ids=["split", "dissolved"])
def test_a_line_moved_to_another_file_keeps_its_origin(story, bug, rest):
    story.commit("Add a helper", {"util.py": code(*range(100, 160))})
    moved = code(*range(5), "bug", *range(6, 10))
    story.commit("Split", {"app.py": rest, "util.py": story.files()["util.py"] + moved})
    story.commit("Split again", {"util.py": code(*range(100, 160)), "new.py": f"# Parts\n{moved}"})
    replace_line(story, "Fix a crash", code("bug"), code(5), "new.py")
    assert_origin(story, bug)


def test_a_copy_and_a_lone_line_belong_to_whoever_put_them_there(story, bug):
    copied = story.commit("Copy", {"copy.py": code(*range(3, 5), "bug", *range(6, 9))})
    replace_line(story, "Fix a crash", code("bug"), code(5), "copy.py")
    assert_origin(story, copied)
    files = {"app.py": code(*range(10, 30)), "lone.py": code("x", "y", "bug", "z")}
    rewritten = story.commit("Rework", files)
    replace_line(story, "Fix another crash", code("bug"), code(5), "lone.py")
    assert_origin(story, rewritten)


@pytest.mark.parametrize(("day", "fresh_wins"), [(100, False), (399, True)])
def test_only_a_much_fresher_neighbour_outweighs_the_rewritten_line(story, bug, day, fresh_wins):
    neighbour = replace_line(story, "Beside it", code(6), code("other"), day=day)
    replace_line(story, "Fix a crash", code("bug"), code(5), day=400)
    assert_origin(story, neighbour if fresh_wins else bug)


def test_a_fix_that_only_adds_is_traced_from_its_context(story, bug):
    replace_line(story, "Unrelated", code(25), code("other"))
    replace_line(story, "Fix a crash", code("bug"), code("guard", "bug"))
    assert_origin(story, bug)


def test_whitespace_and_comments_are_never_the_origin(story, bug):
    spaced = code("bug").replace(" = ", "=")
    replace_line(story, "Tidy", code("bug"), f"\n{spaced}")
    replace_line(story, "Explain", spaced, f"# why\n{spaced}")
    replace_line(story, "Fix a crash", f"\n# why\n{spaced}", code(5))
    assert_origin(story, bug)


def test_mass_reformatting_is_no_churn_and_no_origin(story, bug):
    story.append("Add", *(f"part{n}.py" for n in range(5)))
    quoted = {path: text.replace("'", '"') for path, text in story.files().items()}
    story.commit("Use a tool", quoted)
    replace_line(story, "Fix a crash", code("bug").replace("'", '"'), code(5))
    assert_origin(story, bug)
    changes = read_history(story.path).changes
    assert not changes.counted[changes.commit == 3].any()


def test_ignored_revisions_may_be_short_or_unknown(story, bug):
    renamed = replace_line(story, "Rename a function", "compute", "work")
    listing = f"# why\n{story.sha(renamed)[:8]} # short\n{'0' * 40}\nnonsense\n"
    story.commit("Ignore it", {".git-blame-ignore-revs": listing})
    replace_line(story, "Fix a crash", "work('bug')", "work(5)")
    assert_origin(story, bug)
    assert not read_history(story.path).commits.counted[2]


def test_the_origin_is_found_behind_a_merge(story):
    story.branch("topic")
    bug = story.commit("Speed up", {"app.py": code("bug", *range(1, 30))}, branch="topic")
    story.commit("Extend", {"app.py": code(*range(31))})
    story.merge("topic", files={"app.py": code("bug", *range(1, 31))})
    replace_line(story, "Fix a crash", code("bug"), code(0))
    assert_origin(story, bug)


@pytest.mark.parametrize("path", ["part.py", "lib/part.py"], ids=["edited", "moved"])
def test_a_file_that_one_side_of_a_merge_lacks(story, path):
    story.commit("Start a library", {"part.py": code(*"abc")}, branch="library")
    bug = story.commit("Speed up", {"part.py": code("a", "bug", "c")}, branch="library")
    top = code(*range(20)) if path == "part.py" else ""
    story.commit("Import", {path: top + code("a", "bug", "c")}, merging=["library"])
    replace_line(story, "Fix a crash", code("bug"), code("b"), path)
    assert_origin(story, bug)


@pytest.mark.parametrize(
    "message",
    [
        'Check the length\n\nFixes: {sha:.12} ("Add a caller (#7)")',
        "Fix a crash introduced in {sha:.7}",
        "Fix a regression from #7",
        'Revert "Add a caller (#7)"\n\nThis reverts commit {sha}.',
        'Revert "Add a caller (#7)"',
    ],
)
def test_an_origin_named_in_the_message_wins(story, bug, message):
    named = story.append("Add a caller (#7)", "caller.py")
    replace_line(story, message.format(sha=story.sha(named)), code("bug"), code(5))
    assert_origin(story, named)
    history = read_history(story.path)
    assert find_origins(history, use_messages=False).by_fix() == {3: [1]}


def test_an_unknown_name_falls_back_on_the_diff(story, bug):
    replace_line(story, "Fix a crash introduced in 1234567", code("bug"), code(5))
    assert_origin(story, bug)


@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_tracing_one_commit_agrees_with_the_whole_history(seed):
    with tempfile.TemporaryDirectory() as folder:
        fresh = Settings(cache=False)
        whole = read_history(tangled_history(folder, seed).build(), settings=fresh)
        expected = find_origins(whole).by_fix()
        for fix in np.flatnonzero(whole.commits.is_fix)[-3:]:
            history, origins = trace_commit(whole.repository, whole.commits.sha[fix], fresh)
            found = {history.commits.sha[row] for row in origins.origin}
            assert found == {whole.commits.sha[row] for row in expected.get(fix, [])}
