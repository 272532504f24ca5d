"""The ensembles that ``--ensemble`` can put round a learner."""

from collections.abc import Callable
from typing import Any

ENSEMBLES: dict[str, Callable[[Any], Any]] = {}
