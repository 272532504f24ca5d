"""Rank a repository's files by their chance of needing a fix."""

from typing import Any

from faultcast.core.errors import InputError
from faultcast.core.files import StrPath
from faultcast.core.report import Column, Report, Table
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.models.fix_rate.model import FixRateModel
from faultcast.models.fix_rate.prior import Prior
from faultcast.models.fix_rate.reasons import contributions, explain
from faultcast.workflows.repository import load_history

COLUMNS = [
    Column("risk", "Risk", "percent"),
    Column("path", "File", "path"),
    Column("reasons", "Why", "list"),
]


def scan(repo: StrPath = ".", revision: str = "HEAD", **settings: Any) -> Report:
    history = load_history(repo, revision, **settings)
    snapshots = file_snapshots(history, [history.head])
    if not snapshots:
        raise InputError("There are no source files to rank.")
    snapshot = snapshots[-1]
    model = FixRateModel(Prior.shipped("file"))
    forecast = model.forecast(snapshot)
    reasons = explain(contributions(model, snapshot), snapshot)
    priority = forecast.priority
    rows = [
        {
            "path": snapshot.paths[row],
            "lines": int(snapshot.lines[row]),
            "risk": float(forecast.risk[row]),
            "priority": float(priority[row]),
            "reasons": reasons[row],
        }
        for row in forecast.riskiest_first().tolist()
    ]
    return Report(
        "scan",
        f"Chance of a fix within 12 months, at {history.revision[:7]}",
        {"revision": history.revision, "model": model.prior.id},
        [Table("files", rows, COLUMNS, shown=15)],
        notes=list(history.notes),
    )
