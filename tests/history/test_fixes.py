import pytest

from faultcast.history.fixes import MAX_FIX_FILES
from faultcast.history.read import read_history
from faultcast.history.tickets import TicketFinder
from tests.support.repositories import code


@pytest.fixture
def fixes(cli, story):
    def run(*options):
        return cli("fixes", story.build(checkout=True), "--format", "json", *options).json

    return run


def subjects(rows):
    return [row["subject"] for row in rows]


def test_a_fix_comes_with_its_evidence_and_origin(story, fixes, cli):
    fix = story.commit("fix: crash on empty input", {"app.py": code("x", *range(1, 30))})
    [row] = fixes()["fixes"]
    assert (row["sha"], row["introduced_by"]) == (story.sha(fix), [story.sha(1)])
    assert (row["files"], row["date"]) == (["app.py"], "2020-01-02")
    assert "fix" in row["why"]
    text = cli("fixes", story.path).out
    assert "crash on empty" in text
    assert max(map(len, text.splitlines())) <= 80


def test_no_fixes_says_what_to_do(story, cli):
    assert "--bugs FILE" in cli("fixes", story.build()).out


def test_a_fix_must_change_product_code(story, fixes):
    story.append("Add", "tests/test_app.py", "README.md", "ci.yml")
    for path in ("tests/test_app.py", "README.md", "ci.yml", "new.py"):
        story.append("Fix a crash", path)
    story.commit("Fix a crash", {"app.py": f"# a comment\n{code(*range(30))}"})
    story.append("Fix typo", "app.py")
    report = fixes()
    assert report["fixes"] == []
    assert ["no existing product code" in row["why"] for row in report["rejected"]] == [False] + [
        True
    ] * 5


def test_indenting_a_line_of_python_can_be_a_fix(story, fixes):
    story.commit("Fix a crash", {"app.py": code(*range(29)) + f"    {code(29)}"})
    assert len(fixes()["fixes"]) == 1


def test_a_sweeping_commit_is_no_fix(story, fixes):
    paths = [f"part{n}.py" for n in range(MAX_FIX_FILES + 1)]
    story.append("Add", *paths)
    story.append("Fix a crash", *paths)
    assert "more than" in fixes()["rejected"][0]["why"]


def test_a_fix_named_only_by_its_merge_counts_once_and_from_the_merge(story, fixes):
    story.branch("topic")
    story.append("Part one", "app.py", branch="topic")
    story.append("Part two", "app.py", branch="topic")
    story.append("Fix a typo", "app.py", branch="topic")
    merge = story.merge("topic", message="Merge pull request #4 from a/topic\n\nFix a crash")
    rows = fixes()["fixes"]
    assert subjects(rows) == ["Part two", "Part one"]
    assert story.sha(merge)[:7] in rows[0]["why"]
    assert [row["files"] for row in rows] == [["app.py"], ["app.py"]]
    history = read_history(story.path)
    assert (history.changes.is_fix.sum(), history.commits.fix_known[1]) == (1, history.head)
    assert not read_history(story.path, "topic").commits.is_fix.any()


def test_few_fixes_among_tickets_are_pointed_out(story, fixes, tmp_path):
    story.append("Fix a crash", "app.py")
    for ticket in range(40):
        story.append(f"APP-{ticket}", "app.py")
    assert ["--bugs" in note for note in fixes()["notes"]] == [True]
    (tmp_path / "bugs.txt").write_text("APP-900\n", "utf-8")
    assert "--bugs" not in str(fixes("--bugs", tmp_path / "bugs.txt")["notes"])


def test_a_merge_adds_no_fix_to_a_branch_that_has_one(story, fixes):
    story.branch("topic")
    story.append("Add an option", "app.py", branch="topic")
    story.append("Fix a crash", "app.py", branch="topic")
    story.merge("topic", message="Merge pull request #4 from a/topic\n\nFix a crash")
    assert subjects(fixes()["fixes"]) == ["Fix a crash"]


def test_bug_export_marks_commits_that_name_a_bug(story, fixes, tmp_path):
    for message in ("APP-1", "APP-2", "APP-12"):
        story.append(message, "app.py")
    export = tmp_path / "jira.csv"
    export.write_text("Issue key,Issue Type\nAPP-1,Bug\nAPP-2,Story\n", encoding="utf-8")
    report = fixes("--bugs", export)
    assert [(row["subject"], row["why"]) for row in report["fixes"]] == [
        ("APP-1", "names bug APP-1")
    ]
    assert report["notes"] == ["Took 1 of the 2 issues in jira.csv as bugs."]


@pytest.mark.parametrize(
    ("message", "bug"),
    [
        ("[app-3] tidy", "APP-3"),
        ("Merge branch 'feature/APP-3_x'", "APP-3"),
        ("Close (#12)", "#12"),
        ("GH-12", "#12"),
        ("issue 12", "#12"),
        ("APP-30, other/project#12, #120 and 12 more", None),
    ],
)
def test_ticket_mentions(message, bug):
    assert TicketFinder(["APP-3", "#12"]).bug_in(message) == bug


def test_settings_add_patterns_and_correct_commits(story, fixes):
    story.append("Korrektur: Summe", "app.py")
    story.append("Fix a crash [skip]", "app.py")
    missed = story.append("Add an option", "app.py")
    mistaken = story.append("Fix a crash", "app.py")
    text = (
        "fix_patterns = ['^korrektur']\nnot_fix_patterns = '\\[skip]'\n"
        f"fixes = ['{story.sha(missed)[:8]}']\nnot_fixes = ['{story.sha(mistaken)}']\n"
    )
    story.commit("Settle", {"faultcast.toml": text})
    report = fixes()
    assert subjects(report["fixes"]) == ["Add an option", "Korrektur: Summe"]
    assert subjects(report["rejected"]) == ["Fix a crash", "Fix a crash [skip]"]
    assert read_history(story.path / ".git").commits.is_fix.sum() == 2


def test_a_bad_pattern_is_named(story, cli):
    story.commit("Settle", {"faultcast.toml": "fix_patterns = ['(']"})
    run = cli("fixes", story.build(checkout=True))
    assert run.code == 2
    assert "fix_patterns" in run.err


def test_include_narrows_the_list(story, fixes):
    story.append("Add", "web/a.js")
    story.append("Fix a crash on the web", "web/a.js")
    story.append("Fix a crash in the app", "app.py")
    assert subjects(fixes("--include", "web")["fixes"]) == ["Fix a crash on the web"]
    assert "No path matches wbe" in fixes("--include", "wbe")["notes"][0]


def test_any_commit_can_be_traced_as_a_fix(story, fixes):
    story.branch("topic")
    story.append("Add a test", "tests/test_app.py")
    tested = story.append("Extend the test", "tests/test_app.py")
    story.append("Unmarked", "app.py", branch="topic")
    story.merge("topic")
    empty = story.commit("Empty")

    def origins(revision):
        return [row["introduced_by"] for row in fixes("--commit", revision)["fixes"]]

    assert origins("topic") == origins("HEAD~1") == [[story.sha(1)]]
    assert origins(story.sha(tested)) == [[story.sha(2)]]
    assert origins(story.sha(empty)) == origins(story.sha(1)) == [[]]
