"""Snapshots written out by hand, and a project whose fixes keep to a few functions."""

import random

import numpy as np

from faultcast.core.snapshot import Snapshot
from tests.support.repositories import ScriptedRepository

FRAGILE = [f"src/engine/part{n}.py" for n in range(6)]
STURDY = [f"src/views/page{n}.py" for n in range(24)]


def snapshot(lines, later_fixes=None, evidence=None, commit=0, **features):
    """Features that the simple rankings read are 0 unless given."""
    lines = np.array(lines)
    defaults = dict.fromkeys(["churn_last_year", "fixes", "commits_last_year"], 0 * lines)
    columns = {**defaults, "lines": lines, **features}
    return Snapshot(
        commit=commit,
        revision="0" * 40,
        time=0,
        project_days=2000,
        paths=[f"file{row}.py" for row in range(len(lines))],
        lines=lines,
        features={name: np.array(values, dtype=float) for name, values in columns.items()},
        evidence=evidence or {},
        later_fixes=None if later_fixes is None else np.array(later_fixes, dtype=float),
    )


def function(name, *values):
    """Python source of one line more than there are values, and a blank line."""
    return "".join([f"def {name}(x):\n", *(f"    x = step(x, {v})\n" for v in values), "\n"])


def uneven_project(path, years=4):
    """Files of equal size. Nearly all fixes fall in ``solve`` of the fragile ones."""
    chance = random.Random(0)
    values = {name: {"solve": [0] * 9, "show": [0] * 9} for name in FRAGILE + STURDY}

    def source(name):
        return "".join(function(key, *lines) for key, lines in values[name].items())

    story = ScriptedRepository(path)
    story.commit("Start", {name: source(name) for name in values} | {"tests/test_a.py": "a = 1\n"})
    for step in range(1, years * 73):
        fixing, fragile = chance.random() < 0.6, chance.random() < 0.9
        name = chance.choice(FRAGILE if fragile else STURDY)
        values[name]["solve" if fragile else "show"][chance.randrange(9)] = step
        message = "Fix a crash" if fixing else "Add an option"
        story.commit(message, {name: source(name)}, day=5 * step, author=chance.choice("abc"))
    return story
