import io
import random

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.parquet import read_parquet

SMALL = Limits(bytes=10**6, strict=True)
TABLE = {"file": [f"src/m{n}.c" for n in range(200)], "loc": list(range(200)), "ok": [True] * 200}
PREFIXED = {"use_dictionary": False, "column_encoding": {"file": "DELTA_BYTE_ARRAY"}}


def parquet(columns, **options):
    pq.write_table(pa.table(columns), file := io.BytesIO(), **{"compression": "zstd"} | options)
    return file.getvalue()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compression": "none", "use_dictionary": False},
        {"data_page_version": "2.0", "write_page_index": True, "write_page_checksum": True},
        {"row_group_size": 7, "compression": "snappy"},
        PREFIXED,
    ],
)
def test_ordinary_files_pass(options):
    content = parquet(TABLE | {"tags": [["a"]] * 200}, **options)
    assert read_parquet(content, SMALL).equals(pl.DataFrame(TABLE))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (parquet({"file": ["x" * 2_000_000]}), "limit of 1,000,000 bytes"),
        (parquet({"file": pa.nulls(2000, pa.binary(1000))}), "limit of 1,000,000 bytes"),
        (parquet({"file": ["x" * 2000] * 2000}, **PREFIXED), "DELTA_BYTE_ARRAY"),
        (parquet({"loc": pa.nulls(600_000, pa.int8())}), "cells"),
    ],
    ids=["compressed", "fixed-length", "prefixed", "empty-cells"],
)
def test_a_file_that_would_swell_is_refused_unopened(content, cause, monkeypatch):
    assert len(content) < 10_000
    monkeypatch.delattr(pl, "scan_parquet")
    with pytest.raises(InputError, match=cause):
        read_parquet(content, SMALL)


@pytest.mark.parametrize("kind", [pa.string(), pa.binary(), pa.dictionary(pa.int32(), pa.string())])
def test_text_counts_each_time_a_dictionary_repeats_it(kind):
    with pytest.raises(InputError, match="limit of 1,000,000 bytes"):
        read_parquet(parquet({"file": pa.array(["x" * 2000] * 2000, kind)}), SMALL)


def test_damage_is_refused_as_bad_input():
    content, generator, refused = parquet(TABLE), random.Random(0), 0
    for _ in range(200):
        damaged = bytearray(content)
        damaged[generator.randrange(4, len(content))] = generator.randrange(256)
        try:
            read_parquet(bytes(damaged), SMALL)
        except InputError:
            refused += 1
    assert refused > 20
