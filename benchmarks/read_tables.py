"""CPU time to read a table and give each column its role, beside parsers that only parse.

python -m benchmarks.read_tables [--rows N ...] [TABLE.csv ...]
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from scipy.io.arff import loadarff

from faultcast.datasets.tables.read import read_frame, read_table
from faultcast.datasets.tables.write import write_table

MOST_EXCEL_ROWS = 20_000

# For each format: the parser that faultcast builds on, and the one most people would call.
READERS = {
    "plain.csv": (pl.read_csv, pd.read_csv),
    "european.csv": (
        partial(pl.read_csv, separator=";", decimal_comma=True),
        partial(pd.read_csv, sep=";", decimal=","),
    ),
    "table.arff": (partial(pl.read_csv, comment_prefix="@", has_header=False), loadarff),
    "table.parquet": (pl.read_parquet, None),
    "table.xlsx": (pl.read_excel, None),
}


def made_up(rows):
    random = np.random.default_rng(0)
    return pl.DataFrame(
        {
            "path": [f"src/part{row % 97}/Module{row}.java" for row in range(rows)],
            "loc": random.integers(1, 4000, rows),
            **{f"count{n}": random.poisson(20, rows) for n in range(14)},
            **{f"ratio{n}": random.lognormal(size=rows).round(4) for n in range(14)},
            "bug": random.poisson(0.2, rows),
        }
    )


def save(frame, path):
    if path.suffix == ".xlsx":
        frame.write_excel(path)
    elif path.suffix == ".arff":
        # scipy reads no string attributes, and polars no blank lines before the first row.
        write_table(frame.drop(pl.selectors.string()), path)
        path.write_bytes(path.read_bytes().replace(b"\n\n", b"\n"))
    elif path.stem == "european":
        frame.write_csv(path, separator=";", decimal_comma=True)
    else:
        write_table(frame, path)


def cpu_seconds(read, path):
    """The least of three runs."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        read(path)
        seconds.append(time.process_time() - start)
    return min(seconds)


def compare(name, frame, folder):
    for file, (parser, peer) in READERS.items():
        if file.endswith(".xlsx") and frame.height > MOST_EXCEL_ROWS:
            continue
        save(frame, path := folder / file)
        ours = cpu_seconds(read_table, path)
        ratios = [f"{ours / cpu_seconds(r, path):.2f}" if r else "" for r in (parser, peer)]
        print(f"| {name} | {file} | {ours:.3f} | {' | '.join(ratios)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, help="real tables to save in each format")
    parser.add_argument("--rows", type=int, nargs="*", default=[2_000, 20_000, 200_000])
    arguments = parser.parse_args()
    print("| Table | Format | CPU seconds | Times polars' | Times pandas' or scipy's |")
    print("|---|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in arguments.rows:
            compare(f"{rows:,} rows", made_up(rows), Path(folder))
        for table in arguments.tables:
            compare(table.name, read_frame(table), Path(folder))


if __name__ == "__main__":
    main()
