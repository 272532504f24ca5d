import csv
import io
import json
from urllib.parse import unquote_to_bytes, urlsplit

import pytest
from sarif import loader

import faultcast
from faultcast.core.report import Report, Table
from faultcast.reports.formats import render
from tests.support.planted_bugs import FRAGILE, project_with_bugs
from tests.support.repositories import code


def scan_of(paths, risk=0.5, **more):
    rows = [{"path": path, "risk": risk, "reasons": ["[a](1) {0}"], **more} for path in paths]
    return Report("scan", "", {"revision": "c" * 40, "model": "m1"}, [Table("files", rows, [])])


def results(report):
    (run,) = json.loads(render(report, "sarif"))["runs"]
    assert {result["ruleId"] for result in run["results"]} <= {
        rule["id"] for rule in run["tool"]["driver"]["rules"] if rule["help"]["text"]
    }
    return run["results"]


def fingerprints(report):
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results(report)]


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    story, _ = project_with_bugs(tmp_path_factory.mktemp("marks") / "project")
    before = story.files()[FRAGILE[0]]
    story.commit("Add an option", {FRAGILE[0]: before + code(*range(-60, 0)), FRAGILE[1]: None})
    report = faultcast.diff(story.build(), "HEAD~1..HEAD", fail_above="1%", cache=False)
    return report, before.count("\n") + 1


def test_an_independent_library_reads_a_change_back(change, tmp_path):
    report, first_new_line = change
    (tmp_path / "d.sarif").write_text(render(report, "sarif"))
    records = loader.load_sarif_file(str(tmp_path / "d.sarif")).get_records()
    first = records[0]
    assert (first["Tool"], first["Code"], first["Severity"]) == (
        "faultcast",
        "risky-change",
        "error",
    )
    assert int(first["Line"]) == first_new_line
    assert {record["Location"] for record in records} == {FRAGILE[0]}
    assert "untested" in {record["Code"] for record in records}


def test_gitlab_gets_the_same_marks(change):
    report, first_new_line = change
    issues = json.loads(render(report, "gitlab"))
    assert [issue["fingerprint"] for issue in issues] == fingerprints(report)
    assert (issues[0]["severity"], issues[0]["location"]["path"]) == ("major", FRAGILE[0])
    assert issues[0]["location"]["lines"]["begin"] == first_new_line


@pytest.mark.parametrize("path", ["a b#1?.py", "c:/100%.c", "café/\udce9.py"])
def test_a_uri_is_relative_and_escaped(path):
    (result,) = results(scan_of([path]))
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert urlsplit(uri).path == uri
    assert uri.isascii()
    assert unquote_to_bytes(uri) == path.encode(errors="surrogateescape")


def test_a_message_holds_no_link_or_placeholder():
    assert r"\[a\](1) {{0}}" in results(scan_of(["a.py"]))[0]["message"]["text"]


def test_fingerprints_outlast_a_new_risk_and_line_and_differ_between_overloads():
    before = fingerprints(scan_of(["a.py"] * 20, name="parse", line=3))
    assert before == fingerprints(scan_of(["a.py"] * 20, 0.7, name="parse", line=90))
    assert len(set(before)) == 2


@pytest.mark.parametrize(
    ("files", "risk", "marks"), [(100, 0.9, 10), (100, 0.1, 0), (60_000, 0.9, 5000)]
)
def test_only_the_riskiest_are_marked_within_githubs_limit(files, risk, marks):
    assert len(results(scan_of([f"{n}.py" for n in range(files)], risk))) == marks


@pytest.mark.parametrize("format", ["json", "csv", "markdown", "sarif", "gitlab", "html"])
def test_a_stored_score_names_its_commit_and_model(format):
    text = render(scan_of(["a.py"]), format)
    assert "c" * 12 in text
    assert "m1" in text


def test_each_csv_row_names_its_commit():
    rows = csv.DictReader(io.StringIO(render(scan_of(["a.py", "b.py"]), "csv")))
    assert [row["commit"] for row in rows] == ["c" * 40] * 2


@pytest.mark.parametrize(("risk", "said"), [(0.83, "an 83%"), (0.38, "a 38%")])
def test_a_chance_takes_the_article_that_it_is_spoken_with(risk, said):
    rows = [{"path": "a.py", "risk": risk, "reasons": []}]
    report = Report("scan", "Title", {}, [Table("files", rows, [])])
    assert f"a.py has {said} chance" in render(report, "gitlab")
