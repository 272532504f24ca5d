"""The manual stays true to the code."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from faultcast.cli.main import build_app
from faultcast.recipes.catalog import RECIPES
from tests.support.command_reference import PAGE, command_reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    titles = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_the_command_reference_is_current():
    assert text_of(PAGE) == command_reference(), "run python -m tests.support.command_reference"


def test_every_recipe_is_described():
    manual = "".join(text_of(page) for page in PAGES if page.name != "results.md")
    assert [name for name in RECIPES if f"`{name}`" not in manual] == []


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\((docs/[^)#]+)", text_of(PAGES[0])))
    assert {page.relative_to(ROOT).as_posix() for page in PAGES[2:]} - linked == set()


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@each_page
def test_example_commands_use_options_that_exist(page):
    commands = typer.main.get_command(build_app()).commands
    blocks = "".join(re.findall(r"```(?:console|sh|bash)\n(.*?)```", text_of(page), re.DOTALL))
    for line in re.findall(
        r"^(?:\$ |(?=faultcast \w+ ))faultcast ([^|>\n]*)", blocks.replace("\\\n", ""), re.MULTILINE
    ):
        name, *words = shlex.split(line, comments=True)
        known = {flag for p in commands[name].params for flag in p.opts + p.secondary_opts}
        assert {word.split("=")[0] for word in words if re.match("--?[a-zA-Z]", word)} <= known, (
            line
        )
