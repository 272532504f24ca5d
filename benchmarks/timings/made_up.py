"""Seeded tables and repositories of any size."""

import random

import numpy as np
import polars as pl

from tests.support.repositories import ScriptedRepository

COMMITS_PER_FILE = 15
YEARS = 6
_FUNCTIONS = 6
_FUNCTION = """
def step_{number}(items, limit):
    total = start({number})
    for item in items:
        if item.size > limit and item.ready:
            total += weigh(item, {number})
        else:
            total -= skip(item, {number})
    return finish(total, {number})
"""


def table(rows, seed=0, metrics=20):
    """Skewed counts that share a size factor, as code metrics do. A fifth are defective."""
    generator = np.random.default_rng(seed)
    size, own = generator.normal(size=(rows, 1)), generator.normal(size=(rows, metrics))
    counts = np.ceil(np.exp(np.linspace(5, 0.5, metrics) + size + 0.6 * own)).astype(int)
    odds = size[:, 0] + 0.6 * own[:, 1] - 0.5 * own[:, 0] * own[:, -1] - 1.8
    return pl.DataFrame(counts, ["loc", *(f"metric{n}" for n in range(1, metrics))]).with_columns(
        id=pl.format("src/m{}.c", pl.int_range(rows)),
        defective=generator.logistic(size=rows) < odds,
    )


def repository(path, commits):
    """Six years of Python, whose tree grows with its history.

    A commit edits three files, the older ones more often. One in four is a fix, and every tenth
    is the merge of a branch.
    """
    chance, paths = random.Random(0), []
    story = ScriptedRepository(path)
    story.git("config", "pack.compression", "1")

    def new_file():
        paths.append(f"src/part{len(paths) % 40}/file{len(paths)}.py")
        numbers = [chance.getrandbits(32) for _ in range(chance.randint(2, 2 * _FUNCTIONS))]
        return {paths[-1]: "".join(_FUNCTION.format(number=number) for number in numbers)}

    def edited(text):
        lines = text.splitlines(keepends=True)
        for place in chance.sample([n for n, line in enumerate(lines) if "total" in line], 3):
            lines[place] = f"{lines[place].partition('(')[0]}({chance.getrandbits(32)})\n"
        return "".join(lines)

    def commit(branch):
        chosen = [paths[int(len(paths) * chance.random() ** 2)] for _ in range(3)]
        files = {path: edited(story.files(branch)[path]) for path in chosen}
        if branch == "main" and len(paths) * COMMITS_PER_FILE < story.tip():
            files |= new_file()
        message = "Fix a crash" if chance.random() < 0.25 else "Add an option"
        day = story.tip() / commits * 365 * YEARS
        story.commit(message, files, branch=branch, author=chance.choice("abcdefgh"), day=day)

    story.commit("Start", new_file() | new_file() | new_file())
    while story.tip() < commits:
        for _ in range(6):
            commit("main")
        story.branch("topic")
        for branch in ("topic", "main", "topic"):
            commit(branch)
        if story.merge("topic", day=story.day) % 10_000 < 10:
            story.build()
    story.build(checkout=True)
