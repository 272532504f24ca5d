"""What a fit hands back, and the fits that every paper uses.

A fit is a function of a dataset, one split and options. Unlike a cell of the grid it may give
several answers, so that a system's members are scored without being trained again.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.dataset import DEFECTIVE, Dataset
from faultcast.core.predictions import Predictions
from faultcast.estimators.defaults.size import SizeClassifier
from faultcast.evaluation.methods import SIZE_BASELINE, Method
from faultcast.evaluation.outcome import ALL_CLEAN
from faultcast.evaluation.plan import Split
from faultcast.models.fitting import fit_model
from faultcast.models.model import Model, defect_scores
from faultcast.recipes.recipe import RecipeChoice

ONLY = "recipe"
BASELINES = (SIZE_BASELINE.name, ALL_CLEAN)


@dataclass(frozen=True)
class Answers:
    """Predictions by name, and whatever else the fit found that JSON can hold."""

    predictions: dict[str, Predictions]
    findings: dict[str, Any] = field(default_factory=dict)
    cpu_seconds: float = 0.0


def flagged_above(risk: Floats, labels: Ints, threshold: float = 0.5) -> Predictions:
    return Predictions(risk, risk > threshold, labels)


def fit_once(dataset: Dataset, split: Split, choice: RecipeChoice) -> Model:
    """With no calibration, as in the papers, and on one thread, as other fits fill the cores."""
    single = Method.of(choice).on_one_thread().choice
    return fit_model(split.training_rows(dataset), single, split.seed, calibrate=False)


def recipe(
    dataset: Dataset, split: Split, choice: RecipeChoice, labels_as_scores: bool = False
) -> Answers:
    """The recipe's own scores and labels, which for a cost-sensitive one part off one half."""
    model, test = fit_once(dataset, split, choice), dataset.take(split.test)
    X = model.schema.encode(test.features)
    flagged = model.estimator.predict(X) == DEFECTIVE
    risk = flagged * 1.0 if labels_as_scores else defect_scores(model.estimator, X)
    return Answers({ONLY: Predictions(risk, flagged, test.labels)})


def baselines(dataset: Dataset, split: Split, at_defect_rate: bool = False) -> Answers:
    """Size ranks by itself, and flags by a curve fitted to the training rows."""
    sizes = SIZE_BASELINE.sizes(dataset)
    assert sizes is not None
    taught, labels = dataset.labels[split.train], dataset.labels[split.test]
    model = SizeClassifier().fit(sizes[split.train, None], taught)
    threshold = taught.mean() if at_defect_rate else 0.5
    flagged = defect_scores(model, sizes[split.test, None]) > threshold
    return Answers(
        {
            SIZE_BASELINE.name: Predictions(sizes[split.test], flagged, labels),
            ALL_CLEAN: flagged_above(np.zeros(len(labels)), labels),
        }
    )
