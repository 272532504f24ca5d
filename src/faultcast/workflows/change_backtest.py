"""How ``diff`` would have done on a repository's past commits, beside the simple rankings."""

from typing import Any

from threadpoolctl import threadpool_limits

from faultcast.core.errors import InputError
from faultcast.core.files import StrPath
from faultcast.core.report import Column, Report, Table
from faultcast.datasets.commits.features import change_set
from faultcast.datasets.commits.labels import labelled
from faultcast.evaluation.change_backtest import LEAST_OF_EACH, ChangeBacktest
from faultcast.models.change_risk.prior import ChangePrior
from faultcast.workflows.repository import load_history

_RANKING_COLUMNS = [
    Column("ranking", "Ranking"),
    Column("auc", "AUC", "number"),
    Column("met", "Buggy commits met in 20% of the lines", "percent"),
    Column("popt", "Popt", "number"),
]
_OUTCOME_COLUMNS = [Column("risk", "Risk said", "percent"), Column("buggy", "Buggy", "percent")]
_GROUP_COLUMNS = [
    Column("group", "Commits"),
    Column("share", "Share", "percent"),
    *_OUTCOME_COLUMNS,
]
_YEAR_COLUMNS = [
    *(Column("year", "Year"), Column("commits", "Commits", "count"), *_OUTCOME_COLUMNS),
    *(Column("auc", "AUC", "number"), Column("auc_lines_added", "Lines added", "number")),
]


def backtest_changes(repo: StrPath = ".", revision: str = "HEAD", **settings: Any) -> Report:
    """Score each past commit from what was known then, and compare with the bugs found since.

    Commits are judged if they edit product code and are at least a year old.
    """
    history = load_history(repo, revision, **settings)
    prior = ChangePrior.shipped()
    with threadpool_limits(1):  # As in diff.
        past = ChangeBacktest.of(prior, labelled(history, change_set(history)), history.now)
    bugs = int(past.buggy.sum())
    if not past.can_be_judged:
        raise InputError(
            " ".join(
                [
                    f"A back-test needs {LEAST_OF_EACH} buggy and {LEAST_OF_EACH} clean commits "
                    f"that are over a year old. Of {len(past):,} so old, {bugs:,} were buggy.",
                    *history.notes,
                ]
            )
        )
    rankings = ours, lines_added, smallest_first = past.rankings()
    low, high = past.auc_gain_interval()
    calibration = past.calibration()
    standing = "better than" if low > 0 else "worse than" if high < 0 else "not clearly apart from"
    return Report(
        "backtest",
        f"{len(past):,} past commits up to {history.revision[:7]}, of which {bugs:,} brought a bug",
        {
            **{"revision": history.revision, "level": "commit", "model": prior.id},
            **{"commits": len(past), "buggy": bugs, "auc_gain_interval": [low, high]},
            "calibration": calibration,
        },
        [
            Table("rankings", rankings, _RANKING_COLUMNS),
            Table("groups", past.groups(), _GROUP_COLUMNS),
            Table("years", past.years()[::-1], _YEAR_COLUMNS, shown=10),
        ],
        [
            f"At telling buggy commits from clean ones, faultcast was {standing} lines added: AUC "
            f"{ours['auc']:.3f} against {lines_added['auc']:.3f} (90% interval of the difference: "
            f"{low:+.3f} to {high:+.3f}).",
            f"In 20% of the changed lines it met {ours['met']:.0%} of the buggy commits; smallest "
            f"first met {smallest_first['met']:.0%}.",
            f"Its risks were off by {calibration['error']:.1%} on average.",
        ],
        list(history.notes),
    )
