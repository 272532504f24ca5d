import gzip

import pytest

from faultcast.core.errors import FaultcastError, InputError
from faultcast.datasets.public.store import data_folder
from faultcast.datasets.tables.read import read_table
from faultcast.datasets.tables.sources import InMemoryFile


def kept_files():
    return [path for path in data_folder().rglob("*") if path.is_file()]


def test_a_name_is_downloaded_once_from_its_commit(server, demo):
    for _ in range(2):
        dataset = read_table(demo.upper())
        assert (dataset.name, dataset.labels.tolist()) == ("demo-1.0", [0, 1])
    assert server.requests == ["/owner/data/c0ffee/D%27%27/demo%201.csv"]


def test_a_broken_transfer_is_tried_again(server, demo):
    server.answers += ["broken"]
    assert len(read_table(demo)) == 2
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("broken", "Could not download jira/demo-1.0.*FAULTCAST_DATA"),
        ("missing", "HTTP 404"),
        ("altered", "checksum differs"),
        ("long", "checksum differs"),
    ],
)
def test_a_failed_download_keeps_nothing(server, demo, answer, cause):
    server.answers += [answer] * 3
    with pytest.raises(FaultcastError, match=cause):
        read_table(demo)
    assert kept_files() == []


def test_a_damaged_download_is_replaced(server, demo):
    read_table(demo)
    kept_files()[0].write_bytes(server.content[:22])
    assert len(read_table(demo)) == 2


def test_a_local_copy_is_checked_and_never_written(server, demo, tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTCAST_DATA", str(tmp_path))
    with pytest.raises(InputError, match=r"has no jira/demo-1\.0\.csv"):
        read_table(demo)
    (tmp_path / "jira").mkdir()
    (tmp_path / "jira/demo-1.0.csv.gz").write_bytes(gzip.compress(server.content))
    assert len(read_table(demo)) == 2
    (edited := tmp_path / "jira/demo-1.0.csv").write_text("loc,bug\n1,0\n")
    with pytest.raises(InputError, match="checksum differs"):
        read_table(demo)
    assert (edited.read_text(), server.requests) == ("loc,bug\n1,0\n", [])


def test_a_file_or_an_upload_of_that_name_comes_first(server, demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "jira").mkdir()
    assert len(read_table(InMemoryFile(demo, b"loc,bug\n1,0\n"))) == 1
    (tmp_path / demo).write_text("loc,bug\n1,0\n")
    assert (len(read_table(demo)), server.requests) == (1, [])


def test_the_command_makes_a_local_copy_from_the_cache(cli, server, demo, tmp_path):
    assert not cli("datasets", demo, "--format", "json").json["datasets"][0]["stored"]
    assert server.requests == []
    assert "Credit: Yatish" in cli("datasets", demo, "--download").out
    [row] = cli("datasets", "jira/demo", "--to", tmp_path, "--format", "json").json["datasets"]
    assert row["stored"]
    assert (tmp_path / "jira/demo-1.0.csv").read_bytes() == server.content
    assert len(server.requests) == 1


def test_the_command_writes_over_no_other_file(cli, demo, tmp_path):
    (tmp_path / "jira").mkdir()
    (mine := tmp_path / "jira/demo-1.0.csv").write_text("mine")
    assert cli("datasets", demo, "--to", tmp_path).code == 2
    assert mine.read_text() == "mine"
