"""The few places in a scan or a change that deserve a mark beside the code."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from faultcast.core.errors import InputError
from faultcast.core.report import Column, Report, Row
from faultcast.reports.cells import cell_text, printable

Level = Literal["note", "warning", "error"]

# GitHub shows no more results than this.
MAX_ANNOTATIONS = 5000
# Marks on much of the code would be ignored, so a scan marks only its riskiest tenth.
_SCAN_SHARE = 0.1
_LEAST_SCAN_RISK = 0.2
_LEAST_CHANGE_RISK = 0.05
_WARNING_PERCENTILE = 90


@dataclass(frozen=True)
class Rule:
    title: str
    help: str


RULES = {
    "fix-prone-code": Rule(
        "Code that is likely to need a fix",
        "Its history and metrics make a fix likely within twelve months. Test and review it first.",
    ),
    "risky-change": Rule(
        "A change that is likely to bring a bug",
        "Changes like this one have often been followed by a fix. Review it first.",
    ),
    "missing-partner": Rule(
        "A file that usually changes too did not",
        "These files have mostly changed together. Check whether the other needs this change.",
    ),
    "untested": Rule(
        "Risky code changed with no change to a test",
        "Add a test that would fail without this change.",
    ),
}


@dataclass(frozen=True)
class Annotation:
    """``subject`` tells apart the marks of one rule in one file, without a line number."""

    rule: str
    level: Level
    path: str
    line: int
    end_line: int
    text: str
    subject: str = ""

    @property
    def fingerprint(self) -> str:
        """The same in every run, while the code keeps its name."""
        return hashlib.sha256(ascii((self.rule, self.path, self.subject)).encode()).hexdigest()[:32]


def annotations(report: Report) -> list[Annotation]:
    """Marks for the rows that matter, most important first."""
    if report.command == "scan":
        found = _of_scan(report.tables[0].rows)
    elif report.command == "diff" and report.tables[0].key == "files":
        found = _of_change(report)
    else:
        raise InputError("Only a scan, or the diff of a whole range, points at lines of code.")
    seen: Counter[str] = Counter()
    distinct = []
    for mark in found:
        # Overloaded functions share a name.
        repeats = seen[mark.fingerprint]
        seen[mark.fingerprint] += 1
        distinct.append(replace(mark, subject=f"{mark.subject} {repeats}") if repeats else mark)
    return distinct[:MAX_ANNOTATIONS]


def _of_scan(rows: list[Row]) -> Iterator[Annotation]:
    riskiest = sorted(rows, key=lambda row: -row["risk"])[: math.ceil(_SCAN_SHARE * len(rows))]
    for row in riskiest:
        if row["risk"] >= _LEAST_SCAN_RISK:
            yield _mark("fix-prone-code", "note", row, "needing a fix within 12 months")


def _of_change(report: Report) -> Iterator[Annotation]:
    failed = bool(report["gate"] and report["gate"]["failed"])
    unusual = (report["percentile"] or 0) >= _WARNING_PERCENTILE
    level: Level = "error" if failed else "warning" if unusual else "note"
    present = [row for row in report["files"] if row["status"] != "deleted"]
    for place, row in enumerate(present):
        if row["risk"] >= _LEAST_CHANGE_RISK or (failed and not place):
            yield _mark("risky-change", level, row, "bringing a bug")
    paths = {row["path"] for row in present}
    for row in report["advice"]:
        rule = row["kind"].replace("_", "-")
        if rule in RULES and row["path"] in paths:
            line, text = row["line"], printable(row["text"])
            yield Annotation(rule, "note", row["path"], line, line, text, row["subject"] or "")
    for row in report["functions"]:
        if row["risk"] >= _LEAST_CHANGE_RISK:
            at_change = row | dict.fromkeys(("line", "end_line"), row["changed_line"])
            yield _mark("risky-change", "note", at_change, "bringing a bug")


def _mark(rule: str, level: Level, row: Row, outcome: str) -> Annotation:
    name, line = row.get("name", ""), max(row.get("line", 1), 1)
    why = f": {'; '.join(row['reasons'])}" if row["reasons"] else ""
    risk = cell_text(row["risk"], Column("risk", "Risk", "percent"))
    article = "an" if risk.startswith(("8", "11", "18")) else "a"
    text = printable(f"{name or row['path']} has {article} {risk} chance of {outcome}{why}.")
    return Annotation(rule, level, row["path"], line, max(row.get("end_line", 1), line), text, name)
