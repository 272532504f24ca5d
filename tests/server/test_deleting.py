import polars as pl

from faultcast.server.loop import training
from tests.support.servers import marks, metrics_table


def test_deleting_a_wrong_upload_brings_the_queue_back(trained):
    trained.mark(trained.get("/queue")["modules"][:3], "defective")
    before = trained.get(), trained.everything("/queue")
    trained.upload("new", metrics_table(50, seed=9, tested=False))
    wrong = trained.modules("new")
    trained.mark(wrong[:1], "clean")
    assert trained.send("DELETE", "/components/new/revisions/2").status_code == 204
    assert (trained.get(), trained.everything("/queue")) == before
    assert trained.send("DELETE", "/components/new/revisions/2").status_code == 404

    # A page that is still open must not mark whatever is uploaded next.
    assert trained.upload("new", metrics_table(50, seed=3, tested=False))["revision"] == 3
    assert trained.send("POST", "/marks", json=marks(wrong[1:2], "clean")).status_code == 404


def test_no_revision_number_is_given_twice(shop):
    table = metrics_table(20, tested=False)
    shop.upload("core", table)
    for number, path in enumerate(["/components/core/revisions/2", "/components/core", ""], 2):
        assert shop.upload("core", table, tag=str(number))["revision"] == number
        shop.send("DELETE", path).raise_for_status()
    shop.create()
    assert [shop.upload(name, table)["revision"] for name in ("core", "other")] == [5, 1]
    for number in range(1, 5):
        assert shop.send("DELETE", f"/components/core/revisions/{number}").status_code == 404


def test_results_copied_from_a_wrong_table_go_with_it_but_marks_stay(trained):
    table = metrics_table(40, seed=6, tested=False)
    trained.upload("core", table.with_columns(defective=False))
    trained.mark(trained.modules("core")[:1], "clean", "checked")
    trained.upload("core", table)
    assert trained.upload("core", table, tag="again")["clean"] == 40
    trained.send("DELETE", "/components/core/revisions/1").raise_for_status()
    trained.run_jobs()
    first, *others = trained.modules("core")
    assert first["result"] == "clean"
    assert {(m["result"], m["earlier_result"], m["model"]) for m in others} == {(None, None, 1)}
    assert [(r["clean"], r["queued"]) for r in trained.get("/components/core/revisions")] == [
        (1, 0),
        (1, sum(module["queued"] for module in others)),
    ]


def test_a_revision_that_returns_gets_the_current_model(trained):
    trained.upload("new", metrics_table(50, seed=9, tested=False))
    assert trained.train()["current"]
    trained.send("DELETE", "/components/new/revisions/2").raise_for_status()
    trained.run_jobs()
    assert {module["model"] for module in trained.modules("new")} == {2}


def test_a_deleted_component_trains_no_later_model(trained):
    rows = trained.get("/models")[0]["rows"]
    trained.upload("wrong", metrics_table(100, seed=4))
    job = trained.call("POST", "/jobs", json={"recipe": "logistic"})
    assert "Cancel it" in trained.send("DELETE", "/components/wrong").text
    trained.call("DELETE", f"/jobs/{job['id']}")
    trained.send("DELETE", "/components/wrong").raise_for_status()
    assert trained.train()["rows"] == rows


def test_only_an_admin_deletes_the_work_of_others(server, shop):
    ci = server.project(token=server.new_token("ci", "write", "shop"))
    shop.upload("theirs", metrics_table(20))
    for component in ("own", "tested"):
        ci.upload(component, metrics_table(20, tested=False))
    shop.mark(shop.modules("tested")[:1], "clean")
    paths = ("/components/theirs", "/components/tested/revisions/1", "", "/components/own")
    assert [ci.send("DELETE", path).status_code for path in paths] == [403, 403, 403, 204]
    assert shop.send("DELETE", "/components/tested").status_code == 204


def test_a_deleted_project_leaves_nothing_and_spares_the_others(server, trained, settings):
    other = server.project("other").create()
    other.upload("core", metrics_table(seed=5))
    other.train()
    tester = server.client(server.new_token("tester-a", "write", "shop"))
    trained.mark(trained.modules("new")[:1], "clean")
    trained.call("POST", "/jobs", json={})
    assert trained.send("DELETE", "").status_code == 204
    assert len(list((settings.data / "models").glob("*.model"))) == 1
    assert other.send("GET", "/models/1/file").is_success
    assert other.get()["modules"] == 300
    again = server.project().create()
    assert (again.get()["components"], again.get("/jobs"), again.get("/models")) == (0, [], [])
    assert tester.get("/me").status_code == 401


def test_only_an_admin_deletes_the_last_copy_of_a_testers_result(server, shop):
    ci = server.project(token=server.new_token("ci", "write", "shop"))
    table = metrics_table(20, tested=False)
    ci.upload("core", table)
    shop.mark(shop.modules("core")[:1], "clean")
    for tag in ("second", "third"):
        ci.upload("core", table, tag=tag)
    shop.send("DELETE", "/components/core/revisions/1").raise_for_status()
    paths = ("/components/core", "/components/core/revisions/3", "/components/core/revisions/2")
    assert [ci.send("DELETE", path).status_code for path in paths] == [403, 204, 403]


def test_a_component_that_is_deleted_during_a_training_does_not_judge_it(trained, monkeypatch):
    trained.upload("wrong", metrics_table(100, seed=4))
    fit = training.fit_model

    def fit_and_delete(*arguments):
        trained.send("DELETE", "/components/wrong").raise_for_status()
        return fit(*arguments)

    monkeypatch.setattr(training, "fit_model", fit_and_delete)
    assert trained.train(components=["old"])["held_back"] == trained.get("/models")[0]["held_back"]


def test_no_module_was_defective_by_a_table_that_is_deleted(shop):
    table = metrics_table(3, tested=False)
    shop.upload("core", table)
    shop.mark(shop.modules("core")[:1], "defective")
    shop.upload("core", table.with_columns(defective=pl.Series([None, True, False])))
    for tag in ("third", "fourth"):
        shop.upload("core", table, tag=tag)
    for number, expected in [(2, ["defective", None, None]), (1, [None] * 3)]:
        shop.send("DELETE", f"/components/core/revisions/{number}").raise_for_status()
        assert [module["earlier_result"] for module in shop.modules("core")] == expected
