import shutil
from pathlib import Path

import pytest

from faultcast.core.errors import InputError
from faultcast.evaluation import store
from faultcast.evaluation.store import CellStore

KEY = "cell-format-1"


@pytest.fixture
def cells(tmp_path):
    return CellStore(shutil.copytree(Path(__file__).parent / "fixtures", tmp_path / "cells"))


def test_format_1_still_loads(cells):
    result = cells.load(KEY)
    assert {name: values.tolist() for name, values in vars(result.predictions).items()} == {
        "risk": [0.9, 0.2, 0.6],
        "flagged": [True, False, True],
        "labels": [1, 0, 0],
        "effort": [10, 20, 30],
    }
    assert (result.rows.tolist(), result.findings) == ([4, 7, 9], {"features_kept": ["loc"]})


@pytest.mark.parametrize("kept", [0, 3, 500, -10])
def test_a_damaged_cell_counts_as_missing(cells, kept):
    path = cells.folder / f"{KEY}.npz"
    path.write_bytes(path.read_bytes()[:kept])
    assert cells.load(KEY) is None


def test_a_newer_cell_is_refused(cells, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT_VERSION", 99)
        cells.save("newer", cells.load(KEY))
    with pytest.raises(InputError, match="newer faultcast"):
        cells.load("newer")
