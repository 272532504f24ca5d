"""Uploads that say which code each module has, as `scan --push` does."""

import polars as pl

from tests.support.servers import metrics_table


def push(shop, day, changed=()):
    table = metrics_table(30, tested=False).with_columns(pl.col("churn") + day)
    hashes = [f"{row:04}{day * (row in changed)}" for row in range(30)]
    shop.upload("core", table.with_columns(checksum=pl.Series(hashes)), content="checksum")
    return shop.modules("core")


def test_results_stay_until_the_code_changes_whatever_the_metrics_do(shop):
    first = push(shop, 1)
    shop.mark(first[:2], "clean")
    shop.mark(first[2:4], "defective", "overflow")
    second = push(shop, 2, changed=(1, 3))
    assert [(m["result"], m["earlier_result"], m["note"]) for m in second[:4]] == [
        ("clean", "clean", None),
        (None, "clean", None),
        ("defective", "defective", "overflow"),
        (None, "defective", None),
    ]
    assert shop.get()["queued"] == 28
    examples = shop.export("metrics")
    assert (examples["defective"].count(), "checksum" in examples.columns) == (4, False)


def test_a_push_during_a_test_does_not_lose_its_result(shop):
    seen = push(shop, 1)[:2]
    push(shop, 2, changed=(1,))
    seen = shop.mark(seen, "defective")
    assert [m["result"] for m in shop.modules("core")[:2]] == ["defective", None]
    assert (shop.get()["queued"], shop.get()["defective"]) == (29, 1)
    shop.mark(seen, None)
    assert (shop.get()["queued"], shop.get()["defective"]) == (30, 0)


def test_every_module_must_say_which_code_it_has(shop):
    table = metrics_table(3).with_columns(checksum=pl.Series(["a", None, "c"]))
    answer = shop.send(
        "POST", "/components/a/revisions?content=checksum", content=table.write_csv()
    )
    assert (answer.status_code, "each needs a name and a value" in answer.text) == (422, True)


def test_a_late_mark_spares_what_another_tester_found_in_the_latest(server, shop):
    other = server.project(token=server.new_token("tester-b", "write", "shop"))
    seen = push(shop, 1)[:1]
    other.mark(push(shop, 2)[:1], "defective", "overflow")
    shop.mark(shop.mark(seen, "defective"), "clean")
    kept = shop.modules("core")[0]
    assert (kept["result"], kept["note"], kept["tester"]) == ("defective", "overflow", "tester-b")


def test_a_result_that_is_taken_back_trains_no_model_through_its_copies(shop):
    seen = shop.mark(push(shop, 1)[:3], "defective")
    push(shop, 2)
    shop.mark(push(shop, 3)[:1], None)
    shop.mark(seen[1:2], None)
    assert shop.export("metrics")["defective"].count() == 1
    push(shop, 4)
    assert shop.export("metrics")["defective"].count() == 1
