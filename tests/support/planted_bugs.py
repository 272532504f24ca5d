"""A project with planted bugs, each of which a later commit fixes by rewriting its line."""

import random
from itertools import count, islice

from tests.support.repositories import ScriptedRepository

FRAGILE = ["src/engine/parser.py", "src/engine/planner.py"]
STURDY = [f"src/views/page{n}.py" for n in range(6)]
DAYS_APART = 5


def project_with_bugs(path, commits=300, seed=0):
    """The story, and the marks of its buggy commits that were fixed.

    Bugs come with edits to the fragile files. Author b writes most of those, with a test.
    """
    chance, serial = random.Random(seed), count()

    def fresh(lines):
        return "".join(f"def get_{n}(x): return x + {n}\n" for n in islice(serial, lines))

    story = ScriptedRepository(path)
    paths = [*FRAGILE, *STURDY, "tests/test_engine.py"]
    story.commit("Start", {name: fresh(30) for name in paths} | {"README.md": "A project\n"})
    open_bugs, fixed = [], []
    for step in range(1, commits):
        files, day = story.files(), step * DAYS_APART
        if open_bugs and chance.random() < 0.3:
            mark, name, line = open_bugs.pop(0)
            story.commit("Fix a crash", {name: files[name].replace(line, fresh(1))}, day=day)
            fixed.append(mark)
            continue
        fragile = chance.random() < 0.35
        name = chance.choice(FRAGILE if fragile else STURDY)
        first = fresh(1)
        edits = {name: files[name] + first + fresh(chance.randrange(25))}
        if fragile:
            edits["tests/test_engine.py"] = files["tests/test_engine.py"] + fresh(2)
        author = "b" if fragile and chance.random() < 0.8 else chance.choice("ac")
        mark = story.commit("Add an option", edits, day=day, author=author)
        if chance.random() < (0.6 if fragile else 0.03):
            open_bugs.append((mark, name, first))
    return story, fixed
