"""A warm `diff`, as a multiple of importing numpy and polars.

    python -m benchmarks.change_risk.speed REPO...

"Next commit" is a hook's situation: the cache holds the history up to the base's parent, and no
metrics of the changed files. Each figure is the least of a few runs.
"""

import argparse
import sys
import tempfile

from benchmarks.history.timing import FAULTCAST, cost

RUNS = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repos", nargs="+")
    arguments = parser.parse_args()
    print("| Repository | Case | CPU | Wall |\n|---|---|---:|---:|")
    for repo in arguments.repos:
        with tempfile.TemporaryDirectory() as folder:
            diff = [*FAULTCAST, "diff", "-C", repo, "--cache-dir", folder]
            cost(*diff, f"HEAD~{RUNS + 11}..HEAD~{RUNS + 1}")
            cases = {
                "next commit": [[f"HEAD~{n + 10}..HEAD~{n}"] for n in range(RUNS, 0, -1)],
                "the same range again": [["HEAD~11..HEAD~1"]] * RUNS,
                "--each": [["HEAD~11..HEAD~1", "--each"]] * RUNS,
            }
            for case, runs in cases.items():
                imports = [cost(sys.executable, "-c", "import numpy, polars") for _ in runs]
                ours = [cost(*diff, *options) for options in runs]
                cpu, wall = (
                    min(run[place] for run in ours) / min(run[place] for run in imports)
                    for place in (0, 1)
                )
                print(f"| {repo} | {case} | {cpu:.1f}x | {wall:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
