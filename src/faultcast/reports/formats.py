"""The table of output formats."""

from faultcast.core.errors import unknown_name
from faultcast.core.lazy import resolve
from faultcast.core.report import Report

# Each writer takes a Report and returns text.
WRITERS = {
    "text": ".terminal:plain_text",
    "json": ".json:to_json",
    "csv": ".csv:to_csv",
    "markdown": ".markdown:to_markdown",
    "latex": ".latex:to_latex",
    "html": ".html.page:to_html",
    "sarif": ".sarif:to_sarif",
    "gitlab": ".gitlab:to_code_quality",
}

SUFFIXES = {
    ".txt": "text",
    ".json": "json",
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".sarif": "sarif",
}


def render(report: Report, format: str) -> str:
    """The report as text in the named format."""
    if format not in WRITERS:
        raise unknown_name("format", format, WRITERS)
    return str(resolve(WRITERS[format], __package__)(report))


def render_bytes(report: Report, format: str) -> bytes:
    """The report as a file holds it: any format of `render`, or ``xlsx``."""
    if format != "xlsx":
        return render(report, format).encode()
    from faultcast.reports.xlsx import to_xlsx

    return to_xlsx(report)
