"""Run every method on every split of every plan."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from faultcast.core.parallel import parallel_map
from faultcast.core.progress import progress
from faultcast.evaluation.batch import Batch
from faultcast.evaluation.cells import Cell, run_cell
from faultcast.evaluation.keys import (
    code_version,
    data_key,
    digest,
    method_key,
    own_code,
    split_key,
)
from faultcast.evaluation.methods import Method
from faultcast.evaluation.outcome import Outcome
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.store import CellStore


@dataclass(frozen=True)
class Grid:
    """Where and how cells are run.

    Attributes
    ----------
    store
        Keeps each cell as it finishes, and supplies those that an earlier run finished.
    jobs, scheduler
        As for `parallel_map`.
    keep_going
        A cell that fails, or crashes its process, is recorded in its outcome. Otherwise its
        error is raised at once.
    """

    store: CellStore | None = None
    jobs: int | None = None
    scheduler: str | None = None
    keep_going: bool = True

    def run(self, plans: Sequence[Plan], methods: Sequence[Method]) -> list[list[Outcome]]:
        """For each plan, the outcome of each method."""
        # A lone fit keeps its own threads, and is not worth a worker for its baseline.
        fits = sum(len(plan.splits) for plan in plans) * sum(not m.size_only for m in methods)
        jobs = self.jobs if fits > 1 else 1
        for method in methods:
            method.pipeline()
        shared = self.scheduler or jobs != 1
        to_run = [method.on_one_thread() if shared else method for method in methods]
        rows = list(self._batches(plans, methods, to_run))
        # A second turn is needed only where a batch finds its stored cells out of date.
        while waiting := [(batch, at) for row in rows for batch in row for at in batch.missing]:
            self._run_cells(waiting, jobs)
        return [
            [
                Outcome(plan, method.name, batch.results, batch.resumed, method.sizes(plan.dataset))
                for method, batch in zip(methods, row, strict=True)
            ]
            for plan, row in zip(plans, rows, strict=True)
        ]

    def _batches(
        self, plans: Sequence[Plan], methods: Sequence[Method], to_run: Sequence[Method]
    ) -> Iterator[list[Batch]]:
        code = code_version() if self.scheduler else None
        own = [own_code(method) if self.store else "" for method in methods]
        method_keys = [method_key(method) if self.store else "" for method in methods]
        for plan in plans:
            data = data_key(plan.dataset) if self.store else ""
            splits = list(map(split_key, plan.splits)) if self.store else []
            yield [
                Batch(
                    [Cell(plan.dataset, split, method, code) for split in plan.splits],
                    [digest(data, key, split, code_version(), sources) for split in splits],
                    self.store,
                    witnessed=bool(sources),
                )
                for method, key, sources in zip(to_run, method_keys, own, strict=True)
            ]

    def _run_cells(self, waiting: list[tuple[Batch, int]], jobs: int | None) -> None:
        def turn(place: tuple[Batch, int]) -> tuple[bool, bool, int]:
            """The largest go first, so that no core is left with a long cell at the end."""
            batch, at = place
            cell = batch.cells[at]
            return cell.method.size_only, not batch.is_witness(at), -len(cell.split.train)

        waiting = sorted(waiting, key=turn)
        cells = [batch.cells[at] for batch, at in waiting]
        finishing = parallel_map(
            run_cell, cells, jobs=jobs, scheduler=self.scheduler, isolated=self.keep_going
        )
        with closing(finishing), progress("Training and scoring", len(cells)) as advance:
            for position, result in finishing:
                if isinstance(result, Exception) and not self.keep_going:
                    raise result
                batch, at = waiting[position]
                batch.record(at, result)
                advance(1)
