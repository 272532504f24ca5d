import gzip
import io
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from tests.support.servers import metrics_table

UPLOAD = "/components/core/revisions"


def test_labels_are_results_and_blanks_stay_untested(shop):
    revision = shop.upload("core", b"file,loc,bug\na.c,10,yes\nb.c,20,no\nc.c,30,\nd.c,90,\n")
    assert [revision[key] for key in ("modules", "defective", "clean", "queued")] == [4, 1, 1, 2]
    states = [module["state"] for module in shop.modules("core")]
    assert states == ["defective", "clean", "untested", "untested"]
    assert [module["name"] for module in shop.everything("/queue")] == ["d.c", "c.c"]


def test_a_label_can_be_ignored_and_is_still_no_metric(shop):
    assert shop.upload("core", metrics_table(50), results=False)["queued"] == 50
    assert shop.export("metrics")["defective"].null_count() == 50


def test_every_format_gives_the_same_predictions(trained):
    table = metrics_table(60, seed=3, tested=False)
    table.write_parquet(parquet := io.BytesIO())
    table.write_excel(workbook := io.BytesIO())
    european = table.rename(str.upper).write_csv(separator=";", decimal_comma=True)
    files = [parquet.getvalue(), workbook.getvalue(), gzip.compress(european.encode("utf-16"))]
    trained.call("POST", UPLOAD, files={"file": ("x.csv", table.write_csv())})
    expected = [(module["name"], module["risk"]) for module in trained.modules("core")]
    for file in files:
        trained.upload("core", file)
        assert [(m["name"], m["risk"]) for m in trained.modules("core")] == expected


def test_gaps_and_extremes_get_a_place_in_the_queue(trained):
    rows = b"module,loc,complexity,churn\na.c,,,900\nb.c,0,1e300,900\nc.c,-5,inf,900\n"
    assert trained.upload("core", rows)["queued"] == 3
    assert trained.upload("other", rows.replace(b"churn", b"cbo"))["queued"] == 3
    assert len(trained.get("/queue", component="core")["modules"]) == 3
    assert trained.api.get("http://testserver/projects/shop/components/core").is_success


def test_a_retry_is_stored_once_even_when_tries_overlap(shop):
    content = metrics_table(50).write_csv()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: shop.send("POST", UPLOAD, content=content), range(4)))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 201]
    assert len(shop.get(UPLOAD)) == 1


def test_a_tag_tells_a_late_retry_from_a_return_to_older_code(shop):
    first, second = metrics_table(20), metrics_table(21)
    tries = [(first, "a"), (second, "b"), (first, "a"), (first, "c")]
    assert [shop.upload("core", table, tag=tag)["revision"] for table, tag in tries] == [1, 2, 1, 3]


def test_a_corrected_module_comes_back_and_an_unchanged_clean_one_does_not(shop):
    shop.upload("core", b"file,loc\nfixed.c,10\nsame.c,20\nedited.c,30\n")
    fixed, *others = shop.modules("core")
    shop.mark([fixed], "defective", "off by one")
    shop.mark(others, "clean")
    shop.upload("core", b"file,loc\nsame.c,20\nfixed.c,10\nedited.c,31\nadded.c,5\n")
    queue = [(m["name"], m["revision"], m["earlier_result"]) for m in shop.everything("/queue")]
    assert queue == [("edited.c", 2, "clean"), ("fixed.c", 2, "defective"), ("added.c", 2, None)]
    assert shop.modules("core")[0]["state"] == "clean"
    assert shop.modules("core", revision=1)[0]["note"] == "off by one"


def test_a_result_is_not_carried_to_a_module_that_only_looks_the_same(shop):
    shop.upload("core", b"loc,wmc\n10,1\n10,1\n20,2\n")
    shop.mark(shop.modules("core")[:1], "clean")
    assert shop.upload("core", b"loc,wmc\n10,1\n25,2\n")["clean"] == 0


def test_bad_uploads_name_their_cause_and_change_nothing(start):
    shop = start(max_bytes=20_000, max_rows=100, max_columns=10).project().create()
    shop.upload("core", metrics_table(20))
    before = shop.export("modules")
    wide = pl.DataFrame({f"m{n}": [1, 2] for n in range(11)})
    pl.DataFrame({"file": ["x" * 10**6], "loc": [1]}).write_parquet(swelling := io.BytesIO())
    for content, status, cause in [
        (b"x" * 20_001, 413, "limit of 20,000 bytes"),
        (iter([b"x" * 15_000] * 2), 413, "limit of 20,000 bytes"),
        (gzip.compress(b"0" * 10**6), 422, "limit of 20,000 bytes"),
        (swelling.getvalue(), 422, "limit of 20,000 bytes"),
        (metrics_table(101).write_csv(), 422, "101 rows"),
        (wide.write_csv(), 422, "11 columns"),
        (b"", 422, "core"),
        (b"\x00\x01\x02\xff" * 9, 422, "not UTF-8 text"),
        (metrics_table(40).write_csv() + "z.c,many,1,1,true\n", 422, "'many'"),
    ]:
        answer = shop.send("POST", UPLOAD, content=content)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text
    assert shop.export("modules").equals(before)


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_path_is_never_opened(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    metrics_table(20).write_csv(secret := tmp_path / "secret.csv")
    assert shop.send("POST", UPLOAD, content=str(secret)).status_code == 422
    assert shop.send("POST", "/components/secret.csv/revisions").status_code == 422
    joined = shop.send("POST", UPLOAD, content="module,wmc\na,1\n", params={"join": str(secret)})
    assert "join" in joined.json()["detail"]
    assert shop.get("/components") == []


def test_drift_is_named_and_ordinary_variation_is_not(trained):
    for seed, rows in enumerate([5, 30, 300, 3000]):
        assert trained.upload("core", metrics_table(rows, seed, tested=False))["warnings"] == []
    (warning,) = trained.upload("core", metrics_table(200, tested=False, scale=4))["warnings"]
    assert warning == "Drift in 1 of 3 metrics from the training data: loc (higher)."
    trained.upload("tested", metrics_table(200, scale=4))
    assert trained.get()["warned"] == 1
    assert trained.train(components=["old"])["current"]
    assert trained.get()["warned"] == 1


def test_a_table_that_the_model_cannot_score_is_kept_with_a_warning(trained):
    revision = trained.upload("core", metrics_table(30, tested=False).drop("churn"))
    assert "lacks columns that the model needs: churn" in revision["warnings"][0]
    assert {module["state"] for module in trained.modules("core")} == {"untested"}
    assert trained.everything("/queue")[-1]["component"] == "core"
