"""The inputs of each kind: small, ten times and a hundred times that, then any real ones."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

SMALLEST = {"commits": 300, "rows": 200, "modules": 1000}
STEP = 10


@dataclass(frozen=True)
class Input:
    """``kept`` holds what one run derives from it, such as a model; a real one has no ``size``."""

    label: str
    size: int | None
    path: Path
    kept: Path


class Inputs:
    """Makes each input on first use, in ``work``, where a later run finds it again."""

    def __init__(self, work, scratch, smallest, steps, repositories=(), tables=()):
        self._work, self._scratch = work, scratch
        self._sizes = {kind: [n * STEP**k for k in range(steps)] for kind, n in smallest.items()}
        self._real = {"commits": repositories, "rows": tables}

    def of(self, kind):
        """``small`` is the smallest table alone, and ``none`` suits what takes no input."""
        if kind == "none":
            return [Input("", None, self._work, self._scratch)]
        if kind == "small":
            return self.of("rows")[:1]
        made = [(f"{size:,} {kind}", size, size) for size in self._sizes[kind]]
        real = [(source, None, source) for source in self._real.get(kind, ())]
        return [self._input(kind, *each) for each in made + real]

    def _input(self, kind, label, size, source):
        name = "".join(char if char.isalnum() else "-" for char in f"{kind}-{source}")
        path = self._work / (name if kind == "commits" else f"{name}.csv")
        if not path.exists():
            unfinished = self._scratch / f"unfinished-{path.name}"
            (_repository if kind == "commits" else _table)(unfinished, source)
            unfinished.rename(path)
        (kept := self._scratch / name).mkdir(exist_ok=True)
        return Input(label, size, path, kept)


def _repository(path, source):
    from benchmarks.timings import made_up

    if isinstance(source, int):
        made_up.repository(path, source)
    else:
        # lizard needs a work tree.
        subprocess.run(["git", "clone", "--quiet", "--shared", source, path], check=True)


def _table(path, source):
    """A real table is saved as the made-up ones are, so that the peers can read it."""
    import polars as pl

    from benchmarks.timings import made_up
    from faultcast import read_table

    if isinstance(source, int):
        made_up.table(source).write_csv(path)
    else:
        dataset = read_table(source)
        dataset = dataset.take(dataset.known)
        frame = pl.DataFrame(dataset.X, orient="row").fill_nan(0)
        frame.with_columns(id=pl.int_range(len(frame)), defective=dataset.y == 1).write_csv(path)
