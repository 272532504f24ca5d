"""How fitting time and memory grow with rows, on made-up metrics with noisy labels.

    python -m benchmarks.forests.scaling [--rows N ...] [--recipes NAME ...] [--jobs N]

Each fit has a process of its own. Memory is the growth of its peak, so this needs Linux.
"""

import argparse
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.forests.against_weka import on_threads, unit_tree

RECIPES = ["scikit-learn", "c45", "functional-tree", "rotation-forest", "forest-pa", "cs-forest"]
COLUMNS = 20


def metrics(rows):
    """Skewed counts that share a size factor, as code metrics do; a fifth are defective."""
    generator = np.random.default_rng(0)
    size, own = generator.normal(size=(rows, 1)), generator.normal(size=(rows, COLUMNS))
    X = np.rint(np.exp(np.linspace(0.5, 5, COLUMNS) + size + 0.6 * own))
    odds = size[:, 0] + 0.6 * own[:, 3] - 0.5 * own[:, 8] * own[:, 15] - 1.8
    return X, (generator.logistic(size=rows) < odds).astype(int)


def fit_cost(recipe, rows, n_jobs):
    """CPU seconds, wall seconds and added megabytes."""
    model = unit_tree() if recipe == "scikit-learn" else on_threads(recipe, 0, n_jobs)
    model.fit(*metrics(300))
    X, y = metrics(rows)
    pages = Path("/proc/self/statm").read_text(encoding="ascii").split()[1]
    before = int(pages) * resource.getpagesize()
    cpu, wall = time.process_time(), time.perf_counter()
    model.fit(X, y)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    return cpu, wall, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - before) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[3_000, 33_000, 330_000])
    parser.add_argument("--recipes", nargs="+", default=RECIPES)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    print("recipe | rows | CPU s | CPU µs a row | wall s | MB")
    for recipe in options.recipes:
        for rows in options.rows:
            # A process each, for its peak memory; in multiprocessing's Pool, joblib sees one core.
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                cpu, wall, memory = pool.submit(fit_cost, recipe, rows, options.jobs).result()
            costs = f"{cpu:.2f} | {cpu / rows * 1e6:.0f} | {wall:.2f} | {memory:.0f}"
            print(f"{recipe} | {rows} | {costs}", flush=True)


if __name__ == "__main__":
    main()
