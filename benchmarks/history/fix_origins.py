"""How often `fixes --commit` finds the origin that a fix's own author named.

    python -m benchmarks.history.fix_origins fix-origins.csv 'clones/{owner}/{name}'

The table has the columns repo, fix and introduced_by (Rosa et al., "Evaluating SZZ
Implementations Through a Developer-informed Oracle"). Messages are hidden, and entries whose
clone or fix is absent are passed over. The weights in history/origins.py were chosen on
entries after the first 100.
"""

import argparse
import csv
import os
from itertools import islice
from pathlib import Path

import numpy as np

from faultcast.core.settings import Settings
from faultcast.history.repository import open_repository
from faultcast.history.trace import trace_commit


def available(table, clones):
    with table.open(encoding="utf-8", newline="") as file:
        for entry in csv.DictReader(file):
            owner, name = entry["repo"].split("/")
            folder = Path(clones.format(owner=owner, name=name))
            if folder.is_dir() and (repository := open_repository(folder)).find(entry["fix"]):
                yield repository, entry


def f1(counts):
    right, answers, truths = counts.sum(axis=-2).T
    return 2 * right / (answers + truths)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", type=Path)
    parser.add_argument("clones", help="a path with {owner} and {name} in it")
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()

    counts, seconds = [], []
    entries = available(options.table, options.clones)
    for repository, entry in islice(entries, options.skip, options.skip + options.count):
        start = sum(os.times()[:4])
        history, origins = trace_commit(repository, entry["fix"], Settings(), use_messages=False)
        seconds.append(sum(os.times()[:4]) - start)
        answer = {history.commits.sha[origin] for origin in origins.origin}
        truth = set(entry["introduced_by"].split())
        counts.append((len(answer & truth), len(answer), len(truth)))
        print(entry["repo"], entry["fix"][:10], *counts[-1], f"{seconds[-1]:.1f}s", flush=True)

    counts = np.array(counts)
    right, answers, truths = counts.sum(axis=0)
    resampled = counts[np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))]
    low, high = np.quantile(f1(resampled), [0.025, 0.975])
    print(f"{len(counts)} fixes: precision {right / answers:.3f}, recall {right / truths:.3f}")
    print(f"F1 {f1(counts):.3f} (95% interval {low:.2f} to {high:.2f})")
    print(f"CPU seconds for one fix: median {np.median(seconds):.2f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    main()
