import json

import polars as pl
import pytest
from prometheus_client.parser import text_string_to_metric_families

import faultcast
from tests.support.servers import metrics_table


def test_every_way_of_scoring_agrees_with_the_library_on_the_downloaded_model(trained, tmp_path):
    table = metrics_table(400, seed=2, tested=False)
    (path := tmp_path / "model").write_bytes(trained.send("GET", "/models/1/file").content)
    expected = faultcast.predict(path, table)
    rows = table.rename({"module": "id", "loc": "LOC"}).to_dicts()
    for answer in (
        trained.call("POST", "/score", json={"rows": rows, "reasons": True}),
        trained.call("POST", "/score-table?reasons=true", content=table.write_csv()),
    ):
        assert (answer["model"], answer["file_id"]) == (1, expected["model"])
        for key in ("id", "risk", "defective", "reasons"):
            assert [row[key] for row in answer["rows"]] == [row[key] for row in expected["rows"]]
    assert [m["risk"] for m in trained.modules("new")] == [row["risk"] for row in expected["rows"]]


def test_rows_may_hold_categories_and_gaps_and_faults_are_named(shop):
    row = {"loc": 50, "complexity": None, "churn": 9, "language": "c"}
    assert shop.send("POST", "/score", json={"rows": [row]}).status_code == 409
    language = pl.Series(["C", "Go", "Go"] * 100)
    shop.upload("old", metrics_table().with_columns(language=language))
    shop.train()
    spelled = [row, row | {"language": "C"}, row | {"language": "Go"}]
    lower, upper, go = shop.call("POST", "/score", json={"rows": spelled})["rows"]
    assert lower["risk"] == upper["risk"] != go["risk"]
    for rows, cause in [
        ([{"loc": 1}], "complexity, churn, language"),
        ([row, {"loc": 1}], "missing required field `complexity` - at `$.rows[1]`"),
        ([row, row | {"loc": "big"}], "got `str` - at `$.rows[1].loc`"),
        ([row | {"loc": [1]}], "Send a number"),
        ([row | {"loc": 10**400}], "out of range"),
        ([], "length >= 1"),
    ]:
        answer = shop.send("POST", "/score", json={"rows": rows})
        assert (answer.status_code, cause in answer.text) == (422, True), answer.text


@pytest.mark.parametrize("name", ["Größe", 'size "KB"'])
def test_a_metric_may_have_any_name(shop, name):
    table = metrics_table().rename({"churn": name, "module": "id"})
    shop.upload("old", table)
    shop.train()
    as_json = shop.call("POST", "/score", content=json.dumps({"rows": table.to_dicts()}))
    assert as_json == shop.call("POST", "/score-table", content=table.write_csv())


@pytest.mark.parametrize("format", ["csv", "parquet", "arff", "xlsx"])
def test_everything_exports_when_empty_and_when_full(server, trained, format, tmp_path):
    trained.mark(trained.modules("new")[:1], "defective", "=cmd()")
    empty = server.project("empty").create()
    for table in (
        "queue",
        "marks",
        "modules",
        "predictions",
        "revisions",
        "models",
        "jobs",
        "metrics",
    ):
        assert empty.send("GET", f"/exports/{table}?format={format}").status_code == 200
        content = (
            trained.send("GET", f"/exports/{table}?format={format}").raise_for_status().content
        )
        if (format, table) == ("csv", "marks"):
            assert b",'=cmd()," in content
    (path := tmp_path / "metrics").write_bytes(content)
    dataset = faultcast.read_table(path)
    assert dataset.feature_names == ["loc", "complexity", "churn"]
    assert (len(dataset), dataset.known.sum()) == (1000, 601)


def test_prometheus_sees_requests_and_the_loop(server, trained):
    trained.mark(trained.modules("new", state="flagged")[:2], "defective")
    text = server.api.get("http://testserver/metrics").text
    found = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert found["faultcast_modules", "queued", "shop"] == trained.get()["queued"]
    assert found["faultcast_live", "precision", "shop"] == 1
    assert found["faultcast_request_seconds_count", "201", "POST", "upload"] == 2
