"""The table of pages, and the page that suits any report."""

from faultcast.core.lazy import resolve
from faultcast.core.report import Report
from faultcast.reports.html.templating import fill

# By ``Report.command``. Each takes the report and returns the page's text.
PAGES = {
    "bench": ".bench:bench_page",
    "evaluate": ".evaluate:evaluate_page",
    "predict": ".ranking:predict_page",
    "reproduce": ".reproduce:reproduce_page",
    "scan": ".ranking:scan_page",
}


def to_html(report: Report) -> str:
    """One file that needs no network."""
    if report.command in PAGES:
        return str(resolve(PAGES[report.command], __package__)(report))
    return fill("base.html", report)
