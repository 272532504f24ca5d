import sys

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import faultcast
from faultcast.core.errors import InputError
from faultcast.core.predictions import Predictions
from faultcast.core.ranking import auc
from faultcast.evaluation.batch import Batch
from faultcast.evaluation.cells import Cell
from faultcast.evaluation.methods import Method
from faultcast.evaluation.protocols import Protocol
from faultcast.evaluation.store import CellResult, CellStore
from tests.support.tables import metrics_dataset, metrics_frame

QUICK = {"folds": 3, "jobs": 1}
# Stands for whatever no key covers: another module, a notebook's variable, a file.
ELSEWHERE = {"column": 1}


def one_column(X):
    return X[:, [ELSEWHERE["column"]]]


class OnlyLabels(ClassifierMixin, BaseEstimator):
    def predict(self, X):
        return np.zeros(len(X))


def test_an_edit_that_no_key_covers_is_not_resumed(monkeypatch):
    def run(**options):
        mine = make_pipeline(FunctionTransformer(one_column), GaussianNB())
        report = faultcast.bench(metrics_dataset(90), [mine], **QUICK, **options)
        return report["results"][0]["auc"], report["cells"]["resumed"]

    before, _ = run()
    assert run() == (before, 5)
    monkeypatch.setitem(ELSEWHERE, "column", 3)
    after, _ = run(store=False)
    assert after != before
    assert [run(), run()] == [(after, 3), (after, 5)]


def test_cells_that_finish_before_the_witness_are_stored_with_it(tmp_path):
    def batch():
        return Batch(cells, ["a", "b", "c"], CellStore(tmp_path), witnessed=True)

    def result(risk):
        return CellResult(Predictions(*np.array([[risk], [0], [0]])), np.array([0]), {}, 0.0)

    plan = Protocol(folds=3)(metrics_dataset(30))
    cells = [Cell(plan.dataset, split, Method.of("size")) for split in plan.splits]
    first = batch()
    for at in (2, 0):
        first.record(at, result(0.5))
    for witness, missing in ((0.5, [1]), (0.6, [1, 2])):
        (later := batch()).record(0, result(witness))
        assert later.missing == missing


def test_a_margin_ranks_as_the_classifier_itself_does():
    train, test = metrics_dataset(), metrics_dataset(seed=1)
    mine = make_pipeline(StandardScaler(), RidgeClassifier())
    found = faultcast.evaluate(train, mine, test=test, jobs=1)["measures"]["auc"]
    margins = mine.fit(train.X, train.y).decision_function(test.X)
    assert found == pytest.approx(auc(margins, test.y * 1.0))


def test_a_pipeline_may_pick_its_columns_by_name():
    def score(columns):
        picked = make_column_transformer((StandardScaler(), columns))
        mine = make_pipeline(picked, LogisticRegression())
        return faultcast.evaluate(metrics_dataset(90), mine, **QUICK)["measures"]["auc"]

    assert score(["branches", "churn"]) == pytest.approx(score([1, 2]))


@pytest.mark.parametrize(
    ("given", "says"), [(Ridge(), "regressor"), (OnlyLabels, "has neither"), (3, "type int")]
)
def test_what_cannot_rank_rows_is_refused(given, says):
    with pytest.raises(InputError, match=says):
        faultcast.evaluate(metrics_dataset(30), given, **QUICK)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    metrics_frame(80).write_csv(tmp_path / "table.csv")
    (tmp_path / "models").mkdir()
    for name in ("own_model", "json"):
        (tmp_path / "models" / f"{name}.py").write_text(
            "from sklearn.naive_bayes import GaussianNB\nmodel = GaussianNB()\n", encoding="utf-8"
        )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    sys.modules.pop("own_model", None)


def test_a_file_and_a_module_are_named_by_flag_with_a_title(cli, folder):
    recipes = "Ours=models/own_model.py:model,sklearn.naive_bayes:GaussianNB"
    run = cli("bench", "table.csv", "--recipe", recipes, "--folds", 2, "-j", 1, "--format", "json")
    ours, theirs, *_ = run.json["results"]
    assert (ours["recipe"], ours["auc"]) == ("Ours", theirs["auc"])


@pytest.mark.parametrize(
    ("recipe", "says"),
    [
        ("models/own_model.py", "own_model.py:NAME"),
        ("absent.py:model", "no file absent.py"),
        ("models/own_model.py:other", "no attribute 'other'"),
        ("models/json.py:model", "rename the file"),
    ],
)
def test_a_wrong_file_is_explained(cli, folder, recipe, says):
    run = cli("evaluate", "table.csv", "--recipe", recipe, "-j", 1)
    assert (run.code, says in run.err) == (2, True), run.err
