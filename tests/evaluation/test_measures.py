import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from faultcast.core.predictions import Predictions
from faultcast.evaluation.confusion import Confusion
from faultcast.evaluation.curves import GRID, mean_curves
from faultcast.evaluation.effort import initial_false_alarms, popt, recall_at_effort
from faultcast.evaluation.measures import MEASURES, measure, measure_rounds
from faultcast.evaluation.reliability import calibration_error


def tied_predictions(seed, rows=200):
    generator = np.random.default_rng(seed)
    risk = generator.random(rows).round(1)
    labels = (generator.random(rows) < risk**2).astype(int)
    return Predictions(risk, risk >= 0.6, labels, generator.integers(1, 5, rows) * 10.0)


def floats(*values):
    return np.array(values, dtype=float)


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn(seed):
    given = tied_predictions(seed)
    y, risk, flagged = given.labels, given.risk, given.flagged.astype(int)
    recall, specificity = metrics.recall_score(y, flagged), metrics.recall_score(1 - y, 1 - flagged)
    positive, negative = metrics.class_likelihood_ratios(y, flagged)
    expected = {
        "auc": metrics.roc_auc_score(y, risk),
        "mcc": metrics.matthews_corrcoef(y, flagged),
        "recall": recall,
        "precision": metrics.precision_score(y, flagged),
        "f1": metrics.f1_score(y, flagged),
        "accuracy": metrics.accuracy_score(y, flagged),
        "miss_rate": metrics.zero_one_loss(y, flagged),
        "specificity": specificity,
        "npv": metrics.precision_score(1 - y, 1 - flagged),
        "fpr": 1 - specificity,
        "fnr": 1 - recall,
        "fdr": 1 - metrics.precision_score(y, flagged),
        "g_mean": (recall * specificity) ** 0.5,
        "lr_positive": positive,
        "lr_negative": negative,
        "average_precision": metrics.average_precision_score(y, risk),
        "brier": metrics.brier_score_loss(y, risk),
        "mae": metrics.mean_absolute_error(y, risk),
        "rmse": metrics.root_mean_squared_error(y, risk),
        "r2": metrics.r2_score(y, risk),
    }
    found = measure(given)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_rates_of_the_fusion_systems_table_10():
    rates = Confusion(tp=62, fp=19, fn=66, tn=926).rates()
    assert round(rates["accuracy"], 4) == 0.9208
    assert round(rates["miss_rate"], 4) == 0.0792
    assert round(rates["recall"], 4) == 0.4844
    assert round(rates["lr_positive"], 2) == 24.09


def test_rates_of_the_dynamic_classifier():
    rates = Confusion(tp=11_208, fp=911, fn=457, tn=10_727).rates()
    printed = {"recall": 0.9608, "specificity": 0.9217, "precision": 0.9248, "npv": 0.9591}
    printed |= {"fpr": 0.0783, "fdr": 0.0752, "accuracy": 0.9413}
    assert {name: round(rates[name], 4) for name in printed} == printed


@given(st.integers(0, 1000))
def test_the_order_of_tied_rows_does_not_matter(seed):
    first = tied_predictions(seed, 40)
    order = np.random.default_rng(seed).permutation(40)
    second = Predictions(*(values[order] for values in vars(first).values()))
    assert measure(second) == pytest.approx(measure(first))


def test_flagging_nothing_leaves_some_measures_undefined():
    labels = np.array([1, 0, 0, 0, 0])
    found = measure(Predictions(np.zeros(5), np.zeros(5, bool), labels, floats(9, 1, 5, 0, np.nan)))
    undefined = [name for name, value in found.items() if value is None]
    assert undefined == ["mcc", "precision", "fdr", "lr_positive"]
    assert [found["auc"], found["effort20"], found["popt"]] == pytest.approx([0.5, 0.2, 0.5])


def test_unknown_rows_are_not_scored():
    known = tied_predictions(0)
    unknown = Predictions(np.ones(9), np.ones(9, bool), np.full(9, -1), np.ones(9))
    assert measure(Predictions.pooled([known, unknown])) == measure(known)
    assert measure(unknown) == dict.fromkeys(MEASURES)


def test_effort_measures_by_pencil():
    defects, lines = floats(0, 1, 1, 0), floats(10, 20, 30, 40)
    priority = floats(4, 3, 2, 1)
    assert recall_at_effort(priority, defects, lines) == pytest.approx(0.25)
    assert initial_false_alarms(priority, defects) == 1
    # The areas are 0.675 for this order, 0.775 for the best and 0.225 for the worst.
    assert popt(priority, defects, lines) == pytest.approx(0.45 / 0.55)
    assert popt(defects / lines, defects, lines) == pytest.approx(1)
    assert popt(-defects / lines, defects, lines) == pytest.approx(0)


def test_a_tie_gives_the_mean_over_its_orders():
    defects, lines = floats(0, 1, 0, 1, 0), floats(10, 20, 30, 40, 5)
    orders = [floats(*order) for order in permutations(range(5))]
    alarms = np.mean([initial_false_alarms(order, defects) for order in orders])
    area = np.mean([popt(order, defects, lines) for order in orders])
    assert initial_false_alarms(np.ones(5), defects) == pytest.approx(alarms)
    assert popt(np.ones(5), defects, lines) == pytest.approx(area)


def test_calibration_errors_in_opposite_directions_do_not_cancel():
    risk = np.repeat([0.1, 0.9], 10)
    assert calibration_error(risk, np.tile(floats(0, 1), 10)) == pytest.approx(0.4)


def test_a_round_without_flags_counts_against_the_rates():
    labels = np.array([1, 0])
    right = Predictions(floats(0.9, 0.1), np.array([True, False]), labels)
    silent = Predictions(floats(0.1, 0.1), np.array([False, False]), labels)
    found = measure_rounds([right, silent])
    assert (found["auc"], found["mcc"]) == pytest.approx((0.75, 3**-0.5))


def test_curves_enclose_their_measures():
    predictions = tied_predictions(0, 2000)
    curves, found = mean_curves([predictions]), measure(predictions)
    assert np.trapezoid(curves["roc"], GRID) == pytest.approx(found["auc"], abs=0.005)
    assert np.mean(curves["precision"]) == pytest.approx(found["average_precision"], abs=0.01)


def test_needs_only_numpy():
    check = (
        "import sys, faultcast.evaluation.measures;"
        "print(*{'scipy', 'sklearn', 'polars'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", check]).strip()
