"""The feature selectors that ``--select`` can name."""

from collections.abc import Callable
from typing import Any

SELECTORS: dict[str, Callable[[], Any]] = {}
