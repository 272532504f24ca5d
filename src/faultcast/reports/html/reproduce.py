"""The page of a reproduced paper: each experiment's table, with its figures."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from faultcast.core.report import Report, Row
from faultcast.reports.figures.curves import curve_plots
from faultcast.reports.figures.reproduction import (
    Scores,
    column_plot,
    line_plot,
    share_plot,
    surface_plot,
)
from faultcast.reports.figures.style import inline_svg
from faultcast.reports.html.templating import fill

_PLOTS: dict[str, Callable[[dict[str, Any]], Figure]] = {
    "curves": lambda plot: curve_plots(plot["curves"]),
    "lines": lambda plot: line_plot(plot["series"], plot["labels"]),
    "shares": lambda plot: share_plot(plot["series"], plot["label"]),
    "surface": lambda plot: surface_plot(plot["heights"], plot["labels"]),
}


def reproduce_page(report: Report) -> str:
    tables = {table.key: table for table in report.tables}
    sections = [
        {
            "tables": [tables.pop(f"{experiment['key']}_{key}") for key in experiment["measures"]],
            "leak": experiment["leak"],
            "figures": _figures(experiment, report),
        }
        for experiment in report["experiments"]
    ]
    return fill("reproduce.html", report, sections=sections, others=list(tables.values()))


def _figures(experiment: dict[str, Any], report: Report) -> list[tuple[str, Any]]:
    rows = [
        row
        for row in report["results"]
        if row["experiment"] == experiment["key"] and row["table"] != "mean"
    ]
    panels = {
        title: _scores([row for row in rows if row["measure"] == measure], experiment["columns"])
        for measure, title in experiment["measures"].items()
    }
    several = len({row["table"] for row in rows}) > 1
    figures = []
    if any(row["fair"] is not None for row in rows):
        figures.append(("Each mark is one set." if several else "", column_plot(panels)))
    figures += [
        (plot["title"], _PLOTS[plot["kind"]](plot))
        for plot in report["plots"]
        if plot["experiment"] == experiment["key"]
    ]
    return [(caption, inline_svg(figure)) for caption, figure in figures]


def _scores(rows: list[Row], headings: dict[str, str]) -> Scores:
    scores: dict[str, dict[str, list[float]]] = {heading: {} for heading in headings.values()}
    for row in rows:
        for column, heading in headings.items():
            values = scores[heading].setdefault(row["method"], [])
            if row[column] is not None:
                values.append(row[column])
    return scores
