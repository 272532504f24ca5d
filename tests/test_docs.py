"""The manual's reference stays true to the code. Its examples are run in ``docs/``."""

import inspect
import re

import pytest

import faultcast
from faultcast.core.settings import KEYS
from faultcast.recipes.catalog import RECIPES
from tests.docs.pages import PAGES, ROOT, code_spans, name_of, text_of
from tests.docs.usage import check_usage, commands, options_in, options_of, options_of_script
from tests.support.command_reference import PAGE, command_reference

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)
MODEL_HEADER = r"faultcast model \d"


def variables(files):
    return {name for file in files for name in re.findall(r"FAULTCAST_[A-Z_]+", text_of(file))}


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", text_of(page), flags=re.MULTILINE | re.DOTALL)
    titles = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_the_command_reference_is_current():
    assert text_of(PAGE) == command_reference(), "run python -m tests.support.command_reference"


def test_the_settings_page_has_a_row_for_each_setting_and_no_other():
    rows = re.findall(r"^\| `([a-z_]+)` \|", text_of(ROOT / "docs/settings.md"), re.MULTILINE)
    assert sorted(rows) == sorted(KEYS)


def test_the_manual_names_the_variables_that_are_read():
    documented = variables(PAGES)
    assert variables(ROOT.glob("src/**/*.py")) - documented == set()
    code = [
        file for part in ("src", "tests", "benchmarks") for file in ROOT.glob(f"{part}/**/*.py")
    ]
    assert documented - variables(code) == set()


def test_the_python_page_has_every_export_with_its_first_parameters():
    spans = code_spans(ROOT / "docs/python.md")
    assert set(faultcast.__all__) - {span.partition("(")[0] for span in spans} == set()
    for name, listed in re.findall(r"^(\w+)\((.*)\)$", "\n".join(spans), re.MULTILINE):
        parameters = list(inspect.signature(getattr(faultcast, name)).parameters)
        assert listed.split(", ") == parameters[: listed.count(",") + 1], name


def test_every_recipe_is_described():
    manual = "".join(text_of(page) for page in PAGES if page.name != "results.md")
    assert [name for name in RECIPES if f"`{name}`" not in manual] == []


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\((docs/[^)#]+)", text_of(PAGES[0])))
    assert set(map(name_of, PAGES[2:])) - linked == set()


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.fixture(scope="module")
def all_options():
    scripts = map(options_of_script, (ROOT / "benchmarks").rglob("*.py"))
    return {"--version"}.union(*map(options_of, commands().values()), *scripts)


# The changelog may name what has been removed.
@pytest.mark.parametrize("page", [p for p in PAGES if p.name != "CHANGELOG.md"], ids=name_of)
def test_running_text_names_commands_and_options_that_exist(page, all_options):
    for span in code_spans(page):
        if span.split(" ")[0] in commands():
            span = f"faultcast {span}"
        if not re.fullmatch(MODEL_HEADER, span):
            check_usage(span, whole=False)
        if span.startswith("--"):
            assert options_in(re.split("[ ,]", span)) <= all_options, span
