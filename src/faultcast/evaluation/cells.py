"""One cell of a grid: a method trained and scored on one split."""

import time
from dataclasses import dataclass

from faultcast.core.dataset import Dataset
from faultcast.core.errors import FaultcastError
from faultcast.evaluation.keys import code_version
from faultcast.evaluation.methods import Method
from faultcast.evaluation.plan import Split
from faultcast.evaluation.store import CellResult
from faultcast.models.findings import findings
from faultcast.models.fitting import fit_model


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
    model = fit_model(
        split.training_rows(seen), method.choice, split.seed, definition=method.definition
    )
    predictions = model.predict(seen.take(split.test))
    return CellResult(predictions, split.test, findings(model), time.perf_counter() - started)
