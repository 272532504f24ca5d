"""JSON, holding every field and row."""

import json

from faultcast.core.report import Report


def to_json(report: Report) -> str:
    # NaN is not JSON; a report says None for undefined, so one here is a fault to hear about.
    return json.dumps(report.to_dict(), allow_nan=False) + "\n"
