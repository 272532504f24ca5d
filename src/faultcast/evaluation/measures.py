"""How good some predictions were. An undefined measure is None. Needs only numpy."""

from collections.abc import Iterable, Sequence
from math import sqrt

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.predictions import Predictions
from faultcast.core.ranking import auc
from faultcast.core.report import Column
from faultcast.evaluation.confusion import Confusion
from faultcast.evaluation.curves import average_precision
from faultcast.evaluation.effort import initial_false_alarms, lines_to_read, popt, recall_at_effort
from faultcast.evaluation.reliability import brier_score, calibration_error

Measures = dict[str, float | None]

MEASURES = {
    column.key: column
    for column in (
        Column("auc", "AUC", "number"),
        Column("mcc", "MCC", "number"),
        Column("recall", "Recall", "percent", 1),
        Column("precision", "Precision", "percent", 1),
        Column("f1", "F1", "number"),
        Column("accuracy", "Accuracy", "percent", 1),
        Column("miss_rate", "Miss rate", "percent", 1),
        Column("specificity", "Specificity", "percent", 1),
        Column("npv", "NPV", "percent", 1),
        Column("fpr", "FPR", "percent", 1),
        Column("fnr", "FNR", "percent", 1),
        Column("fdr", "FDR", "percent", 1),
        Column("g_mean", "G-mean", "number"),
        Column("lr_positive", "LR+", "number", 2),
        Column("lr_negative", "LR-", "number", 2),
        Column("average_precision", "Average precision", "number"),
        Column("brier", "Brier", "number"),
        Column("calibration_error", "Calibration error", "number"),
        Column("mae", "MAE", "number"),
        Column("rmse", "RMSE", "number"),
        Column("r2", "R squared", "number"),
        Column("effort20", "Recall at 20% of lines", "percent", 1),
        Column("popt", "Popt", "number"),
        Column("ifa", "Initial false alarms", "number", 1),
    )
}
HEADLINE = ("auc", "mcc", "recall", "precision", "f1", "accuracy")
LOWER_IS_BETTER = frozenset(
    {"miss_rate", "fpr", "fnr", "fdr", "lr_negative"}
    | {"brier", "calibration_error", "mae", "rmse", "ifa"}
)


def measure(predictions: Predictions) -> Measures:
    """Every one of ``MEASURES``, over the rows whose label is known.

    Examples
    --------
    >>> risk = np.array([0.9, 0.4, 0.4, 0.1])
    >>> found = measure(Predictions(risk, risk >= 0.5, np.array([1, 1, 0, 0])))
    >>> found["auc"], found["recall"], found["popt"]
    (0.875, 0.5, None)
    """
    known = predictions.labels >= 0
    risk, defective = predictions.risk[known], predictions.labels[known].astype(np.float64)
    found = {
        "auc": auc(risk, defective),
        "average_precision": average_precision(risk, defective),
        **Confusion.of(predictions.flagged, predictions.labels).rates(),
    }
    if known.any():
        found |= _errors(risk, defective)
    if predictions.effort is not None:
        found |= _effort_aware(risk, defective, lines_to_read(predictions.effort[known]))
    return {name: found.get(name) for name in MEASURES}


def measure_rounds(rounds: Sequence[Predictions]) -> Measures:
    """The measures of several repeats or test projects.

    Measures of the risks are averaged. Rates come from the summed confusion matrix, as Forman
    and Scholz advise in "Apples-to-Apples in Cross-Validation Studies": a mean would have to
    leave out the rounds in which nothing was flagged.
    """
    each = [measure(predictions) for predictions in rounds]
    whole = Predictions.pooled(rounds)
    means = {name: mean_of_defined(found[name] for found in each) for name in MEASURES}
    return means | Confusion.of(whole.flagged, whole.labels).rates()


def mean_of_defined(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return sum(defined) / len(defined) if defined else None


def _errors(risk: Floats, defective: Floats) -> Measures:
    brier, variance = brier_score(risk, defective), float(defective.var())
    assert brier is not None
    return {
        "brier": brier,
        "calibration_error": calibration_error(risk, defective),
        "mae": float(np.abs(risk - defective).mean()),
        "rmse": sqrt(brier),
        "r2": 1 - brier / variance if variance else None,
    }


def _effort_aware(risk: Floats, defective: Floats, lines: Floats) -> Measures:
    priority = risk / lines
    return {
        "effort20": recall_at_effort(priority, defective, lines),
        "popt": popt(priority, defective, lines),
        "ifa": initial_false_alarms(priority, defective),
    }
