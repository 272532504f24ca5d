"""The whole loop in a browser, against a real server and its real background jobs."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium
from tests.support.servers import PATIENCE, ProjectCalls, ServerProcess, metrics_table

MARKUP = "<img src=x onerror=alert(1)>"
SCREENSHOTS = os.environ.get("FAULTCAST_SCREENSHOTS")


@pytest.fixture
def page():
    with chromium() as browser:
        page, faults = browser.new_page(viewport={"width": 1280, "height": 860}), []
        expect.set_options(timeout=30_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
        assert not faults


def look(page, name):
    assert not page.locator("img").count(), "a user's text became markup"
    if SCREENSHOTS:
        page.screenshot(path=Path(SCREENSHOTS, f"{name}.png"))


def go(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def upload(page, name, content):
    go(page, "Components")
    file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
    page.get_by_label("Table").set_input_files(file)
    press(page, "Upload")


def test_a_team_goes_round_the_loop(page, tmp_path):
    with ServerProcess(tmp_path) as server:
        shop = ProjectCalls(server.api)
        page.goto(server.url)
        look(page, "sign-in")
        page.get_by_label("Token").fill(server.token)
        press(page, "Sign in")
        page.get_by_label("Name").fill("shop")
        press(page, "Create")
        page.wait_for_url("**/components")

        upload(page, "broken.csv", "module,loc\n")
        expect(page.get_by_role("alert")).to_contain_text("broken: ")
        upload(page, "open.csv", "module;loc;bug\na.c;1.234;1\nb.c;56;0\n")
        expect(page.get_by_role("alert")).to_contain_text("Pass “Decimal mark” .")
        expect(page.get_by_label("Decimal mark")).to_be_visible()
        upload(page, "billing.csv", metrics_table(600, seed=1).write_csv())
        expect(page.locator("h1")).to_have_text("billing, revision 1")
        untested = metrics_table(300, seed=2, tested=False, prefix=MARKUP)
        upload(page, "checkout.csv", untested.write_csv())
        expect(page.locator("#queued")).to_have_text("300")

        go(page, "Train")
        page.get_by_label("Recipe", exact=False).first.select_option("logistic")
        press(page, "Train")
        expect(page.locator("#jobs")).to_be_visible()
        page.get_by_label("billing").uncheck()
        press(page, "Train")
        expect(page.locator("#jobs .state")).to_have_text("done", timeout=PATIENCE * 1000)
        expect(page.get_by_role("alert")).to_have_text("Choose at least one component.")
        expect(page.locator("#jobs")).to_contain_text("Model 1, now current")
        look(page, "train")

        go(page, "Queue")
        queue = shop.get("/queue")["modules"]
        rows, states = page.locator("#marking tbody tr"), page.locator("#marking .state")
        expect(page.locator(".here")).to_contain_text(queue[0]["name"])
        for key in "cdun":
            page.keyboard.press(key)
        page.keyboard.type(f"double charge {MARKUP}\n")
        for key in "xjx":
            page.keyboard.press(key)
        press(page, "Mark clean")
        expect(states.nth(3)).to_have_text("clean")
        results = {
            m["id"]: (m["result"], m["note"]) for m in shop.modules("checkout") if m["result"]
        }
        defective, clean = ("defective", f"double charge {MARKUP}"), ("clean", None)
        assert [results.pop(m["id"]) for m in queue[:4]] == [clean, defective, clean, clean]
        assert not results
        expect(page.locator("#queued")).to_have_text(str(shop.get()["queued"]))

        shop.mark([queue[4]], "defective", "seen first")
        rows.nth(4).get_by_role("button", name="Clean").click()
        expect(page.get_by_role("alert")).to_contain_text("defective (seen first)")
        look(page, "queue")

        shop.upload("search", metrics_table(200, seed=3, tested=False, scale=5))
        go(page, "Components")
        expect(page.locator(".warnings")).to_contain_text("search: Drift in 1 of 3 metrics")
        look(page, "components")
        go(page, "checkout")
        page.get_by_label("State").select_option("defective")
        expect(rows).to_have_count(2)
        slipped = rows.filter(has=page.get_by_title("seen first"))
        slipped.get_by_placeholder("Note").fill("a slip")
        slipped.get_by_role("button", name="Clean").click()
        page.keyboard.press("u")
        expect(
            page.locator('#marking [data-version="3"]').get_by_title("seen first")
        ).to_have_value("seen first")
        assert "seen first" in [m["note"] for m in shop.modules("checkout", state="defective")]
        look(page, "component")

        shop.train("size")
        go(page, "Models")
        expect(page.locator("tbody")).to_contain_text("Worse than model 1")
        expect(page.locator(".stats")).to_contain_text("live precision")
        look(page, "models")
        press(page, "Make current")
        expect(page.locator("tbody tr").first.locator(".state")).to_have_text("current")

        go(page, "Export")
        look(page, "export")
        with page.expect_download() as download:
            page.locator("tr", has_text="every revision").get_by_text("csv").click()
        assert len(download.value.path().read_text(encoding="utf-8").splitlines()) == 1101

        go(page, "Components")
        go(page, "search")
        page.once("dialog", lambda dialog: dialog.accept())
        press(page, "Delete component")
        page.wait_for_url("**/components")
        assert [each["component"] for each in shop.get("/components")] == ["billing", "checkout"]

        go(page, "Tokens")
        page.get_by_label("Person or job").fill(MARKUP)
        press(page, "Create")
        expect(page.locator("#tokens tbody tr")).to_have_count(2)
        reader = page.locator("#made code").inner_text()
        look(page, "tokens")
        press(page, "Sign out")
        page.get_by_label("Token", exact=True).fill(reader)
        press(page, "Sign in")
        expect(page.locator("h1")).to_have_text("Projects")
        look(page, "projects")
        go(page, "shop")
        expect(rows).to_have_count(50)
        assert page.get_by_role("button").all_inner_texts() == ["Sign out"]
