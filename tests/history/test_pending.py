import shutil

import pytest

from faultcast.core.errors import InputError
from faultcast.history.pending import with_change, with_commits
from faultcast.history.read import read_history
from tests.support.repositories import code, git


def last_change(history):
    changes = history.changes
    rows = range(history.changes_until(history.head - 1), len(changes))
    return {history.paths[changes.path[r]]: (changes.added[r], changes.deleted[r]) for r in rows}


@pytest.fixture
def branched(story):
    story.branch("topic")
    story.append("First", "app.py", branch="topic")
    story.append("Second", "app.py", "new.py", branch="topic", author="b")
    return story.build(checkout=True)


def test_a_range_as_one_change(branched):
    history = with_change(read_history(branched), "topic")
    assert len(history.commits) == 2
    assert last_change(history) == {"app.py": (2, 0), "new.py": (1, 0)}
    assert history.authors[history.commits.author[-1]].name == "author-b"


def test_a_range_commit_by_commit(branched, columns):
    history = with_commits(read_history(branched), "topic")
    assert columns(history) == columns(read_history(branched, "topic"))


def test_only_staged_changes_are_pending(branched):
    (branched / "app.py").write_bytes(code(*range(1, 30)).encode())
    (branched / "untracked.py").write_bytes(b"a = 1\n")
    git(branched, "add", "app.py")
    (branched / "app.py").write_bytes(b"")
    assert last_change(with_change(read_history(branched))) == {"app.py": (0, 1)}


def test_a_hook_sees_the_temporary_index(branched, monkeypatch):
    index = branched / ".git" / "index"
    git(branched, "rm", "-q", "app.py")
    monkeypatch.setenv("GIT_INDEX_FILE", str(shutil.copy(index, index.with_name("next"))))
    git(branched, "reset", "-q")
    assert last_change(with_change(read_history(branched))) == {"app.py": (0, 30)}


def test_a_conflict_is_named(branched):
    blob = git(branched, "rev-parse", "HEAD:app.py")
    git(branched, "update-index", "--index-info", input=f"100644 {blob} 2\tboth.py\n".encode())
    with pytest.raises(InputError, match=r"both\.py has a merge conflict"):
        with_change(read_history(branched))
