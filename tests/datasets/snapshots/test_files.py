from itertools import pairwise

import numpy as np
import pytest

from faultcast.core.snapshot import HORIZON
from faultcast.datasets.snapshots.dates import past_cutoffs
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.datasets.snapshots.functions import function_snapshots
from faultcast.history.read import read_history
from tests.support.generated_histories import tangled_history
from tests.support.repositories import ScriptedRepository, code
from tests.support.snapshots import uneven_project


@pytest.fixture
def story(tmp_path):
    story = ScriptedRepository(tmp_path / "repo")
    story.commit("Start", {f"src/{name}.py": code(*range(20)).replace("v", name) for name in "ab"})
    return story


def taken(story, at=None):
    history = read_history(story.build())
    return file_snapshots(history, [history.head if at is None else at])[0]


def feature(snapshot, name):
    return dict(zip(snapshot.paths, snapshot.features[name].tolist(), strict=True))


def test_a_fix_counts_half_after_one_half_life(story):
    fix = story.append("Fix a crash", "src/a.py", day=10, author="b")
    story.append("Add an option", "src/b.py", day=375)
    snapshot = taken(story)
    assert feature(snapshot, "fixes_h12") == pytest.approx({"src/a.py": 0.5, "src/b.py": 0})
    assert feature(snapshot, "fixes_last_year")["src/a.py"] == 0
    assert feature(snapshot, "authors") == {"src/a.py": 2, "src/b.py": 1}
    assert feature(snapshot, "days_since_change") == {"src/a.py": 365, "src/b.py": 0}
    assert snapshot.evidence["latest_fix"] == [story.sha(fix), ""]


def test_a_burst_counts_for_less_than_a_habit(story):
    for day in range(30, 300, 30):
        story.append("Add an option", "src/a.py", day=day)
    for _ in range(9):
        story.append("Add an option", "src/b.py", day=300)
    snapshot = taken(story)
    assert len(set(feature(snapshot, "commits").values())) == 1
    assert (
        feature(snapshot, "busy_months")["src/a.py"]
        > 7 * feature(snapshot, "busy_months")["src/b.py"]
    )


def test_labels_follow_renames_and_end_with_the_horizon(story):
    story.rename("src/a.py", "lib/moved.py", day=5)
    story.append("Fix a crash", "lib/moved.py", day=100)
    story.append("Fix a leak", "lib/moved.py", day=365)
    story.append("Fix a crash", "src/b.py", day=366)
    first = taken(story, at=0)
    assert first.paths == ["src/a.py", "src/b.py"]
    assert first.later_fixes.tolist() == [2, 0]
    assert feature(taken(story), "commits")["lib/moved.py"] == 3


def test_fixes_are_unknown_until_the_whole_horizon_has_passed(story):
    story.append("Fix a crash", "src/a.py", day=364)
    assert taken(story, at=0).later_fixes is None


def test_a_file_learns_from_its_neighbours_but_not_from_itself(story):
    added = ["src/c.py", "other/d.py", "other/e.py", "lone/f.py"]
    story.commit("Add more", dict.fromkeys(added, code(*range(20))))
    for _ in range(5):
        story.append("Fix a crash", "src/a.py")
        story.append("Fix a crash", "lone/f.py")
    snapshot = taken(story)
    rates = feature(snapshot, "folder_fixes")
    assert rates["src/c.py"] > rates["other/d.py"]
    assert rates["lone/f.py"] == 1
    assert feature(snapshot, "folder_fixes_last_year")["src/c.py"] == 5


def test_a_new_file_takes_after_those_that_share_its_words(story):
    texts = {"lock": "acquireMutex(thread_pool)\n", "view": "renderPage(title_font)\n"}
    story.commit("Add more", {f"src/{name}.py": text for name, text in texts.items()})
    for _ in range(5):
        story.append("Fix a crash", "src/lock.py")
    story.commit("Add two", {"x/one.py": "mutex.pool(thread)\n", "x/two.py": "page.font(title)\n"})
    rates = feature(taken(story), "vocabulary_fixes")
    assert rates["x/one.py"] > 1 > rates["x/two.py"]


def test_dates_out_of_order_give_no_negative_feature(story):
    for day in (30_000, -18_262, 20, 10):
        story.append("Fix a crash", "src/a.py", day=day)
    values = np.array(list(taken(story).features.values()))
    assert np.isfinite(values).all()
    assert (values >= 0).all()


def assert_same_features(one, other):
    assert (one.paths, one.places, one.evidence) == (other.paths, other.places, other.evidence)
    assert one.project_days == other.project_days
    for name, values in one.features.items():
        np.testing.assert_allclose(values, other.features[name], err_msg=name, atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_later_commits_change_no_feature_of_a_file(tmp_path, seed):
    repo = tangled_history(tmp_path / "repo", seed).build()
    whole = read_history(repo)
    main_line = np.unique(whole.commits.landing)[::4].tolist()
    for at, snapshot in zip(main_line, file_snapshots(whole, main_line), strict=True):
        then = read_history(repo, whole.commits.sha[at])
        assert_same_features(snapshot, file_snapshots(then, [then.head])[0])


def test_later_commits_change_no_feature_of_a_function(tmp_path):
    repo = uneven_project(tmp_path / "repo", years=1).build()
    whole, then = read_history(repo), read_history(repo, "HEAD~30")
    assert_same_features(*(function_snapshots(h, [then.head])[0] for h in (whole, then)))


def test_what_follows_each_cutoff_is_known_at_the_next(story):
    for day in range(70, 2000, 70):
        story.append("Add an option", "src/a.py", day=day)
    history = read_history(story.build())
    cutoffs = past_cutoffs(history)
    times = history.commits.landed[[*cutoffs, history.head]]
    assert len(cutoffs) >= 4
    assert all(later - earlier >= HORIZON for earlier, later in pairwise(times))
    assert past_cutoffs(history, 2) == cutoffs[-2:]


def test_moved_lines_bring_their_fixes_and_are_not_new(story):
    for version in range(4):
        story.commit("Fix a crash", {"src/a.py": code(*range(39), version + 100)}, day=1)
    halves = {"src/a.py": code(*range(20)), "src/split.py": code(*range(20, 40))}
    story.commit("Split the module", halves, day=1)
    story.commit("Add a module", {"src/fresh.py": code(*range(50, 70))}, day=1)
    snapshot = taken(story)
    inherited, new = feature(snapshot, "inherited_fixes"), feature(snapshot, "new_lines_h12")
    assert inherited["src/split.py"] == pytest.approx(
        feature(snapshot, "fix_likeness_h48")["src/a.py"] / 2
    )
    assert inherited["src/fresh.py"] == inherited["src/a.py"] == 0
    assert (new["src/split.py"], new["src/fresh.py"]) == (0, 20)


def test_the_same_fixes_are_a_greater_surplus_in_a_younger_file(story):
    story.commit("Add a module", {"src/c.py": code(*range(20)).replace("v", "c")}, day=700)
    for name in "acacac":
        story.append("Fix a crash", f"src/{name}.py", day=730)
    surplus = feature(taken(story), "fix_surplus_h48")
    assert surplus["src/c.py"] > surplus["src/a.py"] > surplus["src/b.py"]
