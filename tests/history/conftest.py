from dataclasses import fields

import numpy as np
import pytest

from tests.support.repositories import ScriptedRepository, code


@pytest.fixture
def story(tmp_path):
    """A repository whose first commit (mark 1) wrote ``app.py``."""
    story = ScriptedRepository(tmp_path / "repo")
    story.commit("Start", {"app.py": code(*range(30))})
    return story


@pytest.fixture
def columns():
    """Every column of a history as plain lists, to compare two of them."""

    def columns(history):
        tables = [history.commits, history.changes, history.hunks, history.tree(everything=True)]
        found = {
            (type(table).__name__, field.name): np.asarray(getattr(table, field.name)).tolist()
            for table in tables
            for field in fields(table)
        }
        return {**found, "paths": history.paths, "authors": history.authors, "why": history.why}

    return columns
