"""Random histories with branches, merges that combine edits, renames and reverts."""

import random
from itertools import count

from tests.support.repositories import ScriptedRepository, code

MESSAGES = ["Add an option", "Fix a crash", "Refactor", "fix: wrong total", "Speed up"]


def tangled_history(path, seed, steps=30, after_step=lambda story: None):
    """Every line is distinct, so each has just one right owner."""
    chance = random.Random(seed)
    serial = count()

    def fresh(lines):
        return [code(next(serial)) for _ in range(lines)]

    def edited(text):
        lines = text.splitlines(keepends=True)
        start = chance.randrange(len(lines) + 1)
        removed = chance.randrange(3) if len(lines) > 15 else 0
        lines[start : start + removed] = fresh(chance.randrange(3))
        return "".join(lines)

    story = ScriptedRepository(path)
    story.commit("Start", {f"src/file{n}.py": "".join(fresh(25)) for n in range(3)})
    branches = ["main"]
    for step in range(steps):
        branch = chance.choice(branches)
        files = story.files(branch)
        name = chance.choice(sorted(files))
        options = {"branch": branch, "author": chance.choice("abc")}
        action = chance.random()
        if action < 0.15:
            story.branch(f"topic{step}", branch)
            branches.append(f"topic{step}")
        elif action < 0.35 and len(branches) > 1:
            others = [other for other in branches if other != branch]
            others = chance.sample(others, min(len(others), chance.choice([1, 1, 2])))
            _merge(story, others, chance, edited, **options)
        elif action < 0.42 and branch == "main" and len(branches) == 1:
            story.rename(name, f"lib/moved{step}.py", **options)
        elif action < 0.48:
            story.commit("Add a file", {f"src/new{step}.py": "".join(fresh(20))}, **options)
        elif action < 0.55:
            before = files[name]
            story.commit("Try something", {name: edited(before)}, **options)
            story.commit('Revert "Try something"', {name: before}, **options)
        else:
            story.commit(chance.choice(MESSAGES), {name: edited(files[name])}, **options)
        after_step(story)
    for other in branches[1:]:
        _merge(story, [other], chance, edited, branch="main")
        after_step(story)
    return story


def _merge(story, others, chance, edited, branch, **options):
    """Each file is one side's, or the top of one side above the rest of another."""
    merged = dict(story.files(branch))
    for other in others:
        for name, theirs in story.files(other).items():
            ours = merged.get(name, theirs)
            top = theirs.splitlines(keepends=True)[:12]
            spliced = top + [
                line for line in ours.splitlines(keepends=True)[10:] if line not in top
            ]
            choices = [ours, theirs, "".join(spliced), edited("".join(spliced))]
            merged[name] = ours if ours == theirs else chance.choice(choices)
    if len({story.tip(name) for name in [branch, *others]}) > len(others):
        story.commit(
            f"Merge branch '{others[0]}'", merged, branch=branch, merging=others, **options
        )
