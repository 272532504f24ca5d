"""Time of a ten-fold `faultcast evaluate` of each network, against a random forest of 100 trees.

python -m benchmarks.network_time TABLE

Each runs in a new process, so imports and compilation count. CPU time needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import time

from faultcast.recipes.few_labels import RECIPES


def seconds(table, recipe):
    """CPU and wall seconds."""
    command = ["evaluate", table, "--recipe", recipe, "--folds", "10", "--format", "json"]
    before, started = os.times(), time.perf_counter()
    subprocess.run([sys.executable, "-m", "faultcast", *command], check=True, capture_output=True)
    after = os.times()
    cpu = after.children_user + after.children_system
    return cpu - before.children_user - before.children_system, time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    table = parser.parse_args().table
    print("recipe | CPU s | times the forest | wall s")
    forest = seconds(table, "random-forest")
    for recipe in ["random-forest", *RECIPES]:
        cpu, wall = forest if recipe == "random-forest" else seconds(table, recipe)
        print(f"{recipe} | {cpu:.1f} | {cpu / forest[0]:.2f} | {wall:.1f}", flush=True)


if __name__ == "__main__":
    main()
