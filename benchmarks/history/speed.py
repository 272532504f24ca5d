"""Cold `mine` and cold and warm `scan`, beside git's own diff of the history and PyDriller.

    python -m benchmarks.history.speed REPO...

PyDriller would take many minutes, so it does the same job (each commit's changed lines, and
SZZ for the commits that we call fixes) on commits drawn at random, and its time is scaled up.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.history.timing import FAULTCAST, cost
from faultcast.core.settings import Settings
from faultcast.history.read import read_history


def pydriller_seconds(history, count, folder):
    from pydriller import Git

    # PyDriller needs a work tree, and writes to its configuration.
    clone = folder / "clone"
    subprocess.run(["git", "init", "-q", clone], check=True)
    (clone / ".git/objects/info/alternates").write_bytes(bytes(history.repository.objects))
    git = Git(str(clone))
    commits = history.commits
    drawn = random.Random(0).sample(range(len(commits)), min(count, len(commits)))
    start = sum(os.times()[:4])
    for row in drawn:
        commit = git.get_commit(commits.sha[row])
        for file in commit.modified_files:
            _ = file.added_lines, file.deleted_lines
            if commits.is_fix[row]:
                git.get_commits_last_modified_lines(commit, file)
    git.clear()
    return (sum(os.times()[:4]) - start) * len(commits) / len(drawn)


def measure(repo, folder, sample):
    def faultcast(cache, *arguments):
        return cost(*FAULTCAST, *arguments, environment={"FAULTCAST_CACHE": str(folder / cache)})

    git = cost("git", "-C", repo, "log", "-p", "-U0", "-M")
    mine = faultcast("mine", "mine", repo, "--level", "commit", "-o", folder / "commits.parquet")
    cold = faultcast("scan", "scan", repo, "--revision", "HEAD~1", "--format", "json")
    warm = faultcast("scan", "scan", repo, "--format", "json")
    imports = cost(sys.executable, "-c", "import numpy, polars")

    print(repo)
    costs = {"git log": git, "mine": mine, "cold scan": cold, "warm scan": warm, "imports": imports}
    for name, spent in costs.items():
        print(
            f"  {name:10} {spent.cpu:6.2f} s CPU {spent.wall:6.2f} s wall {spent.megabytes:5.0f} MB"
        )
    for name, ours, theirs in (
        ("mine / git log", mine, git),
        ("cold scan / git log", cold, git),
        ("warm scan / cold scan", warm, cold),
        ("warm scan / imports", warm, imports),
    ):
        print(f"  {name:22} {ours.cpu / theirs.cpu:5.2f} CPU {ours.wall / theirs.wall:5.2f} wall")
    if sample:
        history = read_history(repo, settings=Settings(cache_dir=folder / "scan"))
        seconds = pydriller_seconds(history, sample, folder)
        print(
            f"  PyDriller / mine       {seconds / mine.cpu:5.0f} CPU, scaled from {sample} commits"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repos", nargs="+")
    parser.add_argument("--pydriller", type=int, default=300, metavar="COMMITS", help="0 to skip")
    options = parser.parse_args()
    for repo in options.repos:
        with tempfile.TemporaryDirectory() as folder:
            measure(repo, Path(folder), options.pydriller)


if __name__ == "__main__":
    main()
