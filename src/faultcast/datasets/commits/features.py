"""Commits as they were when they landed: the one feature path for mining, training and scoring."""

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.change_set import ChangeSet
from faultcast.datasets.commits import context, edits
from faultcast.history.records import NONE, Depth, History, Kind


def change_set(history: History) -> ChangeSet:
    """Every commit that edits product code, merges aside, with its features."""
    changes, commits = history.changes, history.commits
    edited = alters_text(history)
    rows = np.flatnonzero(edited & changes.selected)
    commit, edit_row = np.unique(changes.commit[rows], return_inverse=True)

    def per_commit(among: Bools, amount: Ints | int = 1) -> Floats:
        totals = np.bincount(changes.commit, among * amount, len(commits))
        return totals[commit].astype(np.float64)

    source, tests = is_source(history), edited & (changes.kind == Kind.TEST)
    created = changes.base == NONE
    shape = edits.shape(history, rows)
    written = np.bincount(edit_row, np.sqrt(shape["code_added"]), len(commit)).astype(np.float64)
    features = {
        "la": per_commit(source, changes.added),
        "ld": per_commit(source, changes.deleted),
        "product_files": per_commit(edited & changes.selected),
        "product_code_added": per_commit(edited & changes.selected, changes.code_added),
        "product_code_deleted": per_commit(edited & changes.selected, changes.code_deleted),
        "product_files_created": per_commit(edited & changes.selected & created),
        "test_files": per_commit(tests),
        "test_files_created": per_commit(tests & created),
        "test_code_added": per_commit(tests, changes.code_added),
        "test_code_deleted": per_commit(tests, changes.code_deleted),
        "doc_files": per_commit(changes.kind == Kind.DOC),
        "other_files": per_commit(changes.kind == Kind.OTHER),
        **context.message(history, commit),
        **context.pace(history, commit, written),
    }
    edit_features = shape | edits.past(history, rows)
    time, counted = commits.landed[commit], commits.counted[commit]
    return ChangeSet(commit, time, counted, features, rows, edit_row, edit_features)


def alters_text(history: History) -> Bools:
    """The changes that have a diff, and are not a merge's."""
    changes = history.changes
    altered = (changes.depth != Depth.NOTHING) | (changes.base == NONE)
    return np.asarray(altered & ~changes.opaque & ~history.commits.is_merge[changes.commit])


def is_source(history: History) -> Bools:
    """The changes that a reviewer reads as code: to the product, and to the source of tests."""
    changes = history.changes
    tests = (changes.kind == Kind.TEST) & (changes.added + changes.deleted > 0)
    return np.asarray(alters_text(history) & (changes.selected | tests))
