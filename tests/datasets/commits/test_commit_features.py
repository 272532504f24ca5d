import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.core.snapshot import YEAR
from faultcast.datasets.commits.earlier import Earlier
from faultcast.datasets.commits.features import change_set
from faultcast.datasets.mined.commits import commit_table
from faultcast.history.read import read_history
from tests.support.generated_histories import tangled_history
from tests.support.repositories import ScriptedRepository, code


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2), st.booleans()), max_size=30))
def test_earlier_agrees_with_plain_loops(rows):
    keys, steps, marked = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    commits, marked = np.cumsum(steps), marked > 0
    earlier = Earlier(keys, commits)
    faded = earlier.faded(commits * YEAR, total=(marked, 12))["total"]
    for row in range(len(rows)):
        before = np.flatnonzero((keys == keys[row]) & (commits < commits[row]) & marked)
        assert earlier.count(marked)[row] == len(before)
        assert earlier.last(marked)[row] == before.max(initial=-1)
        assert faded[row] == pytest.approx((0.5 ** (commits[row] - commits[before])).sum())


def test_kameis_measures_by_hand(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"app/a.py": code(*range(10)), "lib/b.py": code(*range(20, 40))}, day=0)
    story.append("Extend", "app/a.py", author="b", day=100)
    story.append("Extend", "lib/b.py", author="c", day=380)
    story.append("Extend", "app/x/c.py", day=390)
    files = story.files()
    edits = {
        "app/a.py": files["app/a.py"] + code(*"pqr"),
        "lib/b.py": files["lib/b.py"].replace(code(20), ""),
        "README.md": "Not source\n",
    }
    story.commit("Fix a crash", edits, day=400)
    row = commit_table(read_history(story.build())).row(-1, named=True)
    expected = {
        **{"ns": 2, "nd": 2, "nf": 2, "la": 3, "ld": 1, "lt": (11 + 21) / 2, "fix": 1},
        "entropy": -(0.75 * np.log2(0.75) + 0.25 * np.log2(0.25)),
        **{"ndev": 3, "age": (300 + 20) / 2, "nuc": 2},
        **{"exp": 2, "rexp": 1 / 2 + 1, "sexp": (2 + 1) / 2},
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_appending_commits_changes_no_earlier_feature(tmp_path, seed):
    tips = []
    story = tangled_history(tmp_path, seed, 40, after_step=lambda story: tips.append(story.tip()))
    repo = story.build()
    whole = commit_table(read_history(repo)).drop("defective", "label_known_at")
    sizes = set()
    for tip in tips[::8]:
        early = commit_table(read_history(repo, story.sha(tip))).select(whole.columns)
        assert early.equals(whole.head(early.height))
        sizes.add(early.height)
    assert len(sizes) > 1


def test_a_files_past_follows_a_rename_and_leaves_out_bots(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"a.py": code(*range(10))})
    story.commit("Fix a crash", {"a.py": code(*range(9), "x")}, author="b")
    story.append("Update", "a.py", author="tidy[bot] <bot@example.invalid>")
    story.rename("a.py", "pkg/b.py")
    story.append("Extend", "pkg/b.py")
    changes = change_set(read_history(story.build()))
    assert changes.counted.tolist() == [True, True, False, True]
    last = {name: values[-1] for name, values in changes.edit_features.items()}
    assert (last["file_commits"], last["file_fixes"], last["file_authors"]) == (2, 1, 2)
    assert (last["file_own_commits"], last["file_days_since_fix"]) == (1, 3)


def test_wild_dates_give_finite_features_that_are_never_negative(tmp_path):
    story = ScriptedRepository(tmp_path)
    for day in (0, -18262, 5, 29000, 3, 9):
        story.append("Extend", "a.py", day=day)
    table = commit_table(read_history(story.build()))
    values = table.drop("sha", "observed_at", "label_known_at", "defective").to_numpy()
    assert len(values) == 6
    assert (np.isfinite(values) & (values >= 0)).all()
