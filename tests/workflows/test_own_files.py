"""What a repository's files, or a change to them, may and may not decide."""

import json
import sys

import pytest

import faultcast
from faultcast.core.errors import InputError
from tests.support.repositories import Entry, ScriptedRepository, code

GATE = "fail_above = 0.001\n"
LOOSE = "fail_above = 1\n"
TABLE = "[tool.faultcast]\n"
EXPORT = "Issue key,Issue Type\nAPP-1,Bug\nAPP-2,Task\n"
LARGE = {"a.py": code(*range(200))}
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="checks out symbolic links")


def story_of(path, *commits, bare=False):
    story = ScriptedRepository(path / "repo", bare=bare)
    story.commit("Start", {"a.py": code(1), "README.md": "A project\n"})
    for files in commits:
        story.commit("APP-1", files)
    story.build(checkout=not bare)
    return story


def says_base(report):
    return any("judged by what its base has" in note for note in report.notes)


@pytest.mark.parametrize("way", ["range", "each", "staged", "bare"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"faultcast.toml": GATE}, {"faultcast.toml": LOOSE}),
        ({"faultcast.toml": GATE}, {"faultcast.toml": None}),
        ({"faultcast.toml": GATE}, {"faultcast.toml": "broken ="}),
        ({"pyproject.toml": TABLE + GATE}, {"pyproject.toml": f"{TABLE}{GATE}exclude = '*'"}),
        ({"pyproject.toml": TABLE + GATE}, {"faultcast.toml": ""}),
        ({"faultcast.toml": GATE}, {".gitattributes": "*.py linguist-generated\n"}),
    ],
)
def test_a_change_cannot_loosen_its_own_gate(tmp_path, before, after, way):
    story = story_of(tmp_path, before, after | LARGE, bare=way == "bare")
    if way == "staged":
        story.git("reset", "--soft", "HEAD~1")
        report = faultcast.diff(story.path, staged=True)
    else:
        report = faultcast.diff(story.path, "HEAD~1", each=way == "each")
    assert report["gate"] == {"limit": "0.1%", "failed": True}
    assert says_base(report)


@needs_links
def test_nor_through_the_file_that_its_settings_link_to(tmp_path):
    linked = {"faultcast.toml": Entry("120000", "ci/gate.toml"), "ci/gate.toml": GATE}
    story = story_of(tmp_path, linked, {"ci/gate.toml": LOOSE} | LARGE)
    assert faultcast.diff(story.path, "HEAD~1")["gate"]["failed"]


def test_nor_by_editing_the_export_of_bugs(tmp_path):
    before = {"faultcast.toml": "bugs = 'bugs.csv'", "bugs.csv": EXPORT}
    story = story_of(tmp_path, before, {"bugs.csv": "APP-7\nAPP-8\nAPP-9\n"} | LARGE)
    report = faultcast.diff(story.path, "HEAD~1")
    assert says_base(report)
    assert "Took 1 of the 2 issues in bugs.csv as bugs." in report.notes


@pytest.mark.parametrize(
    ("name", "text"), [("faultcast.toml", GATE), ("pyproject.toml", TABLE + GATE)]
)
def test_uncommitted_settings_apply(tmp_path, name, text):
    before = {"pyproject.toml": TABLE + LOOSE}
    story = story_of(tmp_path, before, {"pyproject.toml": f"{TABLE}{LOOSE}[project]\n"} | LARGE)
    (story.path / name).write_text(text, "utf-8")
    report = faultcast.diff(story.path, "HEAD~1")
    assert report["gate"]["failed"]
    assert not says_base(report)


@pytest.mark.parametrize("broken", ["broken =", "fail_above = 'high'"])
def test_a_change_may_repair_broken_settings(tmp_path, broken):
    story = story_of(tmp_path, {"faultcast.toml": broken}, {"faultcast.toml": GATE} | LARGE)
    report = faultcast.diff(story.path, "HEAD~1")
    assert report["gate"]["failed"]
    assert "not valid" in report.notes[0]


def test_an_export_that_the_base_lacks_leaves_its_gate_standing(tmp_path):
    after = {"faultcast.toml": LOOSE, "bugs.csv": EXPORT} | LARGE
    story = story_of(tmp_path, {"faultcast.toml": GATE + "bugs = 'bugs.csv'"}, after)
    assert faultcast.diff(story.path, "HEAD~1")["gate"]["failed"]


@pytest.mark.parametrize("setting", ["cache_dir = '../chosen'", "Cache-Megabytes = 0"])
def test_a_repository_cannot_direct_the_cache(cli, tmp_path, setting):
    result = cli("fixes", story_of(tmp_path, {"faultcast.toml": setting}).path)
    assert result.code == 2
    assert "FAULTCAST_CACHE" in result.err
    assert not (tmp_path / "chosen").exists()


def test_the_environment_sets_the_size_of_the_cache(cli, tmp_path, monkeypatch):
    repo = story_of(tmp_path).path
    monkeypatch.setenv("FAULTCAST_CACHE_MEGABYTES", "0")
    assert cli("fixes", repo, "--cache-dir", tmp_path / "cache").code == 0
    assert not list((tmp_path / "cache").rglob("history-*"))
    monkeypatch.setenv("FAULTCAST_CACHE_MEGABYTES", "lots")
    assert "whole number" in cli("fixes", repo).err


@pytest.mark.parametrize(
    "named",
    [
        *("../outside.txt", "{outside}", "~/outside.txt", "~nobody-here/a", ".git/config", "a\0b"),
        *("nasa/kc1", pytest.param("link.txt", marks=needs_links)),
    ],
)
def test_a_repository_cannot_name_an_export_outside_itself(tmp_path, named):
    outside = tmp_path / "outside.txt"
    outside.write_text("APP-1\n", "utf-8")
    setting = f"bugs = {json.dumps(named.format(outside=outside))}"
    files = {"faultcast.toml": setting, "link.txt": Entry("120000", "../outside.txt")}
    repo = story_of(tmp_path, files | LARGE).path
    with pytest.raises(InputError, match="The setting bugs names"):
        faultcast.fixes(repo)
    assert len(faultcast.fixes(repo, bugs=outside)["fixes"]) == 1


@pytest.mark.parametrize("bare", [False, True])
def test_a_committed_export_is_read_in_any_kind_of_clone(tmp_path, bare):
    files = {"faultcast.toml": "bugs = 'qa/bugs.csv'", "qa/bugs.csv": EXPORT}
    [fix] = faultcast.fixes(story_of(tmp_path, files | LARGE, bare=bare).path)["fixes"]
    assert fix["why"] == "names bug APP-1"


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("engine", Entry("160000", "1" * 40), Entry("160000", "2" * 40)),
        ("current", Entry("120000", "v1"), Entry("120000", "v2")),
        ("run", Entry("100755", "start\n"), "start\n"),
        ("requirements.txt", "numpy==1\n", "numpy==2\n"),
        ("src/CMakeLists.txt", "project(a)\n", "project(b)\n"),
        ("news_feed.json", "[]\n", "[1]\n"),
    ],
)
def test_what_is_not_scored_bars_the_fast_track(tmp_path, path, before, after):
    ignoring = '[submodule "engine"]\npath = engine\nignore = all\n'
    first = {path: before, ".gitmodules": ignoring}
    story = story_of(tmp_path, first, {path: after, "README.md": "More\n"})
    verdicts = [
        faultcast.diff(story.path, "HEAD~1"),
        *faultcast.diff(story.path, "HEAD~1", each=True)["commits"],
    ]
    story.git("reset", "--soft", "HEAD~1")
    for verdict in [*verdicts, faultcast.diff(story.path, staged=True)]:
        assert (verdict["fast_track"], verdict["unscored"]) == (False, [path])
