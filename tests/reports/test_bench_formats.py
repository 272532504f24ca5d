import re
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
    assert r"\textless{}script\textgreater{}\$\textbackslash{}x\$ \& 5\%\_0 & 0." in text
    assert text.count(r"\begin{tabular}") == text.count(r"\end{tabular}") == 3


def test_bars_join_only_the_longest_runs():
    assert close_runs([1, 1.2, 1.9, 2.1, 5], 1) == [(1, 1.9), (1.2, 2.1)]
