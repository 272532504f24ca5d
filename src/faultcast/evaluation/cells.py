"""One cell of a grid: a method trained and scored on one split."""

import time
from dataclasses import dataclass

from faultcast.core.dataset import Dataset
from faultcast.core.errors import FaultcastError
from faultcast.core.predictions import Predictions
from faultcast.evaluation.keys import code_version
from faultcast.evaluation.methods import Method
from faultcast.evaluation.plan import Split
from faultcast.evaluation.store import CellResult
from faultcast.models.findings import findings
from faultcast.models.fitting import fit_model
from faultcast.models.model import defect_scores


@dataclass(frozen=True, eq=False)
class Cell:
    """``code`` is the version that another machine must have in order to run it."""

    dataset: Dataset
    split: Split
    method: Method
    code: str | None = None


def run_cell(cell: Cell) -> CellResult:
    if cell.code and cell.code != code_version():
        raise FaultcastError(
            "The worker has another version of faultcast or of its learning libraries."
        )
    started = time.perf_counter()
    method, split = cell.method, cell.split
    seen = method.view(cell.dataset)
    test = seen.take(split.test)
    model = fit_model(
        split.training_rows(seen),
        method.choice,
        split.seed,
        definition=method.definition,
        calibrate=method.calibrated,
    )
    if method.calibrated:
        predictions = model.predict(test)
    else:
        scores = defect_scores(model.estimator, model.schema.encode(test.features))
        predictions = Predictions(scores, scores > 0.5, test.labels, test.effort)
    return CellResult(predictions, split.test, findings(model), time.perf_counter() - started)
