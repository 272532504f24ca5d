"""Back-test the shipped model against fixes that an issue tracker names, not our own rule.

    python -m benchmarks.prior.outside_labels REPO LABELS.csv

The labels are those of ApacheJIT (Keshavarz and Nagappan): columns commit_id and fix. The
forecasts never see them.
"""

import argparse
import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from faultcast.core.settings import Settings
from faultcast.datasets.snapshots.dates import past_cutoffs
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.evaluation.backtest import Backtest
from faultcast.evaluation.backtest_report import backtest_report
from faultcast.history.read import read_history
from faultcast.reports.formats import render
from faultcast.workflows.forecasting import Method


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    parser.add_argument("labels", type=Path)
    parser.add_argument("--dates", type=int, default=8)
    arguments = parser.parse_args()
    with arguments.labels.open(encoding="utf-8") as file:
        labels = {row["commit_id"]: row["fix"] == "True" for row in csv.DictReader(file)}
    commits = read_history(arguments.repo).commits
    fixes = [row for row, sha in enumerate(commits.sha) if labels.get(sha)]
    last = commits.sha[commits.landing[fixes[-1]]]
    print(f"{np.mean(commits.is_fix[fixes]):.0%} of {len(fixes):,} labelled fixes are ours too")

    ours = read_history(arguments.repo, last)
    named = Settings(not_fix_patterns=(".",), fixes=tuple(commits.sha[row] for row in fixes))
    cutoffs = past_cutoffs(ours, arguments.dates)
    judged = file_snapshots(read_history(arguments.repo, last, named), cutoffs)
    forecasts = [
        replace(forecast, snapshot=replace(forecast.snapshot, later_fixes=theirs.later_fixes))
        for forecast, theirs in zip(
            Method().walk_forward(ours, cutoffs).forecasts, judged, strict=True
        )
    ]
    print(render(backtest_report(Backtest(forecasts), 0.2, "file"), "text"))


if __name__ == "__main__":
    main()
