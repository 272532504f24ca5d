import pytest

import faultcast
from faultcast import InputError
from faultcast.datasets.commits.ranges import resolve_range
from faultcast.history.repository import open_repository
from tests.support.repositories import ScriptedRepository, git


def forked(path, main="main"):
    """A checked-out topic of two commits, and a default branch that has moved on."""
    story = ScriptedRepository(path, main=main)
    story.append("Start", "a.py")
    fork = story.append("Extend", "a.py")
    story.branch("topic")
    story.append("Move on", "c.py")
    story.append("Add b", "b.py", branch="topic")
    head = story.append("Extend b", "b.py", branch="topic")
    story.build()
    story.git("checkout", "-q", "-f", "topic")
    return story, (story.sha(fork), story.sha(head))


def ends(path, written=None):
    return resolve_range(open_repository(path), written)


def test_every_spelling_starts_at_the_merge_base(tmp_path):
    story, expected = forked(tmp_path)
    for written in (None, "main", "main..", "main..topic", "main...topic", "HEAD~2..HEAD"):
        assert ends(tmp_path, written) == expected
    assert ends(tmp_path, "topic^!") == (story.git("rev-parse", "topic~1"), expected[1])
    story.git("checkout", "-q", "--detach")
    assert ends(tmp_path) == expected


@pytest.mark.parametrize("name", ["master", "trunk", "stable/2"])
def test_the_default_branch_may_have_any_name(tmp_path, name):
    story, expected = forked(tmp_path / "origin", name)
    assert ends(story.path) == expected
    story.git("checkout", "-q", name)
    story.git("branch", "main", "topic~1")
    git(tmp_path, "clone", "-q", "-b", "topic", story.path, "clone")
    assert ends(tmp_path / "clone") == expected


def test_a_stale_local_default_branch_does_not_widen_the_change(tmp_path):
    story, expected = forked(tmp_path)
    story.git("update-ref", "refs/remotes/origin/main", "main")
    story.git("branch", "-f", "main", "main~2")
    assert ends(tmp_path) == expected


def test_on_the_default_branch_the_change_is_what_is_not_pushed(tmp_path):
    story, (fork, _) = forked(tmp_path)
    story.git("checkout", "-q", "main")
    with pytest.raises(InputError, match="HEAD has no commit that main lacks"):
        ends(tmp_path)
    story.git("update-ref", "refs/remotes/origin/main", fork)
    assert ends(tmp_path) == (fork, story.git("rev-parse", "main"))


def test_ranges_that_mean_nothing_are_refused(tmp_path):
    story, _ = forked(tmp_path, "stable")
    story.append("Begin again", "z.py", branch="apart")
    story.build()
    causes = {None: "Cannot tell which branch", "apart": "no commit in common", "--all": "named"}
    for written, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            ends(tmp_path, written)


def test_what_was_merged_in_from_the_default_branch_is_not_part_of_the_change(tmp_path):
    story, _ = forked(tmp_path)
    story.commit("Merge main", {"c.py": story.files()["c.py"]}, branch="topic", merging=["main"])
    story.build()
    [file] = faultcast.diff(tmp_path)["files"]
    assert (file["path"], file["status"], file["added"]) == ("b.py", "added", 2)
    commits = faultcast.diff(tmp_path, each=True)["commits"]
    assert [commit["subject"] for commit in commits] == ["Add b", "Extend b"]


def test_a_commit_may_be_named_by_its_message(tmp_path):
    story, (fork, head) = forked(tmp_path)
    assert open_repository(tmp_path).resolve(":/Extend b") == head
    assert ends(tmp_path, "main..:/Extend b") == (fork, head)
    assert ends(tmp_path, ":/Extend b^!") == (story.git("rev-parse", "topic~1"), head)
    with pytest.raises(InputError, match="no commit named ':/Absent'"):
        ends(tmp_path, ":/Absent")


def test_the_first_commit_alone_has_no_base(tmp_path):
    forked(tmp_path)
    with pytest.raises(InputError, match="main~2 has no parent"):
        ends(tmp_path, "main~2^!")
