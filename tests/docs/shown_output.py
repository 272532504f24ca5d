"""Output that a page shows, against what was printed. The data differ, so figures do too."""

import json
import re
from itertools import pairwise

_KEY = r'"(\w+)"\s*:'
_LATEX_COMMAND = r"^\\(?:begin\{\w+\}|[a-z]+)"
_RULE = r"[-|:─╞═╪╡ ]{4,}"
_CSV_HEADER = r"\w+(,\w+)+"
_MESSAGES = ("note: ", "error: ")


def is_refusal(shown):
    return bool(re.search(r'^(error: |\{"detail":)', shown, re.MULTILINE))


def check_shown(shown, out, err=""):
    """The title's first word, the tables' headings, a CSV header, JSON keys and LaTeX commands."""
    expected, printed = _lines(shown), _lines(out)
    missing = _landmarks(expected) - _landmarks(printed)
    assert not missing, f"The output lacks {sorted(missing)}:\n{out}{err}"
    if expected and not shown.lstrip().startswith("..."):
        assert printed, f"Nothing was printed.\n{err}"
        if len(printed) > 1 and not _is_json(out):
            assert _opening(expected[0]) == _opening(printed[0]), f"The output starts:\n{out}"


def _lines(text):
    """Without notes and errors, whose wrapped lines are indented, and without cuts."""
    text = re.sub(rf"^({'|'.join(_MESSAGES)}).*(\n +\S.*)*", "", text, flags=re.MULTILINE)
    return [line.strip() for line in text.splitlines() if line.strip() not in ("", "...")]


def _landmarks(lines):
    text = "\n".join(lines)
    found = {f'"{key}"' for key in re.findall(_KEY, text)}
    found |= set(re.findall(_LATEX_COMMAND, text, re.MULTILINE))
    for heading, rule in pairwise(lines):
        if re.fullmatch(_RULE, rule):
            # Only its last word is sure to stand on this line, where a heading wraps.
            found |= {_masked(cell.split()[-1]) for cell in _cells(heading)}
    if lines and re.fullmatch(_CSV_HEADER, header := lines[0].removesuffix(",...")):
        found |= set(header.split(","))
    return found


def _cells(heading):
    return [cell for cell in re.split(r"\s{2,}|[|│┆]", heading) if cell.strip()]


def _masked(text):
    return re.sub(r"\d[\d.,]*", "0", text)


def _opening(line):
    """A line's first word, unless that is a name, a path or a figure."""
    word = line.split()[0].rstrip(":")
    return word if word.isalpha() else None


def _is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
