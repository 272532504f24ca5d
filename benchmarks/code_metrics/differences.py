"""Constructs that lizard counts otherwise than faultcast does.

A difference is put down to a construct when the function holds it and it pulls the right way.
That shows the likely cause; it does not prove that there is no other.
"""

import re

UNEXPLAINED = "no known construct"

_DIRECTIVE = {"#if": r"(?m)^\s*#\s*(?:el)?if"}
_LOCAL_FUNCTION = r"\n\s+(?:static|async|void) [^=;\n]*\("
_SCRIPT = {
    "default parameter": r"^[^{]*\([^{]*[^=!<>]=[^=>]",
    "?. or ??": r"\?[.?]",
    "optional or conditional type": r"\w\?[:,)(]|\bextends\b.*\?",
    "nested function": r"(?s)\{.*(?:=>|\bfunction\b)",
}
LIZARD_COUNTS_MORE = {
    "C": _DIRECTIVE,
    "C++": {**_DIRECTIVE, "&& in a type": r"[\w>]&&| &&\w"},
    "C#": {
        "?. or a nullable type": r"[\w>\])]\?|\?\.",
        **_DIRECTIVE,
        "local function": _LOCAL_FUNCTION,
    },
    "JavaScript": _SCRIPT,
    "TypeScript": _SCRIPT,
    "Kotlin": {"else of a when": r"\belse ->", "arrow of a lambda": r"->"},
    "PHP": {"nullable type, ?-> or ??": r"\?[\w\\?]|\?->", "match": r"\bmatch ?\("},
    "Python": {"finally": r"\bfinally:", "default case": r"\bcase _:"},
    "Ruby": {"ensure": r"\bensure\b"},
    "Rust": {
        "where or for in a type": r"\bwhere\b|\bfor<|\bimpl\b.* for ",
        "|| of a closure": r"(?:[(,=]|move)\s*\|\|",
        "?Sized": r"\?Sized",
        "inside a macro call": r"\w![ ]?[({\[]",
    },
}
LIZARD_COUNTS_LESS = {
    "C++": {"in an initialiser list": r"\)\s*: \w+[({]"},
    "C#": {"switch expression or when": r"\bswitch\s*\{|\bwhen\b", "?? or ??=": r"\?\?"},
    "JavaScript": {**_SCRIPT, "inside a template": r"\$\{"},
    "TypeScript": {**_SCRIPT, "inside a template": r"\$\{"},
    "Kotlin": {"when": r"\bwhen\b", "inside a template": r"\$\{"},
    "PHP": {"match": r"\bmatch ?\(", "?: or ??": r"\?[:?]", "lambda": r"\b(?:fn|function) ?\("},
    "Python": {"inside an f-string": r"\bf[\"']", "match": r"\bcase .*:"},
    "Ruby": {"unless": r"\bunless\b", "||= or &&=": r"(?:\|\||&&)=", "in": r"(?m)^\s*in "},
    "Rust": {"match arms": r"\bmatch\b", "loop": r"\bloop\b", "let else": r"(?s)\blet\b.*\belse\b"},
}
ONLY_OURS = {
    "C#": {
        "local function": r"^\s+(?:static|async|void) ",
        "property or operator": r"^[^(]*(?:=>|\b(?:get|set|init|add|remove|operator|this)\b)",
    },
    "Kotlin": {"constructor or init": r"\b(?:constructor\(|init \{)"},
}


def _first(patterns, text):
    return next((name for name, rule in patterns.items() if re.search(rule, text)), UNEXPLAINED)


def why_different(language, text, excess):
    return _first(
        (LIZARD_COUNTS_MORE if excess > 0 else LIZARD_COUNTS_LESS).get(language, {}), text
    )


def why_only_ours(language, row, text, file_listed):
    if row["name"] == "<anonymous>" or re.match(r"[^({]*\b(?:=|by)\b|[^({]* = ", text):
        return "lambda outside a function"
    reason = _first(ONLY_OURS.get(language, {}), text)
    return (
        "lizard lists nothing in the file" if reason == UNEXPLAINED and not file_listed else reason
    )


def why_only_lizard(ours, function, lines):
    if ours.language == "Rust" and any(
        re.search(r"\w! ?(\w+ )?[{(]$", line) for line in lines[: function.start_line]
    ):
        return "inside a macro"
    return "parse error" if ours.file["parse_errors"].any() else UNEXPLAINED
