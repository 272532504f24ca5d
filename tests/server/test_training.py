from typing import get_args

import polars as pl
import pytest

from faultcast.estimators.preprocessing.balancing import BALANCE_METHODS
from faultcast.server.api.requests import Balance
from faultcast.server.background.worker import run_job
from faultcast.server.loop import training, versions
from faultcast.server.loop.jobs import claim
from tests.support.servers import metrics_table


def test_only_results_that_are_not_held_back_are_learnt(trained):
    tested = trained.get("/queue", limit=20)["modules"]
    trained.mark(tested, "defective")
    model = trained.train()
    results = trained.export("modules").filter(pl.col("state").is_in(["clean", "defective"]))
    assert results.height == 620
    assert model["rows"] == results.height - results["held_back"].sum()
    assert model["held_back"]["rows"] == results["held_back"].sum() == pytest.approx(124, abs=25)
    assert model["components"] == ["new", "old"]


def test_a_module_stays_on_its_side_and_an_unchanged_one_counts_once(shop):
    table = metrics_table(300)
    shop.upload("core", table)
    first = shop.train()
    shop.upload("core", table.reverse())
    assert shop.train()["rows"] == first["rows"]
    shop.upload("core", table.with_columns(pl.col("loc") + 1))
    assert shop.train()["rows"] == 2 * first["rows"]
    sides = shop.export("modules").group_by("name").agg(pl.col("held_back").n_unique())
    assert sides["held_back"].max() == 1


def test_copies_of_training_rows_cannot_flatter_a_model(shop):
    noise = metrics_table(400).with_columns(pl.col("defective").shuffle(0))
    shop.upload("core", noise)
    shop.upload("fork", noise.with_columns(module="fork/" + pl.col("module")))
    model = shop.train("random-forest", params={"n_estimators": 10})
    assert model["held_back"]["auc"] < 0.8
    assert model["held_back"]["rows"] < 60


def test_a_worse_model_is_kept_but_not_used_and_versions_roll_back(trained):
    before = trained.modules("new")
    worse = trained.train("size")
    assert (worse["accepted"], worse["current"]) == (False, False)
    assert worse["verdict"].startswith("Worse than model 1: AUC")
    assert trained.modules("new") == before

    trained.mark(before[:1], "clean")
    trained.finished(trained.call("PUT", "/current-model", json={"version": 2}))
    assert [module["model"] for module in trained.modules("new")] == [1] + [2] * 399
    assert trained.get()["queued"] == len(trained.everything("/queue"))
    trained.finished(trained.call("PUT", "/current-model", json={"version": 1}))
    assert trained.modules("new")[1:] == before[1:]
    made = trained.export("predictions")["model"].value_counts().sort("model")
    assert made.rows() == [(1, 400), (2, 399)]
    assert trained.send("PUT", "/current-model", json={"version": 3}).status_code == 404


def test_a_better_model_takes_over_and_predicts_what_is_waiting(shop):
    shop.upload("old", metrics_table(600, seed=1))
    shop.upload("new", metrics_table(50, seed=2, tested=False))
    shop.train("size")
    better = shop.train()
    assert better["current"]
    assert better["held_back"]["auc"] > better["held_back"]["size_auc"] + 0.1
    assert {module["model"] for module in shop.modules("new")} == {2}


def test_a_model_on_other_metrics_cannot_displace_the_current_one_unseen(trained):
    trained.upload("java", metrics_table(200).rename({"churn": "cbo"}))
    model = trained.train(components=["java"])
    assert not model["current"]
    assert model["verdict"].startswith("Cannot be compared with model 1")


def test_a_column_that_later_results_give_away_is_left_out(shop):
    table = metrics_table(300).with_columns(score=pl.col("defective") * 7)
    shop.upload("core", table.drop("defective"))
    modules = shop.modules("core")
    for result in ("defective", "clean"):
        wanted = table["defective"] == (result == "defective")
        shop.mark([modules[row] for row in wanted.arg_true()], result)
    assert "Left out score" in shop.train()["notes"][0]


def test_recipes_that_learn_from_untested_modules_get_them_as_unknown(trained, monkeypatch):
    seen, fit = [], training.fit_model
    monkeypatch.setattr(training, "fit_model", lambda rows, *a: seen.append(rows) or fit(rows, *a))
    model = trained.train("s3vm", components=["old", "new"])
    assert (seen[0].labels == -1).sum() > 250
    assert model["rows"] == trained.get("/models")[0]["rows"]


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_request_cannot_import_code_or_name_a_folder(trained):
    for asked, cause in [
        ({"recipe": "sklearn.naive_bayes:GaussianNB"}, "no recipe named"),
        ({"select": "json:loads"}, "no selector named"),
        ({"params": {"model__estimator__memory": "cache"}}, "'memory' cannot be set"),
        ({"params": {"n_jobs": 999}}, "'n_jobs' cannot be set"),
        ({"params": {"estimator": "other.model"}}, "cannot be set to the text"),
        ({"params": {"steps": [["a", "b"]]}}, "params.steps"),
        ({"components": ["olde"]}, "Did you mean old?"),
        ({"components": ["new"]}, "None of the chosen"),
    ]:
        answer = trained.send("POST", "/jobs", json=asked)
        assert (answer.status_code, cause in answer.text) == (422, True), answer.text
    assert len(trained.get("/jobs")) == 1


def test_every_way_of_balancing_can_be_asked_for():
    assert get_args(Balance) == BALANCE_METHODS


def test_a_failed_job_says_why_and_leaves_the_model(trained):
    job = trained.finished(trained.call("POST", "/jobs", json={"params": {"trees": 1}}))
    assert job["state"] == "failed"
    assert "parameter named 'trees'" in job["error"]
    assert trained.get()["model"] == 1


def test_a_repeated_request_is_one_job_and_a_cancelled_one_makes_no_model(server, trained):
    job = trained.call("POST", "/jobs", json={"recipe": "size"})
    assert trained.call("POST", "/jobs", json={"recipe": "size"}) == job
    lease = claim(server.service.database, 60, training=True)
    assert trained.call("DELETE", f"/jobs/{job['id']}")["state"] == "cancelled"
    run_job(server.service, lease)
    assert len(trained.get("/models")) == 1
    assert trained.send("DELETE", "/jobs/1").status_code == 409


def test_a_job_taken_over_in_mid_training_makes_one_model(server, trained, monkeypatch):
    database, fit = server.service.database, training.model_to_bytes
    job = trained.call("POST", "/jobs", json={"recipe": "size"})

    def overtaken(model):
        monkeypatch.setattr(training, "model_to_bytes", fit)
        lease = claim(database, 60, training=True)
        assert claim(database, 60, training=True) is None
        run_job(server.service, lease)
        return fit(model)

    monkeypatch.setattr(training, "model_to_bytes", overtaken)
    run_job(server.service, claim(database, -1, training=True))
    assert trained.finished(job)["attempt"] == 2
    assert len(trained.get("/models")) == 2


def test_the_export_for_training_has_one_column_for_a_metric_however_it_is_spelled(shop):
    shop.upload("bank", metrics_table(20))
    shop.upload("cart", metrics_table(20, seed=1).rename({"loc": "LOC"}))
    exported = shop.export("metrics")
    assert (exported["loc"].count(), "LOC" in exported.columns) == (40, False)


def test_a_job_over_very_many_components_can_be_shown(shop, monkeypatch):
    results = {f"part{number}": 1 for number in range(1001)}
    monkeypatch.setattr(versions, "results_by_component", lambda *_: results)
    shop.call("POST", "/jobs", json={})
    assert len(shop.get("/jobs")[0]["training"]["components"]) == 1001
