"""Keeping text from being run as a spreadsheet formula."""

import re

# Written so that polars' regular expressions read it too.
FORMULA_START = r"^\s*[=+\-@]"

_FORMULA = re.compile(FORMULA_START)


def inert_text(text: str) -> str:
    """The text, behind an apostrophe where a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text
