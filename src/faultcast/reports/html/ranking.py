"""The page of a ranking: a map of the code, a reading budget, and a table."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from faultcast.core.report import Report, Row
from faultcast.reports.cells import printable
from faultcast.reports.html.templating import fill

_SCRIPTS = ("common", "layout", "map", "curve", "details", "table", "start")
_DETAILS = {"functions": ("name", "line", "risk"), "fixes": ("sha", "date", "subject")}


def scan_page(report: Report) -> str:
    rows = report.tables[0].rows
    functions = bool(rows) and "name" in rows[0]
    return _page(
        report,
        [_item(row, f"{row['path']}/{row['name']}" if functions else row["path"]) for row in rows],
        unit="function" if functions else "file",
        found="fixes",
        date=report.fields.get("date"),
        curves=report.fields.get("curves") or {},
    )


def predict_page(report: Report) -> str:
    items = [_item(row, str(row["id"])) for row in report.tables[0].rows]
    return _page(report, items, unit="module", found="defective modules", date=None, curves={})


def _item(row: Row, name: str) -> dict[str, Any]:
    # A table's model predicts whether a module is defective; a scan's, how many fixes it needs.
    expected = row.get("expected_fixes", row["risk"])
    return {
        "name": printable(name),
        "lines": row.get("lines"),
        "risk": round(row["risk"], 4),
        "expected": float(f"{expected:.6g}"),
        "reasons": [printable(reason) for reason in row.get("reasons", [])],
        **{
            key: [{part: entry[part] for part in parts} for entry in row[key]]
            for key, parts in _DETAILS.items()
            if row.get(key)
        },
    }


def _page(report: Report, items: list[dict[str, Any]], **facts: Any) -> str:
    folder = files(__package__) / "templates" / "ranking"
    script = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    script = f'"use strict";\n{script}'
    # The page's policy lets this script run and no other.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = {"items": items, **facts}
    return fill("ranking/page.html", report, data=data, script=Markup(script), digest=digest)
