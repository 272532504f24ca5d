"""SARIF 2.1.0, within the part that GitHub code scanning accepts."""

import json
import re
from typing import Any
from urllib.parse import quote

from faultcast.core.report import Report
from faultcast.core.version import __version__
from faultcast.reports.annotations import RULES, Annotation, annotations
from faultcast.reports.cells import origin

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def to_sarif(report: Report) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.title},
            "fullDescription": {"text": rule.help},
            "help": {"text": rule.help},
            "defaultConfiguration": {"level": "note"},
            # GitHub sorts by these. A forecast should not bury another tool's certain findings.
            "properties": {"precision": "low", "problem.severity": "recommendation"},
        }
        for name, rule in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "faultcast", "semanticVersion": __version__, "rules": rules}},
        # GitHub closes the alerts of an earlier run of the same category only.
        "automationDetails": {"id": f"faultcast/{report.command}/"},
        "results": [_result(mark) for mark in annotations(report)],
        "properties": origin(report),
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _result(mark: Annotation) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(mark.path, errors="surrogateescape")},
        # Without an end column, the region runs to the end of its last line (section 3.30.8).
        "region": {"startLine": mark.line, "startColumn": 1, "endLine": mark.end_line},
    }
    return {
        "ruleId": mark.rule,
        "level": mark.level,
        "message": {"text": _message_text(mark.text)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"primaryLocationLineHash": mark.fingerprint},
    }


def _message_text(text: str) -> str:
    """Braces would be placeholders (section 3.11.5), and square brackets links (3.11.6)."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))
