import pytest

from faultcast.evaluation.reproduction.dynamic_classifier.study import PRINTED
from faultcast.evaluation.reproduction.experiments import (
    Claim,
    Entry,
    Experiment,
    Settings,
    Study,
    with_means,
)
from faultcast.evaluation.reproduction.report import study_report
from faultcast.reports.formats import render

PLOTS = [
    {"kind": "lines", "labels": ["Features", "AUC"], "series": {"path": [[1, 0.6], [2, 0.7]]}},
    {"kind": "shares", "label": "Share", "series": {"a": {"<b>": 1.0}, "b": {"<b>": 0.5}}},
    {"kind": "surface", "labels": ["x", "y", "z"], "heights": [[0, 1], [1, 1]]},
    {"kind": "curves", "curves": {"forest": {"roc": [0, 1], "precision": [1, 0.5]}}},
]


def report_of(ours, leak="copies are shared", plots=()):
    def entry(method, printed, theirs, fair):
        return Entry(method, {"auc": printed}, {"auc": theirs}, {"auc": fair}, "one")

    entries = [
        entry("forest", 0.95, ours, 0.7),
        entry("tree", None, 0.85, 0.6),
        entry("size baseline", None, 0.72, 0.72),
        entry("all clean", None, 0.5, 0.5),
    ]
    experiment = Experiment("main", "Table 1", ("auc",), entries, leak)
    plots = [{**plot, "experiment": "main", "title": plot["kind"]} for plot in plots]
    study = Study([experiment], [Claim("main", "forest", "auc")], plots)
    return study_report("A paper", study, Settings(), 1.0)


def test_a_figure_within_the_tolerance_is_reached():
    assert report_of(0.94)["claims"][0]["reached"]


def test_a_missed_figure_is_said_to_be_so_with_the_nearest():
    assert report_of(0.8).summary[:2] == [
        "Not reached: AUC of 0.950 for forest. Ours is 0.800 under the paper's leaking protocol, "
        "and 0.700 under a fair one (size baseline 0.720, all clean 0.500). "
        "The nearest is 0.850, by tree.",
        "Under the paper's protocol, 0 of the 1 printed scores compared lie within 0.02 of ours.",
    ]


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html"])
def test_a_leak_is_labelled_wherever_people_read(format):
    assert "(leaking)" in render(report_of(0.9), format)
    assert "leaking" not in render(report_of(0.9, leak=None), format).lower()


def test_csv_holds_three_columns_and_the_leak():
    assert render(report_of(0.9), "csv").splitlines()[:2] == [
        "experiment,table,method,measure,printed,paper_protocol,fair,paper_protocol_leaks",
        "main,one,forest,auc,0.95,0.9,0.7,true",
    ]


def test_the_page_draws_every_kind_of_plot():
    page = render(report_of(0.9, plots=PLOTS), "html")
    assert page.count("<svg") == 1 + len(PLOTS)
    assert "<b>" not in page


def test_a_mean_leaves_out_what_one_table_lacks():
    first = Entry("forest", fair={"auc": 0.6, "mcc": None}, table="one")
    second = Entry("forest", fair={"auc": 0.8, "mcc": 0.3}, table="two")
    mean, *details = with_means([first, second])
    assert mean.fair == {"auc": pytest.approx(0.7)}
    assert [entry.detail for entry in details] == [True, True]


def test_the_dynamic_classifiers_matrices_give_its_printed_rates():
    assert PRINTED["dynamic"]["accuracy"] == pytest.approx(0.94129, abs=1e-5)
    assert PRINTED["dynamic"]["mcc"] == pytest.approx(0.8833, abs=1e-4)
    assert PRINTED["extra-trees"]["accuracy"] == pytest.approx(0.9355, abs=1e-4)
    matrices = [figures for figures in PRINTED.values() if "tp" in figures]
    assert {(one["tp"] + one["fn"], one["tn"] + one["fp"]) for one in matrices} == {(11665, 11638)}
