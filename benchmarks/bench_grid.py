"""How much all cores and stored cells speed up `bench` and `evaluate`. Needs a quiet machine.

Usage: python -m benchmarks.bench_grid TABLE...
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time


def wall_seconds(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "faultcast", *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", help="evaluate is timed on the first")
    parser.add_argument("--recipe", default="random-forest")
    options = parser.parse_args()
    bench = ("bench", *options.tables, "--recipe", options.recipe)
    evaluate = ("evaluate", options.tables[0], "--recipe", options.recipe)
    wall_seconds("recipes")  # Compiles bytecode.
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        alone = wall_seconds(*bench, "--jobs", "1", "--store", first)
        rows = {
            "bench": (alone, wall_seconds(*bench, "--store", second)),
            "bench, resumed": (alone, wall_seconds(*bench, "--store", second)),
            "evaluate": (wall_seconds(*evaluate, "--jobs", "1"), wall_seconds(*evaluate)),
        }
    print(f"| Run | One process | Default, {os.cpu_count()} cores | Speed-up |\n|---|---|---|---|")
    for name, (before, after) in rows.items():
        print(f"| {name} | {before:.1f} s | {after:.1f} s | {before / after:.2f}x |")


if __name__ == "__main__":
    main()
