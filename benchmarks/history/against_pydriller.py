"""The CPU time of PyDriller, as a multiple of a cold `mine --level commit`.

    python -m benchmarks.history.against_pydriller REPO...

PyDriller would take many minutes, so it does the same job (each commit's changed lines, and
SZZ for the commits that we call fixes) on commits drawn at random, and its time is scaled up.
"""

import argparse
import os
import random
import subprocess
import tempfile
from pathlib import Path

from benchmarks.timings.cost import FAULTCAST, program_cost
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
    cache, table = folder / "cache", folder / "commits.parquet"
    mine = program_cost(*FAULTCAST, "mine", repo, "-o", table, "--cache-dir", cache)
    history = read_history(repo, settings=Settings(cache_dir=cache))
    seconds = pydriller_seconds(history, sample, folder)
    print(f"{repo}: {seconds / mine.cpu:.0f} times as long, scaled from {sample} commits")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repos", nargs="+")
    parser.add_argument("--commits", type=int, default=300, help="how many PyDriller reads")
    options = parser.parse_args()
    for repo in options.repos:
        with tempfile.TemporaryDirectory() as folder:
            measure(repo, Path(folder), options.commits)


if __name__ == "__main__":
    main()
