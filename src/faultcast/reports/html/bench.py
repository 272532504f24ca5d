"""The bench page: its tables, with box plots, curves and a critical-difference diagram."""

from dataclasses import replace
from typing import Any

from faultcast.core.report import Column, Report
from faultcast.reports.figures.boxes import box_plot
from faultcast.reports.figures.critical_difference import critical_difference_diagram
from faultcast.reports.figures.curves import curve_plots
from faultcast.reports.figures.style import inline_svg
from faultcast.reports.html.templating import fill

_RESULTS = [
    Column("table", "Table"),
    Column("recipe", "Recipe"),
    Column("auc", "AUC", "number"),
    Column("auc_low", "95% low", "number"),
    Column("auc_high", "95% high", "number"),
    Column("mcc", "MCC", "number"),
    Column("f1", "F1", "number"),
    Column("accuracy", "Accuracy", "percent", 1),
    Column("brier", "Brier", "number"),
    Column("popt", "Popt", "number"),
]


def bench_page(report: Report) -> str:
    mean_ranks = {row["recipe"]: row["mean_rank"] for row in report["ranking"]}
    figures: dict[str, Any] = {"ranks": None, "boxes": None}
    if distance := report["critical_difference"]:
        figures["ranks"] = inline_svg(critical_difference_diagram(mean_ranks, distance))
    if scores := report["distributions"]:
        figures["boxes"] = inline_svg(box_plot(scores, report["measure_title"]))
    recipes = list(dict.fromkeys(row["recipe"] for row in report["results"]))
    curves = {
        table: inline_svg(curve_plots(by_recipe, recipes))
        for table, by_recipe in report["curves"].items()
        if by_recipe
    }
    results = replace(report.tables[0], columns=_RESULTS, title="Every result")
    tables = {table.key: table for table in report.tables}
    columns = [Column("recipe", "Recipe"), *tables["best_against"].columns]
    pairs = replace(tables["pairs"], columns=columns, title="Every pair")
    return fill("bench.html", report, curves=curves, results=results, pairs=pairs, **figures)
