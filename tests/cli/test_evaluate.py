from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from faultcast.workflows.evaluate import evaluate
from tests.support.tables import metrics_dataset, metrics_frame

QUICK = ("--recipe", "logistic", "--jobs", 1)


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="table"):
        frame.write_csv(path := tmp_path / f"{name}.csv")
        return path

    return save


def test_the_model_stands_beside_size_and_all_clean(cli, saved):
    frame = metrics_frame()
    found = cli("evaluate", saved(frame), *QUICK, "--folds", 3, "--format", "json").json
    ours, by_size, all_clean = found["models"]
    assert list(found["measures"])[:2] == ["auc", "mcc"]
    assert by_size["auc"] == pytest.approx(roc_auc_score(frame["bug"], frame["loc"]))
    assert found["auc_interval"][0] < ours["auc"] < found["auc_interval"][1]
    assert found["auc_lead_interval"][0] > 0
    assert (all_clean["accuracy"], all_clean["mcc"]) == (
        pytest.approx(1 - frame["bug"].mean()),
        None,
    )


def test_copies_cannot_be_memorised():
    noise = replace(metrics_dataset(200), labels=np.random.default_rng(0).integers(2, size=200))
    copies = noise.take(np.tile(np.arange(200), 3))
    assert evaluate(copies, KNeighborsClassifier(1), folds=3, jobs=1)["measures"]["auc"] < 0.6


def test_a_test_table_that_repeats_training_rows_is_called_out(cli, saved):
    train = metrics_frame()
    test = pl.concat([train.head(20), metrics_frame(80, seed=1)])
    run = cli("evaluate", saved(train), "--test", saved(test, "next"), *QUICK, "--format", "json")
    assert run.json["test_rows_in_training"] == 20
    assert "20 of the 100 test rows also occur" in run.err


def test_unknown_rows_are_not_scored():
    dataset = metrics_dataset()
    dataset.labels[:40] = -1
    report = evaluate(dataset, "logistic", folds=3, labelled=0.2, jobs=1)
    assert sum(report["confusion"].values()) == 200
    assert "20% of the training labels" in report.title


@pytest.mark.parametrize(("defective", "code", "says"), [(3, 0, "3 folds"), (1, 2, "too few")])
def test_tiny_tables(cli, saved, defective, code, says):
    frame = metrics_frame(8).with_columns(bug=(pl.int_range(8) < defective).cast(int))
    run = cli("evaluate", saved(frame), *QUICK)
    assert (run.code, says in run.err) == (code, True), run.err


def test_features_kept_are_named(cli, saved):
    run = cli("evaluate", saved(metrics_frame()), *QUICK, "--folds", 3, "--select", "cfs")
    assert "churn (3)" in " ".join(run.out.split())


@pytest.mark.parametrize("command", ["evaluate", "bench"])
@pytest.mark.parametrize("in_one_file", [False, True])
def test_one_file_of_results_cannot_label_every_release(cli, saved, command, in_one_file):
    releases = {f"app-{n}": metrics_frame(80, n).drop("bug") for n in (1, 2)}
    if in_one_file:
        named = (frame.with_columns(project=pl.lit(name)) for name, frame in releases.items())
        releases = {"app": pl.concat(named)}
    tables = [saved(frame, name) for name, frame in releases.items()]
    results = saved(metrics_frame(80).select("name", "bug"), "results")
    run = cli(command, *tables, "--join", results, "--protocol", "next-release", *QUICK)
    assert (run.code, "one result for 'module_0.py'" in run.err) == (2, True), run.err
