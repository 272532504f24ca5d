"""How often plain line ownership agrees with `git blame`, on files drawn at random.

python -m benchmarks.history.blame_agreement REPO...
"""

import argparse
import random
import re

from faultcast.history.ownership import line_owners
from faultcast.history.read import read_history

LINE_HEADER = re.compile(rb"^([0-9a-f]{40,}) \d+ \d+", re.MULTILINE)


def agreement(history, files):
    tree = history.tree()
    drawn = random.Random(0).sample(range(len(tree)), min(files, len(tree)))
    owners = dict(line_owners(history, tree.version[drawn], plain=True))
    same = total = 0
    for row in drawn:
        blame = history.repository.git.run(
            "blame", "--porcelain", "--ignore-revs-file=", history.revision, "--", tree.path[row]
        )
        commits = history.changes.commit[owners[tree.version[row]]]
        for commit, sha in zip(commits, LINE_HEADER.findall(blame), strict=True):
            same += history.commits.sha[commit] == sha.decode()
        total += len(commits)
    return same, total


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repos", nargs="+")
    parser.add_argument("--files", type=int, default=25, help="from each repository")
    options = parser.parse_args()
    all_same = all_lines = 0
    for repo in options.repos:
        same, lines = agreement(read_history(repo), options.files)
        print(f"{repo}: {same / lines:.2%} of {lines:,} lines", flush=True)
        all_same, all_lines = all_same + same, all_lines + lines
    print(f"all: {all_same / all_lines:.2%} of {all_lines:,} lines")


if __name__ == "__main__":
    main()
