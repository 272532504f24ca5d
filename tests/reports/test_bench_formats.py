import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from faultcast.core.report import Column, Report, Table
from faultcast.reports.figures.critical_difference import close_runs
from faultcast.reports.formats import render
from faultcast.workflows.bench import bench
from tests.support.tables import metrics_dataset

MARKUP = r"<script>$\x$ & 5%_"


@pytest.fixture(scope="module")
def report():
    tables = [replace(metrics_dataset(80, seed), name=f"{MARKUP}{seed}") for seed in range(2)]
    return bench(tables, {MARKUP: "logistic"}, folds=2, store=False, jobs=1)


def test_the_page_holds_every_figure_and_loads_nothing(report):
    page = render(report, "html")
    assert page.count("<svg") == 4
    assert "critical difference 1.39" in page
    assert "<script" not in page
    assert not re.search(r'(src|href)="[^#]|url\([^#]', page)


def test_any_report_has_a_page():
    table = Table("rows", [{"name": MARKUP}], [Column("name", "Name")])
    page = render(Report("other", MARKUP, tables=[table], notes=[MARKUP]), "html")
    assert page.count("&lt;script&gt;") == 4


def test_names_stay_text_in_latex(report):
    text = render(report, "latex")
    assert r"\textless{}script\textgreater{}\$\textbackslash{}x\$ \& 5\%\_0 & " in text
    assert text.count(r"\begin{tabular}") == text.count(r"\end{tabular}") == 3


def scores(across=3, down=2, best="highest"):
    """Row 0 holds 0.000, -0.100, -0.200 and so on, and each later row is a tenth higher."""
    names = [f"recipe number {at}" for at in range(across)]
    rows = [
        {"table": f"set {row}"} | {name: (row - at) / 10 - 1e-9 for at, name in enumerate(names)}
        for row in range(down)
    ]
    columns = [Column("table", "Table"), *(Column(name, name, "number") for name in names)]
    table = Table("scores", rows, columns, "AUC", best=best, footer={"table": "Mean"})
    return Report("other", "Title", tables=[table])


@pytest.mark.parametrize(
    ("format", "best", "row"),
    [
        ("latex", "highest", r"set 0 & \textbf{0.000} & $-$0.100 & $-$0.200 \\"),
        ("markdown", "lowest", "| set 0 | 0.000 | -0.100 | **-0.200** |"),
        ("html", "highest", "<b>0.100</b>"),
    ],
)
def test_the_best_score_of_a_row_is_bold(format, best, row):
    assert row in render(scores(best=best), format)


def test_scores_are_divided_only_as_far_as_each_format_needs():
    counts = [render(scores(6), format).count("Mean") for format in ("text", "latex", "markdown")]
    assert counts == [2, 1, 1]
    labels = re.findall(r"label\{(.*)\}", render(scores(12, 50), "latex"))
    assert labels == ["tab:auc", "tab:auc-2", "tab:auc-3", "tab:auc-4"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_the_page(report, tmp_path):
    tables = render(report, "latex") + render(scores(12, 50), "latex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        + tables
        + r"\end{document}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout
    assert not re.search("Overfull|too large", run.stdout)


def test_bars_join_only_the_longest_runs():
    assert close_runs([1, 1.2, 1.9, 2.1, 5], 1) == [(1, 1.9), (1.2, 2.1)]
