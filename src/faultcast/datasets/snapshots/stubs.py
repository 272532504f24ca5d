"""Stubs: source files that hold only a version number, or only comments.

Releases keep changing the first kind, and both are short, so they would head every reading
list. Any line that is not understood here makes a file ordinary code.
"""

import re

from faultcast.history.mining.syntax import Syntax

MAX_STUB_BYTES = 2**14

_BLOCK = re.compile(rb"^[ \t]*/\*.*?(?:\*/|\Z)", re.MULTILINE | re.DOTALL)
_BLOCKS = {
    Syntax.SLASHES: _BLOCK,
    Syntax.PHP: _BLOCK,
    Syntax.PYTHON: re.compile(rb'^r?""".*?(?:"""|\Z)', re.MULTILINE | re.DOTALL),
}
_HEADING = re.compile(rb"(?:package [\w.]+;?|<\?php)(?:\s*//.*)?")
_FRAME = re.compile(
    rb"(?:(?:public|internal|static|final) )*(?:module|namespace|class|object) [\w.:\\]+ ?[{;]?"
    rb"|end|[{})];?|(?:const|var) \(|#(?:ifndef \w+|define \w+|endif\b.*|pragma once)"
    rb"|['\"]use strict['\"];?|declare\(strict_types=1\);"
)
_ASSIGNMENT = re.compile(rb"(#define \w+(?=\s)|[\w\s.:$&*'\[\]]+=)\s*+(?!.*(?:=>|lambda|func))(.+)")
_NUMBERED = re.compile(rb"version|major", re.IGNORECASE)
_NUMBER = re.compile(rb"(?:\w+ = )?[(\[]?['\"]?v?\d")
_ABOUT_THE_RELEASE = re.compile(
    rb"(?i:version|major|minor|patch|tiny|micro|revision|release)|\b(?:__\w+__|PRE|BUILD|STRING)\b"
)


def is_stub(text: bytes, syntax: Syntax) -> bool:
    """Whether there is nothing in a file to review.

    Examples
    --------
    >>> is_stub(b'__version__ = "1.2"', Syntax.PYTHON), is_stub(b"TIMEOUT = 12", Syntax.PYTHON)
    (True, False)
    """
    if len(text) > MAX_STUB_BYTES:
        return False
    if block := _BLOCKS.get(syntax):
        text = block.sub(b"", text)
    # Python's own pattern also takes lines that read like prose for comments.
    comment = re.compile((Syntax.HASH if syntax is Syntax.PYTHON else syntax).value)
    has_code = has_version = False
    for line in map(bytes.strip, text.splitlines()):
        if not line or comment.match(line) or _HEADING.fullmatch(line):
            continue
        has_code = True
        if _FRAME.fullmatch(line):
            continue
        assigned = _ASSIGNMENT.fullmatch(line)
        if not assigned or not _ABOUT_THE_RELEASE.search(assigned[1]):
            return False
        has_version |= bool(_NUMBERED.search(assigned[1]) and _NUMBER.match(assigned[2]))
    return has_version or not has_code
