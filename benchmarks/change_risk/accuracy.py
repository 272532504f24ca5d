"""Walk forward through repositories, and compare the risk of commits with their size.

    python -m benchmarks.change_risk.accuracy REPO... [--labels REPO CSV]...

A CSV of other people's labels, such as ApacheJIT's, has the columns commit_id and buggy. They
only judge: the model still learns from nothing but its own SZZ labels.
"""

import argparse
from dataclasses import replace

import numpy as np
import polars as pl

from faultcast.core.snapshot import HORIZON
from faultcast.datasets.commits.features import change_set
from faultcast.datasets.commits.labels import labelled
from faultcast.evaluation.change_backtest import ChangeBacktest, walk_forward
from faultcast.models.change_risk.prior import ChangePrior
from faultcast.workflows.repository import load_history

COLUMNS = {
    "Commits": ",.0f",
    "Buggy": ".1%",
    "AUC": ".3f",
    "Lines added": ".3f",
    "Gain": "+.3f",
    "Met in 20% of lines": ".1%",
    "Smallest first": ".1%",
    "Calibration error": ".3f",
    "Fast-tracked": ".0%",
    "Of those, buggy": ".1%",
}


def every_commit(history, prior):
    """A back-test with a row for each commit; and which of them edit product code.

    The others have no risk, and their size is that of all the source files that they change.
    """
    changes = change_set(history)
    outcomes = labelled(history, changes)
    size, edits = len(history.commits), history.changes
    risk, percentile, buggy = np.zeros((3, size))
    risk[changes.commit], percentile[changes.commit] = walk_forward(prior, changes, outcomes)
    buggy[outcomes.changes.commit] = outcomes.buggy
    added, deleted = (np.bincount(edits.commit, n, size) for n in (edits.added, edits.deleted))
    effort = np.maximum(added + deleted, 1)
    added[changes.commit], effort[changes.commit] = changes.features["la"], changes.effort
    past = ChangeBacktest(history.commits.landed * 1.0, risk, percentile, added, effort, buggy)
    return past, np.isin(np.arange(size), changes.commit)


def with_labels(past, history, path):
    """The back-test under a file's labels, and which commits the file has."""
    labels = dict(pl.read_csv(path, columns=["commit_id", "buggy"]).iter_rows())
    buggy = np.array([labels.get(sha, np.nan) for sha in history.commits.sha], dtype=float)
    return replace(past, buggy=buggy), ~np.isnan(buggy) & ~history.commits.is_merge


def figures(past):
    ours, added, smallest = past.rankings()
    fast_track = past.groups()[0]
    return [
        *(len(past), past.buggy.mean(), ours["auc"], added["auc"], ours["auc"] - added["auc"]),
        *(ours["met"], smallest["met"], past.calibration()["error"]),
        *(fast_track["share"], fast_track["buggy"] or 0),
    ]


def print_table(backtests):
    rows = {name: figures(past) for name, past in backtests.items()}
    rows["Mean"] = np.mean(list(rows.values()), axis=0)
    print(f"| Repository | {' | '.join(COLUMNS)} |\n|---{'|---:' * len(COLUMNS)}|")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(map(format, values, COLUMNS.values(), strict=True))} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repos", nargs="*")
    parser.add_argument("--labels", nargs=2, action="append", default=[], metavar=("REPO", "CSV"))
    arguments = parser.parse_args()
    prior, tables = ChangePrior.shipped(), {}
    for repo, labels in [*((repo, None) for repo in arguments.repos), *arguments.labels]:
        history = load_history(repo)
        past, product = every_commit(history, prior)
        if labels:
            past, judged = with_labels(past, history, labels)
        else:
            judged = history.commits.counted & (past.time + HORIZON <= history.now)
        source = np.bincount(history.changes.commit, history.changes.lines, len(past)) > 0
        views = {"product code": product, "any source file": product | source}
        for view, rows in views.items():
            title = f"{'Given' if labels else 'SZZ'} labels, commits that edit {view}"
            tables.setdefault(title, {})[repo] = past.where(judged & rows)
    for title, backtests in tables.items():
        print(f"\n{title}\n")
        print_table(backtests)


if __name__ == "__main__":
    main()
