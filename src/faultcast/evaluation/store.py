"""Finished cells on disk, so that a grid resumes and a new measure needs no refit.

Each is a NumPy ``.npz`` file without pickle; docs/evaluation.md gives the format.
"""

import json
import os
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.core.errors import InputError, describe
from faultcast.core.files import StrPath, atomic_write
from faultcast.core.predictions import Predictions

FORMAT_VERSION = 1
_NAME_LENGTH = 32
FILE_PATTERN = f"{'[0-9a-f]' * _NAME_LENGTH}.npz"

_DAMAGE = (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, eq=False)
class CellResult:
    """The predictions for the dataset's ``rows``, what the recipe chose, and how long it took.

    ``witness`` says how a user's own code behaved when the cell was run; see `Batch`.
    """

    predictions: Predictions
    rows: Ints
    findings: dict[str, Any]
    seconds: float
    witness: str = ""


class CellStore:
    """A folder with one file for each cell. Several runs may share it at once.

    A cell that cannot be written costs the run nothing but a line in ``notes``.
    """

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        self.notes: list[str] = []

    def create(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot store results in {self.folder}: {error.strerror}.") from error

    def save(self, key: str, result: CellResult, **origin: Any) -> None:
        """``origin`` tells a person which table, recipe and split the file is of."""
        about = {"format": FORMAT_VERSION, "key": key, **origin}
        about |= {"findings": result.findings, "seconds": result.seconds, "witness": result.witness}
        columns = vars(result.predictions) | {"rows": result.rows, "about": json.dumps(about)}
        arrays: dict[str, Any] = {name: one for name, one in columns.items() if one is not None}
        try:
            self.create()
            with atomic_write(self._path(key)) as file:
                np.savez_compressed(file, allow_pickle=False, **arrays)
        except (InputError, OSError) as error:
            self.notes = [f"Not every cell was stored, so a rerun fits again. {describe(error)}"]

    def load(self, key: str) -> CellResult | None:
        """None where the cell is missing or damaged, and so has to be run."""
        path = self._path(key)
        with suppress(OSError):
            os.utime(path)  # The cache drops the cells that were used longest ago.
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                about = json.loads(str(arrays["about"]))
                if about["format"] <= FORMAT_VERSION:
                    return _result(about, arrays) if about["key"] == key else None
        except _DAMAGE:
            return None
        raise InputError(f"{path} was written by a newer faultcast. Upgrade, or use another store.")

    def _path(self, key: str) -> Path:
        return self.folder / f"{key[:_NAME_LENGTH]}.npz"


def _result(about: dict[str, Any], arrays: Any) -> CellResult:
    predictions = Predictions(
        arrays["risk"], arrays["flagged"], arrays["labels"], arrays.get("effort")
    )
    return CellResult(
        predictions, arrays["rows"], about["findings"], about["seconds"], about.get("witness", "")
    )
