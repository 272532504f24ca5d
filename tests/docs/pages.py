"""The pages of the manual, and the examples in them."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
SHELLS = ("", "sh", "bash", "shell", "console")


@dataclass(frozen=True)
class Block:
    """A fenced or indented block, with what a comment just above it says.

    ``<!-- file: NAME -->`` saves it as a file, and ``<!-- not run: REASON -->`` excuses it.
    """

    place: str
    language: str
    text: str
    file: str | None = None
    excuse: str | None = None


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def text_of(page):
    return page.read_text(encoding="utf-8")


def _tokens(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def blocks(page):
    found, marks = [], {}
    for token in _tokens(page):
        if token.type in ("fence", "code_block"):
            place, language = f"{page.name}:{token.map[0] + 1}", token.info.partition(" ")[0]
            found.append(
                Block(place, language, token.content, marks.get("file"), marks.get("not run"))
            )
        if token.type == "html_block":
            marks |= re.findall(r"<!-- (file|not run): (\S.*?) -->", token.content, re.DOTALL)
        else:
            marks = {}
    return found


def code_spans(page):
    """What stands between backticks in running text and in tables."""
    children = (child for token in _tokens(page) for child in token.children or [])
    return [child.content for child in children if child.type == "code_inline"]
