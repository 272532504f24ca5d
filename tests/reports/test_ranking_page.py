import pytest

import faultcast
from faultcast.core.report import Report, Table
from faultcast.models.fitting import fit_model
from faultcast.reports.formats import render
from tests.support.browser import chromium
from tests.support.planted_bugs import FRAGILE, project_with_bugs
from tests.support.tables import metrics_dataset


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    story, _ = project_with_bugs(tmp_path_factory.mktemp("page") / "project")
    return story.build()


@pytest.fixture(scope="module")
def scanned(project):
    return faultcast.scan(project, details=True, cache=False)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report; afterwards, checks that the page asked for nothing and raised nothing."""
    requests, errors, pages = [], [], []

    def open_page(report, **options):
        path = tmp_path / "report.html"
        path.write_text(render(report, "html"), encoding="utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        page.wait_for_selector("#trail button")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert (len(requests), errors) == (len(pages), [])


def made_up(paths, **more):
    rows = [
        {"path": path, "lines": 10 + n % 90, "risk": n % 97 / 100, "reasons": [path], **more}
        for n, path in enumerate(paths)
    ]
    return Report("scan", "Title", {}, [Table("files", rows, [])])


def names(page):
    return page.locator("#ranking td.name").all_text_contents()


def test_the_riskiest_file_shows_its_reasons_functions_and_fixes(show, scanned):
    page, riskiest = show(scanned), scanned["files"][0]
    details = page.inner_text("#details")
    assert riskiest["path"] in FRAGILE
    assert riskiest["reasons"][0] in details
    assert riskiest["functions"][0]["name"] in details
    assert page.locator("#details .fix").count() == len(riskiest["fixes"]) > 0
    assert page.locator("#curve polyline").count() == max(len(scanned["curves"]), 2)
    assert scanned["revision"][:12] in page.inner_text("footer")


def test_the_table_sorts_and_searches(show, scanned):
    page = show(scanned)
    assert names(page) == [row["path"] for row in scanned["files"]]
    page.get_by_role("button", name="File", exact=True).click()
    assert names(page) == sorted(row["path"] for row in scanned["files"])
    page.fill("#search", "ENGINE")
    assert names(page) == sorted(FRAGILE)


def test_the_slider_gives_the_reading_list_of_scan_budget(show, scanned, project):
    page = show(scanned)
    page.locator("#budget").fill("45")
    page.check("#only-budget")
    listed = faultcast.scan(project, budget="45%", cache=False)["files"]
    assert set(names(page)) == {row["path"] for row in listed if row["in_budget"]} != set()


def test_the_curve_shows_the_back_test_beside_the_simple_rankings(show):
    curves = {"faultcast": [0.61] * 101, "size": [0.17] * 101}
    report = made_up(["a.py", "b.py"])
    report.fields["curves"] = curves
    page = show(report)
    assert page.locator("#curve polyline").count() == 2
    assert page.locator("#yield td").all_text_contents() == ["faultcast", "61%", "size", "17%"]


def test_the_map_zooms_by_keyboard_and_by_mouse(show):
    page = show(made_up([f"core/io/{n}.c" for n in range(9)] + ["main.c"]))
    page.focus("#map")
    for key in ("ArrowRight", "Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#trail button").all_text_contents() == ["all", "core/io"]
    assert page.inner_text("#details h2") == "8.c"
    page.keyboard.press("Escape")
    assert page.locator("#trail button").count() == 1
    page.click("#map", position={"x": 20, "y": 8})
    assert page.locator("#trail button").count() == 2


def test_names_and_messages_stay_text(show):
    name = "<img src=x onerror=alert(1)><\\script><!--`@a`.py"
    closing = "</script><script>document.title='run'</script>"
    fixes = [{"sha": "a" * 40, "date": "2020-01-01", "subject": closing}]
    page = show(made_up([name], fixes=fixes, functions=[{"name": closing, "line": 1, "risk": 0.1}]))
    assert names(page) == [name]
    assert page.inner_text("#details").count(closing) == 2
    assert (page.title(), page.locator("img").count()) == ("Title", 0)


def test_a_dark_phone_needs_no_sideways_scrolling(show):
    report = made_up(["a_very_long_folder_name/" * 6 + "file.py", "b.py"])
    page = show(report, viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"


def test_fifty_thousand_files_make_a_small_document(show):
    page = show(made_up([f"p{n % 40}/m{n % 700}/f{n}.c" for n in range(50_000)]))
    assert page.locator("body *").count() < 1000
    page.fill("#search", "f49999")
    assert names(page) == ["p39/m299/f49999.c"]


def test_predict_has_the_same_page_and_calls_its_curve_a_forecast(show):
    report = faultcast.predict(fit_model(metrics_dataset(), "logistic"), metrics_dataset(30, 1))
    page = show(report)
    assert names(page)[0] == max(report["rows"], key=lambda row: row["risk"])["id"]
    assert "not a test" in page.inner_text("#curve-caption")
