"""GitLab's Code Quality report."""

import json

from faultcast.core.report import Report
from faultcast.reports.annotations import annotations
from faultcast.reports.cells import origin_note

_SEVERITIES = {"note": "info", "warning": "minor", "error": "major"}


def to_code_quality(report: Report) -> str:
    issues = [
        {
            "description": f"{mark.text} {origin_note(report)}".strip(),
            "check_name": f"faultcast/{mark.rule}",
            "fingerprint": mark.fingerprint,
            "severity": _SEVERITIES[mark.level],
            "location": {"path": mark.path, "lines": {"begin": mark.line, "end": mark.end_line}},
        }
        for mark in annotations(report)
    ]
    return json.dumps(issues, indent=1) + "\n"
