import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from tests.support.planted_bugs import FRAGILE, project_with_bugs
from tests.support.programs import program
from tests.support.repositories import ENVIRONMENT, code

ROOT = Path(__file__).parents[2]
MANIFEST = ROOT / ".pre-commit-hooks.yaml"
PRE_COMMIT = [sys.executable, "-m", "pre_commit"]
COMMIT = ["git", "commit", "-m", "Add"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in a project whose work tree holds a large, unstaged edit."""
    story, _ = project_with_bugs(tmp_path / "project", commits=120)
    folder = story.build(checkout=True)
    (folder / FRAGILE[0]).write_text(story.files()[FRAGILE[0]] + code(*range(-200, 0)))
    monkeypatch.chdir(folder)
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    return lambda *command: subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def install_hook(run, *arguments):
    """The published hook, on the faultcast under test. ``.ci/run`` tries a real install."""
    (hook,) = yaml.safe_load(MANIFEST.read_text(encoding="utf-8"))
    hooks = [hook | {"language": "system", "args": list(arguments)}]
    Path(".pre-commit-config.yaml").write_text(
        yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})
    )
    assert run(*PRE_COMMIT, "install").returncode == 0


def test_the_hook_stops_a_risky_commit_only_when_given_a_limit(run):
    assert run(*PRE_COMMIT, "validate-manifest", MANIFEST).returncode == 0
    install_hook(run, "--fail-above", "1%")
    stopped = run(*COMMIT, "--all")
    assert stopped.returncode == 1
    assert FRAGILE[0] in stopped.stdout
    install_hook(run)
    allowed = run(*COMMIT, "--all")
    assert allowed.returncode == 0
    assert "chance of bringing a bug" in allowed.stdout


def test_the_hook_lets_a_repositorys_first_commit_through(run):
    run("git", "checkout", "--orphan", "fresh")
    install_hook(run)
    done = run(*COMMIT, "--all")
    assert done.returncode == 0, done.stdout


def test_the_gitlab_job_writes_its_report_and_fails_its_gate(run, monkeypatch):
    job = yaml.safe_load((ROOT / "examples" / "gitlab-ci.yml").read_text())["faultcast"]
    monkeypatch.setenv(
        "CI_MERGE_REQUEST_DIFF_BASE_SHA", run("git", "rev-parse", "HEAD").stdout.strip()
    )
    run(*COMMIT, "--all")
    script = "\n".join(job["script"]).replace("limit=p95", "limit=1%")
    done = run(program("bash"), "-ec", script)
    assert (done.returncode, "Failed" in done.stdout, "Passed" in done.stdout) == (1, True, False)
    issues = json.loads(Path(job["artifacts"]["reports"]["codequality"]).read_text())
    assert issues[0]["location"]["path"] == FRAGILE[0]
