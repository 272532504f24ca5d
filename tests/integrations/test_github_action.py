"""The action's own steps, run on checkouts made as GitHub's runner makes them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.planted_bugs import FRAGILE, STURDY, project_with_bugs
from tests.support.programs import program
from tests.support.repositories import code, git

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A pull request whose base has moved on since its event was sent."""
    story, _ = project_with_bugs(tmp_path_factory.mktemp("origin") / "project", commits=120)
    marks = {"event base": story.tip()}
    story.branch("topic")
    larger = {FRAGILE[0]: story.files()[FRAGILE[0]] + code(*range(-60, 0))}
    story.commit("Add an option $(touch ran)", larger, branch="topic")
    marks["head"] = story.append("Add another", STURDY[1], branch="topic")
    story.append("Someone else's work", STURDY[0])
    story.branch("trial")
    marks["merge"] = story.merge("topic", branch="trial")
    story.build()
    shas = {name: story.sha(mark) for name, mark in marks.items()}
    story.git("update-ref", "refs/pull/1/merge", shas["merge"])
    story.git("config", "uploadpack.allowAnySHA1InWant", "true")
    return story.path, shas


@pytest.fixture
def run_action(origin, tmp_path):
    remote, shas = origin
    checkout, temp = tmp_path / "checkout", tmp_path / "temp"
    temp.mkdir()

    def run(checked_out="merge", ref="refs/pull/1/merge", event=None, **inputs):
        git(tmp_path, "init", "--quiet", "checkout")
        git(checkout, "remote", "add", "origin", remote.as_uri())
        git(
            checkout,
            "fetch",
            "--no-tags",
            "--depth=1",
            "origin",
            f"+{shas[checked_out]}:refs/remotes/x",
        )
        git(checkout, "checkout", "--force", "refs/remotes/x")
        (checkout / "faultcast.py").write_text("open('ran', 'w')")
        context = {
            "runner.temp": str(temp),
            "steps.install.outputs.python": sys.executable,
            "github.event.repository.default_branch": "main",
            **(event or {"github.event.pull_request.base.sha": shas["event base"]}),
            **{f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()},
        }
        runner = {"GITHUB_REF": ref, "GITHUB_SHA": shas["merge"], "RUNNER_TEMP": str(temp)}
        runner["GITHUB_EVENT_NAME"] = "push" if "github.event.before" in context else "pull_request"
        runner["GITHUB_STEP_SUMMARY"] = str(temp / "summary")
        for name in ("history", "score"):
            output = temp / name
            output.touch()
            given = {key: expanded(value, context) for key, value in STEPS[name]["env"].items()}
            done = subprocess.run(
                [
                    program("bash"),
                    "--noprofile",
                    "--norc",
                    "-eo",
                    "pipefail",
                    "-c",
                    STEPS[name]["run"],
                ],
                cwd=checkout,
                env=os.environ | runner | given | {"GITHUB_OUTPUT": str(output)},
            )
            for line in output.read_text().splitlines():
                key, _, value = line.partition("=")
                context[f"steps.{name}.outputs.{key}"] = value
            if done.returncode:
                break
        assert not (checkout / "ran").exists()
        return done.returncode, {
            k: expanded(o["value"], context) for k, o in ACTION["outputs"].items()
        }

    return run


def expanded(text, context):
    def first_set(found):
        return next(filter(None, map(context.get, found[1].split(" || "))), "")

    return re.sub(r"\$\{\{ (.*?) \}\}", first_set, text)


def scored_files(outputs):
    report = json.loads(Path(outputs["sarif"]).with_suffix(".json").read_text())
    return {row["path"] for row in report["files"]}


def test_a_shallow_merge_ref_is_scored_and_a_failed_gate_still_reports(run_action, tmp_path):
    status, outputs = run_action(fail_above="1%")
    assert status == 1
    assert scored_files(outputs) == {FRAGILE[0], STURDY[1]}
    assert float(outputs["risk"]) > 0.01
    assert "Failed" in (tmp_path / "temp" / "summary").read_text(encoding="utf-8")
    first, *_ = json.loads(Path(outputs["sarif"]).read_text())["runs"][0]["results"]
    assert (first["level"], "partialFingerprints" in first) == ("error", False)


def test_the_first_push_of_a_branch_is_compared_with_the_default_branch(run_action):
    status, outputs = run_action("head", "refs/heads/topic", {"github.event.before": "0" * 40})
    assert (status, scored_files(outputs)) == (0, {FRAGILE[0], STURDY[1]})


def test_a_push_of_no_new_commit_passes(run_action):
    status, outputs = run_action("event base", "refs/heads/new", {"github.event.before": "0" * 40})
    assert (status, outputs["risk"]) == (0, "")


def test_a_request_whose_base_was_checked_out_does_not(run_action):
    assert run_action("event base", "refs/heads/main")[0] == 2


def test_python_never_imports_from_the_checkout():
    scripts = "".join(step.get("run", "") for step in ACTION["runs"]["steps"])
    assert set(re.findall(r'"\$python" (\S+)', scripts, re.IGNORECASE)) == {"-I"}


@pytest.mark.parametrize(
    "inputs",
    [{"base": "$(touch ran)"}, {"base": "--upload-pack=touch ran"}, {"fail_above": "1; touch ran"}],
)
def test_odd_input_is_an_error_and_never_code(run_action, inputs):
    status, outputs = run_action(**inputs)
    assert status > 1
    assert not outputs["risk"]


def test_no_expression_is_written_into_a_script():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def test_actionlint_accepts_the_action_and_the_example(tmp_path):
    git(tmp_path, "init", "--quiet")
    workflows = tmp_path / ".github" / "workflows"
    workflows.mkdir(parents=True)
    (tmp_path / "action.yml").write_bytes((ROOT / "action.yml").read_bytes())
    example = (ROOT / "examples" / "github-workflow.yml").read_text(encoding="utf-8")
    (workflows / "example.yml").write_text(example.replace("OWNER/faultcast@main", "./"))
    # actionlint reads only an action's metadata, so the steps are also given as a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (workflows / "steps.yml").write_text(yaml.safe_dump(workflow))
    done = subprocess.run([program("actionlint")], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
