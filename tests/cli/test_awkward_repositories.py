"""Every command on a repository, from the command line, on repositories that trip miners up."""

import json
import random

import pytest

from tests.support.planted_bugs import STURDY, project_with_bugs
from tests.support.repositories import Entry, ScriptedRepository, code, git
from tests.support.snapshots import function, uneven_project


@pytest.fixture
def everything(cli, tmp_path):
    """Each command's JSON (for ``mine``, its table), or else its message of refusal."""

    def run(repo, *options):
        table = tmp_path / "mined.csv"
        commands = {
            "scan": ["scan", repo],
            "scan functions": ["scan", repo, "--level", "function"],
            "diff": ["diff", "-C", repo, "HEAD~1"],
            "diff each": ["diff", "-C", repo, "HEAD~1", "--each"],
            "backtest": ["backtest", repo],
            "backtest commits": ["backtest", repo, "--level", "commit"],
            "fixes": ["fixes", repo],
            "fixes of one": ["fixes", repo, "--commit", "HEAD"],
            "metrics": ["metrics", repo, "--revision", "HEAD"],
            "mine": ["mine", repo, "-o", table],
            "mine functions": ["mine", repo, "-o", table, "--level", "function"],
        }
        answers = {}
        for name, arguments in commands.items():
            result = cli(*arguments, "--format", "json", *options)
            assert result.code in (0, 2), (name, result.err)
            if result.code:
                answers[name] = " ".join(result.err.split())
            elif name.startswith("mine"):
                answers[name] = (table.read_text("utf-8"), result.err)
            else:
                answers[name] = json.loads(result.out, parse_constant=pytest.fail)
        return answers

    return run


def ranked(answers):
    return sorted(row["path"] for row in answers["scan"]["files"])


def test_no_commits(everything, tmp_path):
    answers = everything(ScriptedRepository(tmp_path / "repo").path)
    assert all("no commits yet" in answer for answer in answers.values())


@pytest.mark.parametrize("files", [{}, {"README.md": "Words\n"}, {"a.py": "", "b.c": b"\0"}])
def test_no_code(everything, tmp_path, files):
    story = ScriptedRepository(tmp_path / "repo")
    story.commit("Start", files)
    story.commit("Fix a crash")
    answers = everything(story.build())
    assert "to rank" in answers["scan"]
    assert answers["fixes"]["fixes"] == []
    assert answers["diff"]["risk"] == 0


@pytest.mark.parametrize("days", [(0, 0, 0), (900, 500, 1), (-18262, 5, 29000), (-18262,) * 3])
def test_odd_dates_paths_encodings_and_entries(everything, tmp_path, days):
    paths = ["a b/é.py", 'q"uo\tte.py', "new\nline.py", "-dash.py", ":(top)*.py"]
    story = ScriptedRepository(tmp_path / "repo", object_format="sha256", main="trunk")
    passed_over = {"link.py": Entry("120000", "-dash.py"), "sub.py": Entry("160000", "1" * 64)}
    passed_over |= {"vendor/v.py": code(1), "empty.py": ""}

    def files(*names):
        text = (
            function("work", *names).replace("\n", "\r\n").encode()
            + b"# \xe9\ndiff --git a/x b/x\n"
        )
        return dict.fromkeys(paths, text)

    story.commit("Start", files(1, 2) | passed_over, day=days[0])
    origin = story.commit("Add more", files(1, 2, 3), day=days[1])
    story.commit(b"Fix a crash in caf\xe9\n\ndiff --git a/x b/x", files(1, 2, "x + y"), day=days[2])
    answers = everything(story.build())
    assert ranked(answers) == sorted(paths)
    for name, key in ("scan functions", "functions"), ("diff", "files"), ("diff", "functions"):
        assert sorted(row["path"] for row in answers[name][key]) == sorted(paths)
    for name in "fixes", "fixes of one":
        assert [fix["introduced_by"] for fix in answers[name]["fixes"]] == [[story.sha(origin)]]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    story = uneven_project(tmp_path_factory.mktemp("awkward") / "repo")
    story.build(checkout=True)
    return story


def test_every_kind_of_checkout_and_configuration_gives_the_same_answers(
    everything, project, tmp_path
):
    expected = everything(project.path, "--no-cache")
    assert [answer for answer in expected.values() if isinstance(answer, str)] == []
    bare, linked = tmp_path / "repo.git", tmp_path / "linked" / "repo"
    project.git("clone", "-q", "--bare", ".", bare)
    git(bare, "worktree", "add", "-q", "--detach", linked)
    marker = tmp_path / "ran"
    hostile = dict.fromkeys(
        ("diff.external", "diff.x.textconv", "core.fsmonitor"), f"touch {marker}"
    )
    hostile |= {"diff.noprefix": "true", "color.ui": "always", "log.showSignature": "true"}
    for key, value in (hostile | {"diff.relative": "true", "diff.renames": "copies"}).items():
        git(bare, "config", key, value)
    (linked / ".gitattributes").write_text("* diff=x\n", "utf-8")
    assert everything(bare) == expected
    from_subfolder = everything(linked / "src")
    del from_subfolder["metrics"], expected["metrics"]
    assert from_subfolder == expected
    assert not marker.exists()


@pytest.mark.parametrize(
    ("option", "note"), [("--depth=1", "shallow"), ("--filter=blob:none", "lacks")]
)
def test_an_incomplete_clone_is_named_by_every_command(everything, project, tmp_path, option, note):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", option, project.path.as_uri(), tmp_path / "clone")
    answers = everything(tmp_path / "clone")
    assert [name for name, answer in answers.items() if note not in str(answer)] == ["metrics"]


def test_a_damaged_cache_changes_no_answer(everything, project, tmp_path):
    expected = everything(project.path, "--cache-dir", tmp_path / "cache")
    entries = list((tmp_path / "cache").rglob("*.faultcast"))
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[: entry.stat().st_size // 2])
    assert everything(project.path, "--cache-dir", tmp_path / "cache") == expected


def test_awkward_source(everything, tmp_path):
    story = ScriptedRepository(tmp_path / "repo")
    opening, closing = "(\n" * 3000, ")\n" * 3000
    sources = {
        "a.h": "namespace n {\nclass A {\nAPI int get() NOEXCEPT { return 1; }\n};\n}\n",
        "view.jsx": "function View() { return <p>{a ? 1 : 2}</p>; }\n",
        "deep.py": f"def deep():\n    return {opening}1{closing}\n",
        "huge.c": "int a = 1;\n" * 800_000,
    }
    story.commit("Start", sources)
    story.commit(
        "Count from 3", {path: text.replace("1", "3", 1) for path, text in sources.items()}
    )
    answers = everything(story.build())
    for name in "scan functions", "diff":
        assert {row["name"] for row in answers[name]["functions"]} == {"A.get", "View", "deep"}
    assert answers["diff"]["unscored"] == ["huge.c"]
    assert all("huge.c" in str(answers[name]["notes"]) for name in ("scan", "metrics"))


def test_mistyped_patterns_are_not_passed_over_in_silence(cli, project):
    gate = cli("diff", "-C", project.path, "HEAD~5", "--include", "scr/", "--fail-above", 0.1)
    assert (gate.code, gate.out) == (2, "")
    notes = cli("fixes", project.path, "--exclude", "scr/", "--exclude", "*.py").err
    assert notes == "note: No path matches scr/, so it excludes nothing.\n"
    assert "No fix is left" in cli("fixes", project.path, "--include", "scr/").out


def test_a_wrapped_subject_is_shown_whole(cli, tmp_path):
    story = ScriptedRepository(tmp_path / "repo")
    story.commit("Start", {"a.py": code(1)})
    story.commit("Fix a crash when the\ninput is empty\n\nDetails.", {"a.py": code(2)})
    [fix] = cli("fixes", story.build(), "--format", "json").json["fixes"]
    assert fix["subject"] == "Fix a crash when the input is empty"


@pytest.mark.parametrize("days_apart", [0.02, 40], ids=["busy", "quiet"])
def test_a_percentile_gate_flags_under_two_changes_in_five_at_any_pace(cli, tmp_path, days_apart):
    chance, story = random.Random(0), ScriptedRepository(tmp_path / "repo")
    for step in range(250):
        lines = code(*(f"{step}_{n}" for n in range(chance.randint(1, 60))))
        message = "Fix a crash" if chance.random() < 0.25 else "Add an option"
        story.commit(message, {f"src/m{chance.randrange(20)}.py": lines}, day=step * days_apart)
    report = cli("diff", "-C", story.build(), "HEAD~50", "--each", "--format", "json").json
    assert 0 < sum(commit["percentile"] > 90 for commit in report["commits"]) < 2 / 5 * 50


def test_one_small_commit_raises_no_alarm_in_a_quiet_repository(cli, tmp_path):
    story, _ = project_with_bugs(tmp_path / "repo", commits=60)
    story.append("Add an option", STURDY[0], day=2000)
    arguments = ("diff", "-C", story.build(), "HEAD~1", "--fail-above", "p75", "--format", "json")
    assert cli(*arguments).json["risk"] < 0.2
