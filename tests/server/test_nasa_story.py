"""The loop of "Data and Ensemble Machine Learning Fusion Based Intelligent Software Defect
Prediction System", on its five NASA sets. docs/server.md walks through the same steps."""

import polars as pl
import pytest

import faultcast

pytestmark = pytest.mark.public_data

TESTED, UNTESTED = ("MW1", "PC1", "PC3", "PC4"), "CM1"


def test_components_go_from_untested_to_training_the_next_model(server, public):
    files = {name: public / f"data/nasa/clean/{name}.arff" for name in (*TESTED, UNTESTED)}
    nasa = server.project("nasa").create()
    for name, file in files.items():
        nasa.upload(name, file.read_bytes(), results=name in TESTED)
    assert [nasa.get()[key] for key in ("modules", "queued")] == [3579, 327]

    first = nasa.train("isdps")
    assert (first["components"], first["current"]) == (list(TESTED), True)
    assert first["held_back"]["auc"] > 0.7

    truth = faultcast.read_table(files[UNTESTED])
    queue = nasa.everything("/queue")
    found = [module for module in queue if truth.labels[int(module["name"]) - 1]]
    nasa.mark(found, "defective", "fails its unit test")
    nasa.mark([module for module in queue if module not in found], "clean")
    assert nasa.get()["queued"] == 0
    flagged = [module in found for module in queue if module["flagged"]]
    assert nasa.get("/models")[0]["live"]["precision"] == sum(flagged) / len(flagged)

    corrected = pl.int_range(1, pl.len() + 1).is_in([int(module["name"]) for module in found])
    revision = nasa.upload(UNTESTED, truth.features.with_columns(pl.col("LOC_TOTAL") + corrected))
    assert (revision["defective"], revision["clean"]) == (0, len(queue) - len(found))
    again = nasa.modules(UNTESTED)
    assert {again[int(module["name"]) - 1]["result"] for module in found} == {None}

    second = nasa.train("auto")
    assert len(second["components"]) == 5
    counted = [model["rows"] + model["held_back"]["rows"] for model in (first, second)]
    assert counted[1] - counted[0] == pytest.approx(len(queue), abs=3)
    assert second["current"] == second["verdict"].startswith("No worse than model 1")
