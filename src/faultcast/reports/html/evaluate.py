"""The evaluate page: its tables, with the ROC and precision-recall curves."""

from faultcast.core.report import Report
from faultcast.reports.figures.curves import curve_plots
from faultcast.reports.figures.style import inline_svg
from faultcast.reports.html.templating import fill


def evaluate_page(report: Report) -> str:
    curves = report["curves"]
    return fill("evaluate.html", report, curves=curves and inline_svg(curve_plots(curves)))
