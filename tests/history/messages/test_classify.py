import numpy as np
import pytest
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from benchmarks.fix_messages.train import read_messages, train
from faultcast.history.messages.classify import FIX_THRESHOLD, classify_messages
from faultcast.history.messages.model import TextModel
from faultcast.history.messages.rules import conventional_verdict


def judge(message):
    verdicts = classify_messages([message])
    return verdicts.score[0] >= FIX_THRESHOLD, verdicts.evidence[0]


@pytest.mark.parametrize(
    ("message", "evidence"),
    [
        ("fix(parser): accept empty input", 'conventional commit "fix"'),
        ("fix!: reject unsigned tokens", 'conventional commit "fix"'),
        ('net: check the length\n\nFixes: 0123456789ab ("net: add it")', "Fixes: trailer"),
        ('Revert "Add a cache"', "reverts a commit"),
        ("Back out the cache\n\nThis reverts commit 0123456789abcdef.", "reverts a commit"),
        ("Merge pull request #7 from a/topic\n\nFix crash on exit", '"fix" and "crash"'),
        ("Merge branch 'hotfix/login' into main", 'branch "hotfix/login"'),
        ("Fix a typo that caused a crash", '"crash"'),
        ("Prevent NPE when the list is empty", '"npe"'),
        ("Avoid a deadlock on shutdown", '"deadlock"'),
        ("Close the socket first\n\nIt leaked on errors.\n\nFixes #12", '"fixes"'),
        ("Fix CI detection on Windows", '"fix"'),
        ('Revert "Revert "Revert "Add a cache"""', "reverts a commit"),
        ("APP-7 Reload button\n\n### What type of PR is it?\n[Bug Fix]", "stated type"),
        ("Reload button\n\n- [x] Bug fix (breaks nothing)\n- [ ] New feature", "stated type"),
        ("FIXED WRONG TOTALS\r\n\r\n", '"wrong"'),
    ],
)
def test_fixes(message, evidence):
    is_fix, why = judge(message)
    assert is_fix
    assert evidence in why


@pytest.mark.parametrize(
    ("message", "evidence"),
    [
        ("Fix typo", 'tidying: "typo"'),
        ("fix CI", 'tidying: "fix CI"'),
        ("Fix CI on old ubuntu", 'tidying: "Fix CI"'),
        ("Fix travis build, drop a tool", 'tidying: "Fix travis build"'),
        ("Fix dialyzer", 'tidying: "Fix dialyzer"'),
        ("Fix generics warning", 'tidying: "Fix generics warning"'),
        ("Fix gcc warnings in the parser", 'tidying: "Fix gcc warnings"'),
        ("PR fixes", 'tidying: "PR fixes"'),
        ('Revert "Revert "Add a cache""', "lands a reverted commit again"),
        ('Reapply "Add it"\n\nThis reverts commit 0123456789ab.', "lands a reverted commit again"),
        ("Use fixed-width levels", ""),
        ("APP-7 Handle more errors\n\n### Type of change\nImprovement", ""),
        ("Add a flag\n\n<!-- Fixes a bug? -->\n## Bug fixed\n- [ ] Bug fix, crash", ""),
        ("Add a flag\n\nhttps://bugs.example.invalid/fix/crash/issues/1", ""),
        ("Fix lint errors (#12)", 'tidying: "Fix lint errors"'),
        ("fix: formatting", 'tidying: "fix: formatting"'),
        ("fix(deps): update a library", 'conventional commit "fix(deps)"'),
        ("docs: fix the broken example", 'conventional commit "docs"'),
        ("Merge pull request #7 from a/fix-it\n\nFix typos", 'tidying: "typos"'),
        ("Merge branch 'main' into fix/login", ""),
        ("Add a prefix option", ""),
        ("Add fixtures for the debugger", ""),
        ("Add export to CSV (#31)\n\n* Add export\n\n* fix bug from review\n\n* fix crash", ""),
        ("Bump version to 2.0", ""),
        ("修改", ""),
        ("", ""),
    ],
)
def test_other_commits(message, evidence):
    assert judge(message) == (False, evidence)


def test_upkeep_words_inside_a_subject_are_left_to_the_model():
    assert conventional_verdict("Fix comment parsing", "") is None


def test_a_huge_message_is_judged_by_its_start():
    assert judge("Fix crash " + "a: " * 10**6 + "\n" + "word " * 10**6)[0]


def test_conventions_overrule_the_model():
    always = TextModel(bias=9.0, weights={})
    scores = classify_messages(["Add a flag", "feat: add a flag"], always).score
    assert (scores >= FIX_THRESHOLD).tolist() == [True, False]


@pytest.mark.public_data
def test_training_carries_over_to_other_projects(public):
    messages, labels, projects = read_messages(public / "data/labels/fix-messages.csv")
    fit, held = next(GroupKFold(3).split(messages, groups=projects))

    def held_out_f1(taught):
        model = train(messages[fit], taught, projects[fit])
        return f1_score(labels[held], classify_messages(messages[held], model).score >= 0.5)

    assert held_out_f1(labels[fit]) > 0.78
    assert held_out_f1(np.random.default_rng(0).permutation(labels[fit])) < 0.6


def test_a_link_to_a_ticket_counts_as_the_ticket():
    linked = "https://issues.example.invalid/browse/APP-12?focus=1 - close the socket"
    first, second = classify_messages([linked, "URL APP-12 - close the socket"]).score
    assert first == second
