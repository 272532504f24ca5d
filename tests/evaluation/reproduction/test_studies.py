"""Each study from end to end, on a made-up table and with its costly parts cut down."""

from dataclasses import replace

import pytest

from faultcast.estimators.selectors.ant_colony import AntColonySelector
from faultcast.evaluation.protocols import Protocol
from faultcast.evaluation.reproduction.decision_forests import study as forests
from faultcast.evaluation.reproduction.dynamic_classifier import study as dynamic
from faultcast.evaluation.reproduction.experiments import Settings
from faultcast.evaluation.reproduction.fusion_system import study as fusion
from faultcast.evaluation.reproduction.learning_paradigms import study as paradigms
from faultcast.evaluation.reproduction.papers import PAPERS
from faultcast.evaluation.reproduction.report import study_report
from faultcast.evaluation.reproduction.runner import Runner
from tests.support.tables import metrics_dataset


def reproduced(letter, *names, colony_runs=1):
    datasets = [replace(metrics_dataset(100, seed), name=name) for seed, name in enumerate(names)]
    settings, runner = Settings(True, 0, colony_runs), Runner(jobs=1)
    study = PAPERS[letter].study(datasets, settings, runner)
    report = study_report(PAPERS[letter].title, study, settings, runner.cpu_seconds)
    assert report.notes[0].startswith("Quick run")
    return report


def test_forests(monkeypatch):
    monkeypatch.setattr(forests, "_TEN_FOLDS", Protocol("k-fold", folds=2))
    report = reproduced("A", "CM1", "KC1")
    assert report["claims"][0]["printed"] == pytest.approx((0.952 + 0.884) / 2)
    plain = [row for row in report["results"] if not row["paper_protocol_leaks"]]
    assert {row["experiment"] for row in plain} == {"original", "ensembles"}
    assert all(row["paper_protocol"] == row["fair"] for row in plain)


def test_paradigms_without_the_neural_extra(monkeypatch):
    cheap = [family for family in paradigms._FAMILIES if family.key in ("supervised", "semi")]
    monkeypatch.setattr(paradigms, "_FAMILIES", cheap)
    monkeypatch.setattr(paradigms, "find_spec", lambda name: None)
    report = reproduced("B", "kc1")
    assert [row["method"] for row in report["semi_auc"]] == ["s3vm", "size baseline", "all clean"]
    assert "neural" in report.notes[-1]
    other, *others = report["significance_p_value"]
    assert len(others) == 3
    assert 0 < other["fair"] <= 1


def test_dynamic_classifier(monkeypatch):
    monkeypatch.setattr(dynamic, "PRINTED_FORESTS", dynamic.SMALL_FORESTS)
    runs, fit = [], AntColonySelector.fit
    monkeypatch.setattr(
        AntColonySelector, "fit", lambda self, *rows: runs.append(self.n_runs) or fit(self, *rows)
    )
    report = reproduced("C", "unified", colony_runs=2)
    assert runs == [2] * (2 + dynamic.QUICK_FOLDS)
    clean = report["classifiers_accuracy"][-1]
    assert clean["paper_protocol"] == 0.5 < clean["fair"]
    shares = report["plots"][0]["series"]["fair"]
    assert set(shares.values()) <= {0, 0.5, 1}
    assert max(shares["branches"], shares["churn"]) == 1


def test_fusion_system(monkeypatch):
    monkeypatch.setattr(fusion, "PRINTED_FEATURES", ["branches", "churn"])
    monkeypatch.setattr(fusion, "_GRID", {"C": (1.0,)})
    report = reproduced("D", "fused")
    (claim,) = report["claims"]
    assert claim["printed"] == pytest.approx(988 / 1073)
    assert [row["method"] for row in report["training_recall"]] == list(fusion.PRINTED)


def test_average_probability():
    report = reproduced("E", "PC2", "MC1")
    (claim,) = report["claims"]
    assert (claim["table"], claim["printed"]) == ("PC2", 1)
    assert claim["paper_protocol"] == max(
        score for _, score in report["plots"][0]["series"]["greedy"]
    )
