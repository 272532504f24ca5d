import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import faultcast
from faultcast.datasets.commits import proposal
from faultcast.datasets.commits.features import change_set
from faultcast.models.change_risk import model as change_model
from faultcast.models.change_risk import standing
from tests.support.planted_bugs import FRAGILE, STURDY, project_with_bugs
from tests.support.repositories import ScriptedRepository, code

PARSER = FRAGILE[0]
FUNCTIONS = """\
class Planner:
    def plan(self, steps):
        for step in steps:
            if step:
                yield step

    def rest(self):
        return 0
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Main, and one branch for each kind of change."""
    story, _ = project_with_bugs(tmp_path_factory.mktemp("diff") / "project")
    for _ in range(5):
        story.append("Add a field", "src/schema.py", "src/migrations.py", author="c")
    story.commit("Add a planner", {"src/plan.py": FUNCTIONS}, author="c")
    files = dict(story.files())

    def branch(name, message, changed, **options):
        story.branch(name)
        story.commit(message, changed, branch=name, **options)

    large = {PARSER: files[PARSER] + code(*range(-60, 0)), STURDY[0]: files[STURDY[0]] + code("x")}
    branch("risky", "Add an option", large)
    branch("tested", "Add an option", large | {"tests/test_new.py": code("t")})
    branch("tiny", "Tidy a comment", {STURDY[0]: "# A page.\n" + files[STURDY[0]]})
    branch("removal", "Tidy up", {STURDY[0]: files[STURDY[0]].partition("\n")[2]})
    branch("indent", "Tidy up", {"src/plan.py": FUNCTIONS.replace(" yield", "     yield")})
    branch("binary", "Tidy up", {STURDY[0]: b"\0"})
    branch("docs", "Write docs", {"README.md": "More\n"})
    branch("config", "Pin a library", {"requirements.lock": "numpy==1\n"})
    branch("half", "Tidy a comment", {"src/schema.py": files["src/schema.py"] + code("y")})
    branch("bot", "Add an option", large, author="helper[bot] <bot@example.invalid>")
    edited = FUNCTIONS.replace("if step:", "if step and step.ready:")
    branch("function", "Check steps", {"src/plan.py": edited, STURDY[1]: None})
    branch("several", "Write docs", {"README.md": "More\n"})
    story.commit("Add an option", large, branch="several")
    story.commit("Tidy a comment", {STURDY[2]: "# A page.\n" + files[STURDY[2]]}, branch="several")
    story.build(checkout=True)
    return story


@pytest.fixture(scope="module")
def diff(project, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")

    def run(branch, **options):
        return faultcast.diff(project.path, f"main..{branch}", cache_dir=cache, **options)

    return run


def advice(report, kind):
    return [(row["path"], row["subject"]) for row in report["advice"] if row["kind"] == kind]


def test_commits_too_old_to_matter_get_no_features_and_change_nothing(diff, monkeypatch):
    workflow = import_module("faultcast.workflows.diff")
    for module in (workflow, change_model):
        monkeypatch.setattr(module, "MOST_COMMITS", 60)
    for module in (workflow, standing):
        monkeypatch.setattr(module, "RECENT_COMMITS", 40)
    starts = []

    def from_the_start(history, since):
        starts.append(since)
        return change_set(history)

    short = diff("risky")
    monkeypatch.setattr(proposal, "change_set", from_the_start)
    whole = diff("risky")
    assert starts[0] > 100
    assert not whole.notes
    assert (short.fields, short["files"]) == (whole.fields, whole["files"])


def test_a_large_change_to_a_fragile_file_is_risky_and_says_why(diff, project):
    report = diff("risky")
    assert report["percentile"] > 90
    assert 0.3 < report["risk"] < 1
    assert "adds 61 lines of code, in 2 files" in report["reasons"]
    assert any(f"past fixes to {PARSER}" in reason for reason in report["reasons"])
    first, second = report["files"]
    assert (first["path"], second["path"]) == (PARSER, STURDY[0])
    assert report["risk"] > first["risk"] > second["risk"] > 0
    lines = project.files()[PARSER].count("\n")
    assert (first["line"], first["end_line"], first["added"]) == (lines + 1, lines + 60, 60)
    assert (report["base"], report["head"]) == tuple(
        project.git("rev-parse", "main", "risky").split()
    )


def test_advice_names_the_usual_test_and_who_knows_the_code(diff):
    report = diff("risky")
    assert advice(report, "untested")[0] == (PARSER, "tests/test_engine.py")
    assert advice(report, "reviewer")[0] == (PARSER, "author-b")
    assert "author-a" not in str(advice(report, "reviewer"))
    assert "example.invalid" not in json.dumps(report.to_dict())
    assert not advice(diff("tested"), "untested")


def test_a_forgotten_file_is_named_and_bars_the_fast_track(diff):
    report = diff("half")
    assert advice(report, "missing_partner") == [("src/schema.py", "src/migrations.py")]
    assert "5 of the last 5 commits" in report["advice"][0]["text"]
    assert not report["fast_track"]


@pytest.mark.parametrize(
    ("branch", "safe"),
    [("tiny", True), ("docs", True)]
    + [(branch, False) for branch in ("config", "risky", "removal", "indent", "binary")],
)
def test_only_low_risk_that_covers_the_whole_change_is_fast_tracked(diff, branch, safe):
    report = diff(branch)
    assert report["fast_track"] is safe
    assert any("fast-track" in sentence for sentence in report.summary) is safe
    assert report["unscored"] == {"config": ["requirements.lock"], "binary": [STURDY[0]]}.get(
        branch, []
    )


def test_a_bots_change_is_scored_like_any_other(diff):
    assert diff("bot", fail_above="p80")["gate"] == {"limit": "p80", "failed": True}


def test_functions_and_deleted_files_have_places(diff):
    report = diff("function")
    [function] = report["functions"]
    keys = ("path", "name", "line", "end_line", "changed_line", "changed_lines")
    assert [function[key] for key in keys] == ["src/plan.py", "Planner.plan", 2, 5, 4, 1]
    places = {row["path"]: (row["status"], row["line"]) for row in report["files"]}
    assert places == {"src/plan.py": ("modified", 4), STURDY[1]: ("deleted", 1)}


def test_tests_inside_a_rust_file_count_as_tests(tmp_path):
    def source(steps, tests):
        body = "".join(f"    step({n});\n" for n in range(steps))
        checks = "".join(f"    #[test]\n    fn check{n}() {{\n    }}\n" for n in range(tests))
        return {"lib.rs": f"#[cfg(test)]\nmod tests {{\n{checks}}}\nfn run() {{\n{body}}}\n"}

    story = ScriptedRepository(tmp_path)
    for steps, tests in (1, 1), (200, 1), (400, 3):
        story.commit("Add steps", source(steps, tests))
    untested, tested = (faultcast.diff(story.build(), f"HEAD~{n}^!") for n in (1, 0))
    assert (len(advice(untested, "untested")), advice(tested, "untested")) == (1, [])
    assert [row["name"] for row in tested["functions"]] == ["run"]


def test_a_merged_branch_is_its_authors_and_not_the_mergers(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"a.py": code(*range(50))})
    story.branch("topic")
    story.append("Add an option", "a.py", branch="topic", author="b")
    story.merge("topic")
    assert advice(faultcast.diff(story.build(), "HEAD~1"), "reviewer") == [("a.py", "author-a")]


def test_code_that_only_moves_is_said_to(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"a.py": code(*range(200))})
    story.commit("Split", {"a.py": code(*range(120)), "b.py": code(*range(120, 200))})
    reasons = faultcast.diff(story.build(), "HEAD~1")["reasons"]
    assert "adds 80 lines of code and removes 80, mostly moved among 2 files" in reasons


def test_each_scores_every_commit_in_order(diff, project):
    docs, large, tiny = diff("several", each=True)["commits"]
    shas = project.git("rev-list", "--reverse", "main..several").split()
    assert [docs["sha"], large["sha"], tiny["sha"]] == shas
    assert docs["risk"] == 0 < tiny["risk"] < large["risk"]
    assert large["files"] == [PARSER, STURDY[0]]


def test_one_commit_has_the_same_risk_alone_and_as_a_range(diff):
    assert diff("risky", each=True)["commits"][0]["risk"] == pytest.approx(diff("risky")["risk"])


def test_nothing_after_the_base_is_learnt_from(project, tmp_path):
    span = "{}..{}".format(*project.git("rev-parse", "main~100", "main~99").split())
    project.git("branch", "early", "main~99")
    project.git(
        "clone", "-q", "--no-local", "--single-branch", "-b", "early", ".", tmp_path / "early"
    )
    faultcast.diff(project.path, "main~1..main")
    assert faultcast.diff(project.path, span) == faultcast.diff(
        tmp_path / "early", span, cache=False
    )
    alone = faultcast.diff(project.path, span, each=True)["commits"][0]
    among_later = faultcast.diff(project.path, "main~100..main", each=True)["commits"][0]
    assert among_later == alone | {key: pytest.approx(alone[key]) for key in ("risk", "priority")}


def test_cached_labels_follow_the_settings(diff, project):
    denied = [fix["sha"] for fix in faultcast.fixes(project.path)["fixes"]][::2]
    assert diff("risky") == diff("risky") == diff("risky", cache=False)
    assert diff("risky", not_fixes=denied) == diff("risky", not_fixes=denied, cache=False)
    assert diff("risky", not_fixes=denied)["risk"] != diff("risky")["risk"]


def test_staged_changes_are_scored_and_the_repository_is_left_alone(cli, project, tmp_path):
    clone = tmp_path / "clone"
    project.git("clone", "-q", ".", clone)
    arguments = ("diff", "-C", clone / "src", "--staged", "--format", "json", "--fail-above", 0.2)
    assert cli(*arguments).json["files"] == []
    with (clone / PARSER).open("a", encoding="utf-8") as file:
        file.write(code(*range(-80, 0)))
    (clone / STURDY[0]).write_text("unstaged = 1\n", "utf-8")
    project.git("-C", clone, "add", PARSER)
    before = {path: path.stat().st_mtime_ns for path in clone.rglob("*")}
    result = cli(*arguments)
    report = json.loads(result.out)
    assert (result.code, report["head"]) == (1, None)
    assert [row["path"] for row in report["files"]] == [PARSER]
    assert {path: path.stat().st_mtime_ns for path in clone.rglob("*")} == before


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["main..risky"], 0),
        (["main..risky", "--fail-above", "0.2"], 1),
        (["main..risky", "--fail-above", "p90"], 1),
        (["main..several", "--each", "--fail-above", "20%"], 1),
        (["main..tiny", "--fail-above", "20%"], 0),
        (["main..tiny", "--fail-above", "90"], 2),
        (["main..tiny", "--fail-above", ""], 2),
        (["risky..main", "--fail-above", "0.2"], 2),
        (["main..nowhere", "--fail-above", "0.2"], 2),
        (["main..risky", "--staged"], 2),
        (["main..risky", "--each", "--format", "sarif"], 2),
    ],
)
def test_exit_codes_tell_a_failed_gate_from_an_error(cli, project, arguments, code):
    result = cli("diff", "-C", project.path, *arguments)
    assert result.code == code
    assert bool(result.out) == (code != 2)


def test_a_first_commit_is_let_through_but_a_damaged_branch_is_not(cli, tmp_path):
    ScriptedRepository(tmp_path)
    arguments = ("diff", "-C", tmp_path, "--staged", "--fail-above", 0.5, "--format", "json")
    report = cli(*arguments).json
    assert (report["risk"], report["gate"], report["fast_track"]) == (None, None, False)
    for damage in ("a" * 40, "nonsense"):
        (tmp_path / ".git" / "refs" / "heads" / "main").write_text(f"{damage}\n", "ascii")
        assert cli(*arguments).code == 2


def test_a_crash_is_not_a_pass(cli, project, monkeypatch):
    monkeypatch.setattr("faultcast.workflows.diff.assess", lambda *arguments: 1 / 0)
    result = cli("diff", "-C", project.path, "main..tiny", "--fail-above", "0.9")
    assert (result.code, result.out) == (3, "")


def test_a_young_repository_rests_on_the_prior_and_reads_its_limit(cli, tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"a.py": code(1), "faultcast.toml": "fail_above = 0.001\n"})
    story.commit("Add more", {"a.py": code(*range(200))})
    story.build(checkout=True)
    result = cli("diff", "-C", tmp_path, "HEAD~1")
    assert result.code == 1
    assert "rests on other repositories" in " ".join(result.err.split())
    assert "commits in public repositories" in result.out
    assert cli("diff", "-C", tmp_path, "HEAD~1", "--fail-above", 1).code == 0


def test_a_shallow_clone_refuses_without_its_base_and_warns_with_it(cli, project, tmp_path):
    def clone(name, *options):
        project.git("clone", "-q", "-b", "tiny", *options, project.path.as_uri(), tmp_path / name)
        return cli("diff", "-C", tmp_path / name, "--fail-above", 0.9, "--format", "json")

    for result in clone("one", "--depth=1"), clone("all", "--depth=1", "--no-single-branch"):
        assert (result.code, result.out) == (2, "")
        assert "shallow clone" in " ".join(result.err.split())
    report = clone("deep", "--depth=100", "--no-single-branch").json
    assert "shallow clone" in report["notes"][0]
    assert not report["fast_track"]


def test_a_change_whose_content_is_missing_is_refused(cli, tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"a.py": code(1)})
    story.commit("Add more", {"a.py": code(*range(200))})
    blob = story.git("-C", story.build(), "rev-parse", "HEAD:a.py")
    loose = tmp_path / ".git" / "objects" / blob[:2] / blob[2:]
    loose.chmod(0o600)
    loose.unlink()
    result = cli("diff", "-C", tmp_path, "HEAD~1", "--fail-above", 0.9)
    assert result.code == 2
    assert "lacks the content of a.py" in result.err


def test_a_diff_imports_no_heavy_library(project):
    script = (
        "import sys, faultcast; faultcast.diff(sys.argv[1], 'main..risky'); "
        "print(*{'sklearn', 'scipy', 'polars', 'pandas', 'numba', 'jax'} & sys.modules.keys())"
    )
    command = [sys.executable, "-c", script, Path(project.path)]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b""


def test_a_test_that_is_marked_as_vendored_is_still_a_test(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {".gitattributes": "test/* linguist-vendored\n"})
    for size, test in (1, 1), (200, 2), (400, 2):
        story.commit("Add steps", {"a.py": code(*range(size)), "test/specs/a.md": code(test)})
    tested, untested = (faultcast.diff(story.build(), f"HEAD~{n}^!") for n in (1, 0))
    assert (advice(tested, "untested"), tested["unscored"]) == ([], [])
    assert advice(untested, "untested") == [("a.py", "test/specs/a.md")]
