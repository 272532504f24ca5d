from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from faultcast.server.loop.live import Outcomes, Tally
from tests.support.servers import marks, metrics_table


def test_the_queue_holds_the_flagged_by_priority_with_a_sample_among_them(trained):
    trained.upload("new", metrics_table(3000, seed=2, tested=False))
    queue, modules = trained.everything("/queue", limit=200), trained.modules("new")
    flagged = [module for module in queue if module["state"] == "flagged"]
    assert len(flagged) == sum(module["flagged"] for module in modules)
    priorities = [module["risk"] / module["lines"] for module in flagged]
    assert priorities == sorted(priorities, reverse=True)
    assert all(module["reasons"] and module["model"] == 1 for module in flagged)
    places = [place for place, module in enumerate(queue) if module["state"] == "cleared"]
    assert len(places) / (len(modules) - len(flagged)) == pytest.approx(0.05, abs=0.015)
    assert sum(places) / len(places) / len(queue) == pytest.approx(0.5, abs=0.1)
    assert len({module["id"] for module in queue}) == len(queue) == trained.get()["queued"]


def test_the_queue_can_be_ordered_by_risk_and_narrowed(trained):
    trained.upload("other", metrics_table(100, seed=3, tested=False))
    queue = trained.everything("/queue", order="risk", component="other", limit=7)
    risks = [module["risk"] for module in queue if module["flagged"]]
    assert risks == sorted(risks, reverse=True)
    assert {module["component"] for module in queue} == {"other"}
    assert trained.send("GET", "/queue?after=nan_1").status_code == 422
    assert [module["name"] for module in trained.modules("other", search="M99")] == ["src/p3/m99.c"]
    assert trained.modules("other", search="%") == []


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_page_of_the_queue_is_read_from_an_index_without_sorting(server, trained):
    engine, seen = server.service.database.engine, []
    after = trained.get("/queue", limit=5)["next"]
    sa.event.listen(engine, "before_cursor_execute", lambda *call: seen.append(call[2:4]))
    trained.get("/queue", after=after)
    statement, values = seen[-1]
    with engine.connect() as connection:
        plan = str(connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values).all())
    assert "ix_queue_by_priority (project_id=? AND place_by_priority>?)" in plan
    assert "TEMP B-TREE" not in plan


def test_marking_and_taking_back_keep_the_counts_and_the_history(trained):
    before, first = trained.get(), trained.get("/queue", limit=3)["modules"]
    tested = trained.mark(first, "defective", "leak")
    assert [(m["state"], m["note"], m["tester"]) for m in tested] == [
        ("defective", "leak", "admin")
    ] * 3
    after = trained.get()
    assert (after["queued"], after["defective"]) == (before["queued"] - 3, before["defective"] + 3)
    assert trained.mark(first, "defective", "leak") == tested
    trained.mark(trained.mark(tested, "clean"), None)
    assert trained.get() == before
    assert trained.get("/queue")["modules"][0]["id"] == first[0]["id"]
    assert (
        trained.export("marks")["result"].to_list()
        == ["defective"] * 3 + ["clean"] * 3 + [None] * 3
    )


def test_a_second_tester_is_told_of_the_first_and_nothing_is_recorded(server, trained):
    one, two = trained.get("/queue", limit=2)["modules"]
    server.project(token=server.new_token("tester-a", "write")).mark([two], "defective", "race")
    refused = trained.send("POST", "/marks", json=marks([one, two], "clean"))
    assert refused.status_code == 409
    assert f"tester-a has marked {two['name']} defective (race)" in refused.json()["detail"]
    assert trained.export("marks").height == 1


def test_of_testers_on_two_servers_at_one_moment_exactly_one_wins(server, start, trained):
    testers = [trained, start(server.token).project()] * 3

    def mark(number):
        sent = marks([module], "defective", f"note {number}")
        return testers[number].send("POST", "/marks", json=sent).status_code

    for module in trained.get("/queue", limit=4)["modules"]:  # noqa: B007
        with ThreadPoolExecutor(6) as pool:
            assert sorted(pool.map(mark, range(6))) == [200] + [409] * 5
    assert trained.get("/components")[0]["defective"] == 4


def test_recall_counts_the_defects_that_the_sample_implies():
    # 30 of 100 flagged are defective; 2 of a sample of 50 suggest 38 more in 950 untested.
    outcomes = Outcomes(100, 1000, Tally(100, 30), Tally(50, 2), Tally(50, 2))
    assert outcomes.measures()["recall"] == pytest.approx(30 / (30 + 2 + 38))
    assert Outcomes(100, 1000, Tally(100, 30), Tally(), Tally()).measures()["recall"] is None


def test_live_measures_from_the_queue_alone_come_near_the_truth(trained):
    table = metrics_table(8000, seed=4)
    truth = dict(zip(table["module"], table["defective"], strict=True))
    trained.upload("big", table, results=False)
    queue = trained.everything("/queue", component="big", limit=1000)
    for result in ("defective", "clean"):
        trained.mark([m for m in queue if truth[m["name"]] == (result == "defective")], result)
    hits = [truth[module["name"]] for module in queue if module["flagged"]]
    live = trained.get("/models")[0]["live"]
    assert live["precision"] == pytest.approx(sum(hits) / len(hits))
    recall = sum(hits) / sum(truth.values())
    assert live["recall"] == pytest.approx(recall, abs=0.08)
    assert sum(hits) / (sum(hits) + live["cleared_defective"]) > recall + 0.15
