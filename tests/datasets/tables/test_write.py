import errno
import io
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from scipy.io import arff

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_frame, read_table
from faultcast.datasets.tables.write import write_table
from tests.support.table_files import assert_same, modules

FORMATS = ["csv", "tsv", "arff", "parquet"]
AWKWARD = ["=cmd()", "'=quoted", "@name", "-1.c", "it's", 'a "b", c', "a\nb", "c:\\new", "{%}", "é"]
START = datetime(2024, 1, 1, 12, 30, 5, tzinfo=UTC)


def mined():
    times = [START + timedelta(days=day) for day in range(40)]
    return modules(40).select(
        repository=pl.Series(["alpha", "beta"] * 20),
        sha=pl.Series([f"{number:07}e{number % 3}" for number in range(40)]),
        observed_at=pl.Series(times).dt.convert_time_zone("Europe/Berlin"),
        label_known_at=pl.Series([*times[10:], *[None] * 10]),
        lines="loc",
        share=pl.col("density") / -3e9,
        fix=pl.col("wmc") > 8,
        language=pl.Series(["c", "c", "go", None] * 10),
        later_fixes="bug",
        defective=pl.when(pl.int_range(40) < 30).then(pl.col("bug") > 0),
    )


@pytest.mark.parametrize("format", FORMATS)
def test_a_mined_table_comes_back_with_its_roles(tmp_path, format):
    write_table(mined(), path := tmp_path / f"mined.{format}")
    dataset = read_table(path)
    assert_same(dataset, read_table(mined()))
    assert dataset.feature_names == ["lines", "share", "fix", "language"]
    assert dataset.ids[1] == "0000001e1"
    assert dataset.projects[:2].to_list() == ["alpha", "beta"]
    assert dataset.labels[30:].tolist() == [-1] * 10
    assert str(dataset.observed_at[0]) == "2024-01-01T12:30:05"
    assert dataset.label_known_at[[0, -1]].astype(str).tolist() == ["2024-01-11T12:30:05", "NaT"]


@pytest.mark.parametrize("format", FORMATS)
def test_awkward_text_comes_back(tmp_path, format):
    frame = pl.DataFrame({"path": AWKWARD, "=sum's": range(-5, 5)})
    write_table(frame, path := tmp_path / f"table.{format}")
    assert read_frame(path).equals(frame)


def test_a_spreadsheet_runs_nothing(tmp_path):
    write_table(pl.DataFrame({"=a": ["=cmd()", "@b"], "n": [-1, 2]}), path := tmp_path / "t.csv")
    assert path.read_text() == "'=a,n\n'=cmd(),-1\n'@b,2\n"


def test_another_reader_takes_our_arff(tmp_path):
    write_table(mined().select("lines", "language", "fix"), path := tmp_path / "t.arff")
    assert arff.loadarff(path)[0]["lines"].tolist() == mined()["lines"].to_list()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "t.csv").write_text("old")
    with pytest.raises(pl.exceptions.PolarsError):
        write_table(pl.DataFrame({"nested": [[1]]}), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_is_reported_as_such(tmp_path, monkeypatch):
    class Full(io.RawIOBase):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("faultcast.datasets.tables.write.atomic_write", lambda _: Full())
    with pytest.raises(OSError, match="No space"):
        write_table(mined(), tmp_path / "t.parquet")


def test_an_unknown_ending(tmp_path):
    with pytest.raises(InputError, match=r"\.parquet"):
        write_table(mined(), tmp_path / "t.doc")
