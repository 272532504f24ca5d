"""Digests of all that a cell's result depends on: data, split, seed, recipe and code."""

import hashlib
import io
import json
import pickle
import sys
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import FunctionType
from typing import Any

import cloudpickle
import joblib
import numpy as np
import polars as pl

from faultcast.core.dataset import Dataset
from faultcast.evaluation.methods import Method
from faultcast.evaluation.plan import Split

_PACKAGE = Path(__file__).parents[1]
# Measures and reports are left out, so that changing them refits nothing.
_FITTING_CODE = (
    "core/dataset.py",
    "core/ranking.py",
    "core/schema.py",
    "core/splits.py",
    "estimators/**/*.py",
    "evaluation/cells.py",
    "evaluation/methods.py",
    "evaluation/plan.py",
    "models/*.py",
    "recipes/*.py",
)
_LIBRARIES = ("imbalanced-learn", "numba", "numpy", "scikit-learn", "scipy")
# Code of these packages is covered by the versions above.
_KNOWN = {"faultcast", "imblearn", "numpy", "scipy", "sklearn", *sys.stdlib_module_names}
_LIBRARIES_OF_EXTRA = {"neural": ("jax", "optax")}


def digest(*parts: Any) -> str:
    """SHA-256 of arrays, bytes, and values that JSON can hold."""
    whole = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = part.astype("<f8").tobytes()
        elif not isinstance(part, bytes):
            part = json.dumps(part, sort_keys=True, default=repr).encode()
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()


@cache
def code_version() -> str:
    """Changes with any edit to the code that fits, and with its libraries' versions."""
    paths = sorted(path.as_posix() for glob in _FITTING_CODE for path in _PACKAGE.glob(glob))
    sources = [Path(path).read_text(encoding="utf-8") for path in paths]
    return digest(*sources, *map(version, _LIBRARIES))


def data_key(dataset: Dataset) -> str:
    """Of the contents, so that a renamed or resaved file keeps its results."""
    columns = (
        column.to_list() if column.dtype == pl.String else column.to_numpy()
        for column in dataset.features
    )
    roles = (dataset.labels, dataset.effort, dataset.groups, dataset.size_column)
    return digest(dataset.feature_names, *columns, *roles)


def split_key(split: Split) -> str:
    return digest(split.train, split.test, split.hidden, int(split.seed))


def method_key(method: Method) -> str:
    recipe = method.recipe
    libraries = list(map(version, _LIBRARIES_OF_EXTRA.get(recipe.extra or "", ())))
    fitting = (method.size_only, recipe.learns_from_unknown, libraries)
    if method.in_catalog:
        return digest(asdict(method.choice), fitting)
    pipeline = method.pipeline()
    try:
        settings = joblib.hash(pipeline, "sha1")
    except pickle.PicklingError, AttributeError:
        # Lambdas and local classes have no name to go by, so their code stands for them.
        settings = cloudpickle.dumps(pipeline)
    return digest(settings, fitting)


def own_code(method: Method) -> str:
    """A digest of the files and package versions behind a user's own code; empty if it has none."""
    if method.in_catalog:
        return ""
    finder = _CodeFinder(io.BytesIO())
    finder.dump(method.pipeline())
    parts: list[Any] = []
    for code in finder.found:
        path = Path(getattr(sys.modules.get(code.__module__), "__file__", None) or "")
        # What a notebook defines has no file, and is pickled whole.
        parts.append(path.read_bytes() if path.is_file() else cloudpickle.dumps(code))
        parts.append(getattr(sys.modules.get(_package(code)), "__version__", None))
    return digest(*parts) if parts else ""


def _package(code: Any) -> str:
    return str(code.__module__).partition(".")[0]


class _CodeFinder(pickle.Pickler):
    """Pickling meets every class and function in an object, however deeply it is held."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.found: list[Any] = []

    def reducer_override(self, part: Any) -> Any:
        if part is tuple or not isinstance(part, type | FunctionType):
            return NotImplemented
        inherited = getattr(part, "__mro__", [part])
        self.found += [code for code in inherited if _package(code) not in _KNOWN]
        return tuple, ()
