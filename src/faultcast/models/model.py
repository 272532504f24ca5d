"""A fitted recipe with all that scoring needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.dataset import Dataset
from faultcast.core.errors import FaultcastError
from faultcast.core.predictions import Predictions
from faultcast.core.schema import FeatureSchema
from faultcast.models.calibration import Calibration
from faultcast.models.profile import FeatureProfile
from faultcast.recipes.recipe import RecipeChoice

_BATCH_ROWS = 50_000
# scikit-learn's trees work in single precision and refuse what would overflow it.
_LARGEST = 1e30


@dataclass(frozen=True)
class Provenance:
    """Where a model came from. ``data_digest`` is the SHA-256 of its training matrix and labels."""

    recipe: RecipeChoice
    seed: int
    trained_on: str
    rows: int
    defective: int
    unknown: int
    label_column: str | None
    id_column: str | None
    size_column: str | None
    data_digest: str
    trained_at: str


@dataclass(frozen=True, eq=False)
class Model:
    """Scores rows by their named columns. A row's risk never depends on the other rows.

    Attributes
    ----------
    estimator
        The fitted scikit-learn pipeline.
    threshold
        The risk from which a row is flagged, chosen on training rows.
    profile
        The spread of the training rows, for reasons and drift.
    id
        The start of the checksum of the model's file, once it has one.
    positive
        The label's values for defective, where training was told them.
    """

    estimator: Any
    schema: FeatureSchema
    calibration: Calibration
    threshold: float
    profile: FeatureProfile
    provenance: Provenance
    id: str | None = None
    positive: str | None = None

    def risk(self, X: Floats) -> Floats:
        """The calibrated chance of a defect, for a matrix from ``schema.encode``."""
        return self.calibration(defect_scores(self.estimator, X))

    def predict(self, dataset: Dataset) -> Predictions:
        risk = self.risk(self.schema.encode(dataset.features))
        return Predictions(risk, risk >= self.threshold, dataset.labels, dataset.effort)


def bounded(X: Floats) -> Floats:
    """The matrix with values that no learner overflows on."""
    return np.clip(X, -_LARGEST, _LARGEST)


def quiet_arithmetic() -> np.errstate:
    """Naive Bayes divides by the spread of constant columns; the scores are checked instead."""
    return np.errstate(divide="ignore", invalid="ignore")


def defect_scores(estimator: Any, X: Floats) -> Floats:
    """A fitted estimator's own probability of the defective class."""
    scores = np.empty(len(X))
    for start in range(0, len(X), _BATCH_ROWS):
        batch = slice(start, start + _BATCH_ROWS)
        with quiet_arithmetic():
            scores[batch] = estimator.predict_proba(bounded(X[batch]))[:, -1]
    if np.isnan(scores).any():
        raise FaultcastError("The recipe gave a score that is not a number; try another recipe.")
    return np.clip(scores, 0, 1)
