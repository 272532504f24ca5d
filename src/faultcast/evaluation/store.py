"""Finished cells on disk, so that a grid resumes and a new measure needs no refit.

Each is a NumPy ``.npz`` file without pickle; docs/evaluation.md gives the format.
"""

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.core.errors import InputError
from faultcast.core.files import StrPath, atomic_write
from faultcast.core.predictions import Predictions

FORMAT_VERSION = 1

_DAMAGE = (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, eq=False)
class CellResult:
    """The predictions for the dataset's ``rows``, what the recipe chose, and how long it took."""

    predictions: Predictions
    rows: Ints
    findings: dict[str, Any]
    seconds: float


class CellStore:
    """A folder with one file for each cell. Several runs may share it at once."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot store results in {folder}: {error.strerror}.") from error

    def save(self, key: str, result: CellResult, **origin: Any) -> None:
        """``origin`` tells a person which table, recipe and split the file is of."""
        about = {"format": FORMAT_VERSION, "key": key, **origin}
        about |= {"findings": result.findings, "seconds": result.seconds}
        columns = vars(result.predictions) | {"rows": result.rows, "about": json.dumps(about)}
        with atomic_write(self._path(key)) as file:
            arrays: dict[str, Any] = {
                name: values for name, values in columns.items() if values is not None
            }
            np.savez_compressed(file, allow_pickle=False, **arrays)

    def load(self, key: str) -> CellResult | None:
        """None where the cell is missing or damaged, and so has to be run."""
        path = self._path(key)
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                about = json.loads(str(arrays["about"]))
                if about["format"] <= FORMAT_VERSION:
                    return _result(about, arrays) if about["key"] == key else None
        except _DAMAGE:
            return None
        raise InputError(f"{path} was written by a newer faultcast. Upgrade, or use another store.")

    def _path(self, key: str) -> Path:
        return self.folder / f"{key[:32]}.npz"


def _result(about: dict[str, Any], arrays: Any) -> CellResult:
    predictions = Predictions(
        arrays["risk"], arrays["flagged"], arrays["labels"], arrays.get("effort")
    )
    return CellResult(predictions, arrays["rows"], about["findings"], about["seconds"])
