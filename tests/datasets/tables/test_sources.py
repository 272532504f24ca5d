import gzip
import io

import pandas as pd
import polars as pl
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.read import read_table
from faultcast.datasets.tables.sources import InMemoryFile
from faultcast.datasets.tables.write import write_table
from tests.support.table_files import assert_same, modules, upload

FRAME = modules(2000)


def test_a_path_is_no_pattern(tmp_path):
    FRAME.write_csv(tmp_path / "ant-1.7 [a].csv")
    assert read_table(tmp_path / "ant-1.7 [a].csv").name == "ant-1.7 [a]"


def test_an_uploads_name_is_never_opened(tmp_path):
    FRAME.write_csv(path := tmp_path / "secret.csv")
    assert len(read_table(upload("loc,bug\n1,0\n", name=str(path)))) == 1
    with pytest.raises(InputError):
        read_table(upload(str(path), name=str(path)))


def test_what_is_no_table(tmp_path):
    for source, cause in [
        (tmp_path / "gone.csv", "no such file"),
        (tmp_path, "folder"),
        ([], "at least one"),
        (7, "not int"),
        (InMemoryFile("a.gz", gzip.compress(b"loc,bug\n" * 99)[:20]), "unzipped"),
        (InMemoryFile("a.parquet", b"PAR1 and no more"), "Parquet"),
        (InMemoryFile("a.xls", b"\xd0\xcf\x11\xe0"), "Save it as .xlsx"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_table(source)


def test_pandas_frames_with_an_index_gaps_and_categories():
    frame = pd.DataFrame(
        {
            "loc": pd.array([5, None, 7, 7], "Int64"),
            "language": pd.Categorical(["c", "go", "c", None]),
            "date": pd.to_datetime(["2024-01-02 03:00+01:00"] * 4),
            "bug": [True, None, False, True],
        },
        index=pd.Index(list("abcd"), name="file"),
    )
    dataset = read_table(frame)
    assert dataset.features.rows() == [(5, "c"), (None, "go"), (7, "c"), (7, None)]
    assert dataset.labels.tolist() == [1, -1, 0, 1]
    assert dataset.ids.to_list() == list("abcd")
    assert str(dataset.observed_at[0]) == "2024-01-02T02:00:00"


def test_narrow_and_nested_types():
    frame = FRAME.with_columns(pl.col("wmc").cast(pl.UInt8), tags=pl.lit([1, 2]))
    assert_same(read_table(frame), read_table(FRAME))


@pytest.mark.parametrize("format", ["csv", "arff", "parquet", "xlsx"])
@pytest.mark.parametrize(
    ("limits", "cause"),
    [(Limits(rows=1999), "2,000 rows"), (Limits(columns=4), "5 columns"), (Limits(99), "99 bytes")],
)
def test_limits_can_be_lowered(tmp_path, format, limits, cause):
    path = tmp_path / f"table.{format}"
    FRAME.write_excel(path) if format == "xlsx" else write_table(FRAME, path)
    assert len(read_table(path, limits=Limits(rows=2000, columns=5))) == 2000
    with pytest.raises(InputError, match=cause):
        read_table(path, limits=limits)


def test_the_limit_on_bytes_holds_once_unzipped():
    FRAME.write_excel(book := io.BytesIO())
    for content in (gzip.compress(FRAME.write_csv().encode()), book.getvalue()):
        with pytest.raises(InputError, match="bytes"):
            read_table(InMemoryFile("upload", content), limits=Limits(bytes=len(content) + 1))


@pytest.mark.parametrize("header", ["loc", "@attribute loc real\n@data"])
def test_far_too_many_lines_are_refused_before_they_are_parsed(header):
    with pytest.raises(InputError, match="lines, and the limit is 10 rows"):
        read_table(upload(header + "\n1" * 50), limits=Limits(rows=10))


def test_a_small_file_cannot_stand_for_a_huge_grid():
    header = ",".join(f"m{n}" for n in range(1000))
    attributes = "".join(f"@attribute m{n} real\n" for n in range(1000))
    for text in (header + "\n1" * 9000, attributes + "@data" + "\n{}" * 9000):
        with pytest.raises(InputError, match="cells"):
            read_table(upload(text), limits=Limits(bytes=100_000))
