"""Commits as they were when they landed: the one feature path for mining, training and scoring."""

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.change_set import ChangeSet
from faultcast.datasets.commits import context, edits
from faultcast.history.records import NONE, Depth, History, Kind


def change_set(history: History, since: int = 0) -> ChangeSet:
    """The commits that edit product code, merges aside, with their features.

    Those before the row ``since`` are left out, but still count in the features of the rest.
    """
    changes, commits = history.changes, history.commits
    edited = alters_text(history)
    all_rows = np.flatnonzero(edited & changes.selected)
    all_commits, edit_row = np.unique(changes.commit[all_rows], return_inverse=True)
    written = np.bincount(edit_row, np.sqrt(changes.code_added[all_rows])).astype(np.float64)
    first = int(all_commits.searchsorted(since))
    first_edit = int(edit_row.searchsorted(first))
    commit, rows = all_commits[first:], all_rows[first_edit:]
    pace, past = context.pace(history, all_commits, written), edits.past(history, all_rows)

    def per_commit(among: Bools, amount: Ints | int = 1) -> Floats:
        totals = np.bincount(changes.commit, among * amount, len(commits))
        return totals[commit].astype(np.float64)

    source, tests = is_source(history), edited & (changes.kind == Kind.TEST)
    created = changes.base == NONE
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
        **{name: values[first:] for name, values in pace.items()},
    }
    edit_features = edits.shape(history, rows)
    edit_features |= {name: values[first_edit:] for name, values in past.items()}
    edit_row = edit_row[first_edit:] - first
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
