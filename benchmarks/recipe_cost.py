"""Time and peak memory to fit recipes once, against a random forest of 100 trees.

python -m benchmarks.recipe_cost TABLE... [--recipes NAME...]

Several tables are fused. Each recipe, by default every one, has a process of its own, which
first fits a few rows so that imports and compilation are not timed. Needs Linux or macOS.
"""

import argparse
import resource
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier

from faultcast import make_recipe, read_table
from faultcast.recipes.catalog import RECIPES

BASELINE = "scikit-learn's forest"
WARM_UP_ROWS = 150


def cost(name, X, y):
    """CPU seconds, wall seconds and peak megabytes."""
    warnings.simplefilter("ignore")
    model = RandomForestClassifier(random_state=0) if name == BASELINE else make_recipe(name, 0)
    stride = max(1, len(y) // WARM_UP_ROWS)
    model.fit(X[::stride], y[::stride])
    cpu, wall = time.process_time(), time.perf_counter()
    model.fit(X, y)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return cpu, wall, peak / (2**20 if sys.platform == "darwin" else 2**10)


def in_new_process(name, X, y):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(cost, name, X, y).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--recipes", nargs="+", default=list(RECIPES))
    options = parser.parse_args()
    dataset = read_table(options.tables)
    X, y = dataset.X, dataset.y
    print(f"{X.shape[0]:,} rows, {X.shape[1]} features")
    print("recipe | CPU s | times the forest | wall s | peak MB")
    forest = in_new_process(BASELINE, X, y)
    for name in [BASELINE, *options.recipes]:
        cpu, wall, peak = forest if name == BASELINE else in_new_process(name, X, y)
        print(f"{name} | {cpu:.1f} | {cpu / forest[0]:.2f} | {wall:.1f} | {peak:.0f}", flush=True)


if __name__ == "__main__":
    main()
