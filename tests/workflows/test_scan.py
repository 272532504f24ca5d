import csv
import io
import math
import subprocess
import sys

import pytest

import faultcast
from tests.support.repositories import ScriptedRepository, code, git
from tests.support.snapshots import FRAGILE, STURDY, function, uneven_project


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return uneven_project(tmp_path_factory.mktemp("scan") / "project").build(checkout=True)


@pytest.fixture
def story(tmp_path):
    return ScriptedRepository(tmp_path / "repo")


def test_often_fixed_files_come_first_with_reasons(cli, repo):
    found = cli("scan", repo, "--format", "json").json
    files = found["files"]
    assert found["revision"] == git(repo, "rev-parse", "HEAD")
    assert {file["path"] for file in files[:6]} == set(FRAGILE)
    assert {file["path"] for file in files[6:]} == set(STURDY)
    assert files[0]["risk"] > 0.6 > files[-1]["risk"] > 0
    assert all(1 <= len(file["reasons"]) <= 3 for file in files)
    assert "commits by 3 authors in 12 months" in " ".join(files[0]["reasons"])
    assert files[0]["priority"] == pytest.approx(files[0]["expected_fixes"] / files[0]["lines"])
    assert found["backtest"]["met"] > 0.7
    assert found["notes"] == []


@pytest.mark.parametrize("options", [[], ["--level", "function"], ["--budget", "10%"]])
def test_text_fits_80_columns(cli, repo, options):
    lines = cli("scan", repo, *options).out.splitlines()
    assert max(map(len, lines)) <= 80
    assert any(line.startswith("Back-test on ") for line in lines)


def test_csv_holds_every_file(cli, repo):
    rows = list(csv.DictReader(io.StringIO(cli("scan", repo, "--format", "csv").out)))
    assert len(rows) == len(FRAGILE + STURDY)
    assert float(rows[0]["risk"]) > float(rows[-1]["risk"])


def test_cached_and_fresh_scans_agree_and_write_nothing_in_the_repository(repo):
    def listing():
        return {path: path.stat().st_mtime_ns for path in repo.rglob("*")}

    before = listing()
    fresh, first, warm = (faultcast.scan(repo, cache=cache) for cache in (False, True, True))
    assert fresh.to_dict() == first.to_dict() == warm.to_dict()
    assert listing() == before


def test_a_warm_scan_loads_no_heavy_library(repo):
    faultcast.scan(repo)
    script = "import sys, faultcast; faultcast.scan(sys.argv[1]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, repo], capture_output=True, check=True)
    heavy = {"sklearn", "scipy", "numba", "polars", "tree_sitter"}
    assert not heavy.intersection(done.stdout.decode().split())


def test_functions_are_told_apart_within_a_file(repo):
    functions = faultcast.scan(repo, level="function")["functions"]
    assert {(row["path"], row["name"]) for row in functions[:6]} == {(p, "solve") for p in FRAGILE}
    assert (functions[0]["line"], functions[0]["end_line"]) == (1, 10)


def test_a_budget_puts_the_reading_list_first(repo):
    report = faultcast.scan(repo, budget=70)
    files, budget = report["files"], report["budget"]
    assert [file["in_budget"] for file in files] == [True] * 3 + [False] * 27
    assert (budget["rows"], budget["lines"]) == (3, 66)
    assert budget["expected_fixes"] == pytest.approx(sum(f["expected_fixes"] for f in files[:3]))
    assert report["backtest"]["share"] == pytest.approx(70 / 660)
    assert "No file is short enough" in faultcast.scan(repo, budget=1).summary[0]


def test_details_for_reports(repo):
    report = faultcast.scan(repo, details=True, features=True)
    top = report["files"][0]
    fixes = git(repo, "log", "--format=%H", "--grep=Fix", "--", top["path"]).split()
    assert [fix["sha"] for fix in top["fixes"]] == fixes[:40]
    assert [row["name"] for row in top["functions"]] == ["solve", "show"]
    assert all(file["functions"][0]["risk"] <= file["risk"] for file in report["files"])
    assert report["curves"]["faultcast"][20] == pytest.approx(report["backtest"]["met"])
    features = report["features"]
    assert features["fixes"][features["path"].index(top["path"])] == len(fixes)


def test_include_and_exclude(cli, repo):
    found = cli(
        "scan", repo, "--include", "src/engine", "--exclude", "part0.py", "--format", "json"
    )
    assert sorted(file["path"] for file in found.json["files"]) == FRAGILE[1:]


def test_a_recipe_learns_from_the_repository(cli, repo):
    found = cli("scan", repo, "--recipe", "logistic", "--format", "json").json
    assert found["recipe"] == "logistic"
    assert {file["path"] for file in found["files"][:6]} == set(FRAGILE)
    last = found["files"][-1]
    assert last["expected_fixes"] == pytest.approx(-math.log(1 - last["risk"]))


def test_one_commit_gets_a_sensible_order_and_a_warning(cli, story):
    branching = "".join(f"    if x == {n}: return case_{n}(x)\n" for n in range(30))
    files = {"hard.py": f"def parse_args(x):\n{branching}", "easy.py": function("a", 1, 2, 3)}
    story.commit("Start", files | {"tiny.py": "x = 1\n"})
    run = cli("scan", story.build(), "--format", "json")
    assert [file["path"] for file in run.json["files"]] == ["hard.py", "easy.py", "tiny.py"]
    assert run.json["files"][0]["reasons"][0] == "31 lines, `parse_args` has complexity 31"
    assert "rests on little: 1 commit in under a day, with 0 fixes" in run.err
    assert run.json["backtest"] is None
    assert "needs a past date" in cli("scan", story.path, "--recipe", "logistic").err


def test_a_shallow_clone_is_ranked_and_says_so(cli, repo, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", repo.as_uri(), "shallow")
    run = cli("scan", tmp_path / "shallow", "--format", "json")
    assert len(run.json["files"]) == 30
    assert "--unshallow" in run.err


def test_one_commit_raises_no_alarm_in_a_quiet_repository(story):
    story.commit("Start", {f"src/m{n}.py": code(*range(n, n + 60)) for n in range(20)})
    story.append("Fix a crash", "src/m3.py", day=1500)
    assert faultcast.scan(story.build())["files"][0]["risk"] < 0.5


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"README.md": "A\n"}, [], "no committed product code"),
        ({"a.py": "x = 1\n"}, ["--include", "lib/"], "include and exclude"),
        ({"a.py": "x = 1\n"}, ["--level", "function"], "none was found"),
        ({"a.py": "x = 1\n"}, ["--level", "class"], "no level named 'class'"),
        ({"a.py": "x = 1\n"}, ["--budget", "lots"], "A budget is"),
        ({"a.py": "x = 1\n"}, ["--select", "cfs"], "need --recipe"),
    ],
)
def test_bad_requests_name_their_cause(cli, story, files, options, cause):
    story.commit("Start", files)
    run = cli("scan", story.build(), *options)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


def test_a_version_file_is_not_ranked_and_moves_no_other_risk(tmp_path):
    story = uneven_project(tmp_path, years=2)
    for release in range(40):
        version = {"src/about.py": f'__version__ = "1.{release}"\n'}
        story.commit("Fix a crash", version, day=730 + 10 * release)
        story.append("Fix a crash", FRAGILE[release % len(FRAGILE)])
    found, named = (
        faultcast.scan(story.build(), details=True, features=True, product=product)
        for product in ([], ["about.py"])
    )
    assert max(named["files"], key=lambda row: row["priority"])["path"] == "src/about.py"
    assert found["files"] == [row for row in named["files"] if row["path"] != "src/about.py"]
    assert sorted(found["features"]["path"]) == sorted(FRAGILE + STURDY)
    assert found["lines"] == named["lines"] - 1
    assert found["curves"]["size"] != named["curves"]["size"]


def test_stubs_are_ranked_where_there_is_nothing_else(story):
    story.commit("Start", {"version.py": 'VERSION = "1.0"\n'})
    assert [row["path"] for row in faultcast.scan(story.build())["files"]] == ["version.py"]


def test_a_reason_says_which_of_two_namesakes_is_complex(story):
    branching = "".join(f"        if x == {n}: return case_{n}(x)\n" for n in range(30))
    classes = f"class A:\n    def run(x): pass\nclass B:\n    def run(x):\n{branching}"
    story.commit("Start", {"hard.py": classes, "easy.py": "x = 1\n"})
    assert "`B.run` has complexity 31" in faultcast.scan(story.build())["files"][0]["reasons"][0]
