"""Runs fits on all cores, each once, and keeps them in the grid's store."""

import inspect
import time
import warnings
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from faultcast.core.parallel import parallel_map
from faultcast.core.predictions import Predictions
from faultcast.core.progress import progress
from faultcast.evaluation.keys import code_version, data_key, digest, split_key
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.reproduction import answers
from faultcast.evaluation.reproduction.answers import Answers
from faultcast.evaluation.store import CellResult, CellStore

Fit = Callable[..., Answers]


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit on every split of a plan. It can be read once its runner has finished."""

    plan: Plan
    keys: list[str]
    finished: dict[str, Answers]

    @property
    def answers(self) -> list[Answers]:
        return [self.finished[key] for key in self.keys]

    def rounds(self, name: str) -> list[Predictions]:
        """The named answer, pooled over the splits of each round."""
        parts: dict[int, list[Predictions]] = {}
        for split, given in zip(self.plan.splits, self.answers, strict=True):
            parts.setdefault(split.round, []).append(given.predictions[name])
        return list(map(Predictions.pooled, parts.values()))


class Runner:
    """Takes trials, then runs together all of their fits that are not stored."""

    def __init__(self, store: CellStore | None = None, jobs: int | None = None) -> None:
        self._store, self._jobs = store, jobs
        self._finished: dict[str, Answers] = {}
        self._waiting: dict[str, partial[Answers]] = {}
        self._data_key = cache(data_key)

    @property
    def cpu_seconds(self) -> float:
        """What the fits took, whether in this run or in the one that stored them."""
        return sum(given.cpu_seconds for given in self._finished.values())

    def submit(self, plan: Plan, fit: Fit, **options: Any) -> Trial:
        code = _source(inspect.getmodule(fit)), _source(answers), code_version()
        common = digest(self._data_key(plan.dataset), fit.__name__, options, code)
        keys = [digest(common, split_key(split)) for split in plan.splits]
        for key, split in zip(keys, plan.splits, strict=True):
            if key in self._finished:
                continue
            if self._store and (stored := self._store.load(key)):
                self._finished[key] = _unpacked(stored)
            else:
                self._waiting[key] = partial(fit, plan.dataset, split, **options)
        return Trial(plan, keys, self._finished)

    def finish(self) -> None:
        keys, fits = list(self._waiting), list(self._waiting.values())
        self._waiting = {}
        finishing = parallel_map(_timed, fits, jobs=self._jobs)
        with closing(finishing), progress("Training and scoring", len(fits)) as advance:
            for position, given in finishing:
                if isinstance(given, Exception):
                    raise given
                self._finished[keys[position]] = given
                if self._store:
                    dataset, split = fits[position].args
                    self._store.save(
                        keys[position], _packed(given), table=dataset.name, split=split.name
                    )
                advance(1)


@cache
def _source(module: ModuleType) -> str:
    return digest(inspect.getsource(module))


def _timed(fit: Callable[[], Answers]) -> Answers:
    started = time.process_time()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        given = fit()
    return replace(given, cpu_seconds=time.process_time() - started)


def _packed(given: Answers) -> CellResult:
    """One cell for all the answers, in which ``rows`` numbers the answer of each prediction."""
    parts = list(given.predictions.values())
    owners = np.repeat(np.arange(len(parts)), [len(part.labels) for part in parts])
    about = {"answers": list(given.predictions), "found": given.findings}
    return CellResult(Predictions.pooled(parts), owners, about, given.cpu_seconds)


def _unpacked(cell: CellResult) -> Answers:
    whole, predictions = cell.predictions, {}
    for number, name in enumerate(cell.findings["answers"]):
        own = cell.rows == number
        predictions[name] = Predictions(whole.risk[own], whole.flagged[own], whole.labels[own])
    return Answers(predictions, cell.findings["found"], cell.seconds)
