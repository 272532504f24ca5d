import json

import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.bug_exports import read_bug_ids

JIRA = """\
Summary,Issue key,Issue id,Issue Type,Resolution,Labels,Labels
Crash,APP-1,10001,Bug,Fixed,,
Add a debugger,APP-2,10002,Story,Done,bug,
No crash,APP-3,10003,Bug,Not A Problem,,
Hang,APP-4,10004,Defect,,ui,core
"""
GITHUB = [
    {"id": 900, "number": 1, "labels": [{"name": "type: bug"}]},
    {"id": 901, "number": 2, "labels": [{"name": "debugger", "description": "not a bug"}]},
    {"id": 902, "number": 3, "labels": []},
]
GITLAB = [
    {"id": 900, "iid": 1, "type": "ISSUE", "issue_type": "issue", "labels": ["type::bug"]},
    {"id": 901, "iid": 2, "type": "ISSUE", "issue_type": "issue", "labels": []},
]
JIRA_SEARCH = {
    "issues": [
        {"id": "7", "key": "APP-1", "fields": {"issuetype": {"name": "Bug"}}},
        {"id": "8", "key": "APP-2", "fields": {"issuetype": {"name": "Task"}}},
    ]
}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("jira.csv", JIRA, ["APP-1", "APP-4"]),
        ("jira.csv", "My filter\n\n" + JIRA.replace(",", ";"), ["APP-1", "APP-4"]),
        ("github.json", json.dumps(GITHUB), ["1"]),
        ("gitlab.json", json.dumps(GITLAB), ["1"]),
        ("azure.csv", "ID,Work Item Type,Title\n4,Bug,Crash\n5,Task,Tidy\n", ["4"]),
        ("jira.json", json.dumps(JIRA_SEARCH), ["APP-1"]),
        ("bugs.csv", "Number,Title\n4,Crash\n5,Hang\n", ["4", "5"]),
        ("bugs.txt", "\ufeffAPP-1\r\n#2\n\n3\n", ["APP-1", "2", "3"]),
    ],
)
def test_only_the_bugs_are_taken(tmp_path, name, text, expected):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert read_bug_ids(tmp_path / name)[0] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no issues"),
        ("[1,", "not valid JSON"),
        ('{"a": 1}', "no list of issues"),
        ("title,size\nCrash,1\nHang,2\n", "no column of issue ids"),
        ("key,type\nAPP-1,Story\nAPP-2,Task\n", "Story, Task"),
        ("key,type\nsoon,Bug\n", "'soon' is not an issue id"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    (tmp_path / "bugs.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_bug_ids(tmp_path / "bugs.csv")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_bug_ids(tmp_path / "absent.csv")


@pytest.mark.parametrize("text", [json.dumps(GITHUB), "1\r\n"])
def test_an_export_redirected_in_powershell(tmp_path, text):
    (tmp_path / "bugs").write_text(text, "utf-16")
    assert read_bug_ids(tmp_path / "bugs")[0] == ["1"]


def test_an_export_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("faultcast.datasets.bug_exports.MAX_EXPORT_BYTES", len(JIRA) - 1)
    (tmp_path / "bugs.csv").write_bytes(JIRA.encode())
    with pytest.raises(InputError, match="larger than the limit"):
        read_bug_ids(tmp_path / "bugs.csv")


def test_a_long_list_of_ids_is_read_whole(tmp_path):
    ids = [f"APP-{number}" for number in range(20_000)]
    (tmp_path / "bugs.txt").write_text("\n".join(ids), "utf-8")
    assert read_bug_ids(tmp_path / "bugs.txt")[0] == ids
