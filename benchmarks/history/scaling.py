"""Time and memory of `fixes` (mining and SZZ) as a generated history grows.

    python -m benchmarks.history.scaling

The live tree stays at 2,000 files of 60 lines. A commit edits three of them, one commit in four
is a fix, and every tenth is the merge of a branch.
"""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks.history.timing import FAULTCAST, cost
from tests.support.repositories import ScriptedRepository, code

FILES = 2000
LINES = 60


def grow(story, commits, chance):
    """Add commits until there are this many."""
    paths = sorted(story.files())

    def edit(branch):
        files = {}
        for path in chance.sample(paths, 3):
            lines = story.files(branch)[path].splitlines(keepends=True)
            for place in chance.sample(range(LINES), 3):
                lines[place] = code(chance.getrandbits(32))
            files[path] = "".join(lines)
        message = "Fix a crash" if chance.random() < 0.25 else "Add an option"
        story.commit(
            message, files, branch=branch, author=chance.choice("abcdefgh"), day=story.day + 0.02
        )

    while story.tip() < commits:
        story.branch("topic")
        for branch in ["main"] * 6 + ["topic"] * 3:
            edit(branch)
        if story.merge("topic", day=story.day) % 10_000 < 10:
            story.build()
    story.build()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commits", nargs="*", type=int, default=[10_000, 100_000])
    sizes = sorted(parser.parse_args().commits)
    with tempfile.TemporaryDirectory() as folder:
        story = ScriptedRepository(Path(folder, "repo"), bare=True)
        story.git("config", "pack.compression", "1")
        paths = (f"src/part{n % 40}/file{n}.py" for n in range(FILES))
        story.commit(
            "Start",
            {path: code(*(f"{n}_{k}" for k in range(LINES))) for n, path in enumerate(paths)},
        )
        chance = random.Random(0)
        for size in sizes:
            grow(story, size, chance)
            cache = Path(folder, f"cache{size}")
            for run in ("cold", "warm"):
                spent = cost(*FAULTCAST, "fixes", story.path, "--cache-dir", cache)
                print(
                    f"{size:7,} commits, {run}: {spent.cpu:5.1f} s CPU, "
                    f"{spent.cpu / size * 1e3:.2f} ms a commit, {spent.megabytes:.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
