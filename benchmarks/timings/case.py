"""What is timed, and the two ways of timing it without a server."""

import os
import shlex
import shutil
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from benchmarks.timings.cost import FAULTCAST, Cost, call_cost, in_new_process, least, program_cost
from benchmarks.timings.inputs import Input

Measure = Callable[[Sequence[Input]], list[Cost]]

# Runs shorter than half of these are repeated.
PROGRAM_SECONDS = 1.5
CALL_SECONDS = 0.3


@dataclass(frozen=True, eq=False)
class Peer:
    name: str
    measure: Measure


@dataclass(frozen=True)
class Case:
    """One command, recipe or endpoint through one interface.

    Attributes
    ----------
    subject
        Its name in the product's table of commands, recipes or routes.
    inputs
        The kind of input that it takes, as ``Inputs`` names them.
    grows
        Whether the job grows with the input. Listing one page of a longer queue does not.
    """

    subject: str
    variant: str
    interface: str
    inputs: str
    measure: Measure
    peer: Peer | None = None
    grows: bool = True

    @property
    def name(self):
        return f"{self.subject}, {self.variant}" if self.variant else self.subject


@dataclass(frozen=True)
class Program:
    """A command line in which ``{input}``, ``{kept}`` and ``{output}`` stand for paths.

    ``before`` may make files in the input's ``kept`` folder, and return a cache to start from.
    """

    arguments: str
    program: tuple[str, ...] = tuple(FAULTCAST)
    before: Callable[[Input], Path | None] | None = None

    def __call__(self, inputs):
        return [least(lambda given=given: self._once(given), PROGRAM_SECONDS) for given in inputs]

    def _once(self, given):
        with _trial(given, self.before) as output:
            paths = {"input": given.path, "kept": given.kept, "output": output}
            words = [word.format(**paths) for word in shlex.split(self.arguments)]
            return program_cost(*self.program, *words)


@dataclass(frozen=True)
class Call:
    """A Python call, which ``prepare`` returns when given an input and a folder for output.

    An untimed call on the first input does the importing and compiling.
    """

    prepare: Callable[[Input, Path], Callable[[], object]]
    before: Callable[[Input], Path | None] | None = None
    warm_up: bool = True

    def __call__(self, inputs):
        return in_new_process(self._all, inputs)

    def _all(self, inputs):
        warnings.simplefilter("ignore")
        if self.warm_up:
            self._once(inputs[0])
        return [least(lambda given=given: self._once(given), CALL_SECONDS) for given in inputs]

    def _once(self, given):
        with _trial(given, self.before) as output:
            return call_cost(self.prepare(given, output))


@contextmanager
def _trial(given, before):
    """A new folder for output, and a cache that no other run has used."""
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder, "cache")
        if before and (primed := before(given)):
            shutil.copytree(primed, cache)
        with mock.patch.dict(os.environ, FAULTCAST_CACHE=str(cache)):
            yield Path(folder)
