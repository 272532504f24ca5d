"""Run every method on every split of every plan."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from faultcast.core.parallel import parallel_map
from faultcast.core.progress import progress
from faultcast.evaluation.cells import Cell, run_cell
from faultcast.evaluation.keys import code_version, data_key, digest, method_key, split_key
from faultcast.evaluation.methods import Method
from faultcast.evaluation.outcome import Outcome
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.store import CellResult, CellStore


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
        code = code_version() if self.scheduler else None
        cells = [
            Cell(plan.dataset, split, method, code)
            for plan in plans
            for method in to_run
            for split in plan.splits
        ]
        keys = _keys(plans, methods) if self.store else []
        stored = {
            position: result
            for position, key in enumerate(keys)
            if self.store and (result := self.store.load(key))
        }
        results = replace(self, jobs=jobs)._run_others(cells, keys, stored)
        outcomes, start = [], 0
        for plan in plans:
            outcomes.append(row := list[Outcome]())
            for method in methods:
                places = range(start, start := start + len(plan.splits))
                resumed = sum(place in stored for place in places)
                own = [results[at] for at in places]
                row.append(Outcome(plan, method.name, own, resumed, method.sizes(plan.dataset)))
        return outcomes

    def _run_others(
        self, cells: list[Cell], keys: list[str], stored: dict[int, CellResult]
    ) -> dict[int, CellResult | Exception]:
        results: dict[int, CellResult | Exception] = dict(stored)
        # The largest go first, so that no core is left with a long cell at the end.
        waiting = sorted(
            (position for position in range(len(cells)) if position not in stored),
            key=lambda at: (cells[at].method.size_only, -len(cells[at].split.train)),
        )
        finishing = parallel_map(
            run_cell,
            [cells[position] for position in waiting],
            jobs=self.jobs,
            scheduler=self.scheduler,
            isolated=self.keep_going,
        )
        with closing(finishing), progress("Training and scoring", len(waiting)) as advance:
            for turn, result in finishing:
                position = waiting[turn]
                results[position] = result
                if isinstance(result, Exception):
                    if not self.keep_going:
                        raise result
                elif self.store:
                    cell = cells[position]
                    self.store.save(
                        keys[position],
                        result,
                        table=cell.dataset.name,
                        recipe=cell.method.name,
                        split=cell.split.name,
                        seed=int(cell.split.seed),
                        round=int(cell.split.round),
                    )
                advance(1)
        return results


def _keys(plans: Sequence[Plan], methods: Sequence[Method]) -> list[str]:
    method_keys = list(map(method_key, methods))
    keys = []
    for plan in plans:
        data, splits = data_key(plan.dataset), list(map(split_key, plan.splits))
        keys += [
            digest(data, method, split, code_version())
            for method in method_keys
            for split in splits
        ]
    return keys
