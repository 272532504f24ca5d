"""Blanks out the macros and conditional directives that would derail a parser of C or C++.

Macros are not expanded, since their definitions are in other files. One is recognised by its
capitals and by standing where the language allows no name. Every byte keeps its position.
"""

import re
from itertools import pairwise

_CONDITIONAL = re.compile(
    rb"\n[ \t]*#[ \t]*(if|ifn?def|elif\w*|else|endif)\b((?:\\\r?\n|[^\n/]|/(?![/*]))*+)"
)
_DIRECTIVE = rb"#(?:\\\r?\n|[^\n])*+"
_COMMENT = rb"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)"
_STRING = rb""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n]){1,4}'"""
_NOT_CODE = re.compile(b"|".join([_DIRECTIVE, _COMMENT, _STRING]))
_DEEPEST_CONDITIONAL = 30

_GAP = rb"(?:\s|" + _COMMENT + b"|" + _DIRECTIVE + rb")*+"
_NAME = rb"(?:_*[A-Z][A-Z0-9_]{2,}+|__(?:glibcxx|attribute|try|catch|nonnull|wur)\w*+)\b"
# Up to three levels of parentheses.
_ARGUMENTS = rb"\s*+\((?:[^();]|\((?:[^();]|\([^();]{0,500}+\)){0,500}+\)){0,500}+\)"
# The look-ahead lets the search skip quickly to the few bytes that can start a match.
_MACRO = re.compile(
    rb"(?=[A-Z_#/\"'])(?:%s|(?<!\w)(?P<name>%s)(?:%s)?+(?![,)]))"
    % (_NOT_CODE.pattern, _NAME, _ARGUMENTS)
)

_DECLARATION_FOLLOWS = re.compile(
    _GAP + rb"(?:(?:template|typedef|namespace|using|friend|explicit|operator|public|private"
    rb"|protected|if|for|while|return|case|default|static_assert|decltype)\b"
    rb"|~\w+\(\)|\[\[|extern \""
    rb"|(?:const\s+|volatile\s+)*+(?!and\b|or\b)[A-Za-z_](?:\w|::)*+"
    rb"(?:\s*<[^;{}]{0,300}>(?:::\w+)?[\s*&]+|[\s*&]++)(?:[A-Za-z_]|\(\*))"
    rb"|%s%s(?:%s)?+%s[A-Za-z_]" % (_GAP, _NAME, _ARGUMENTS, _GAP)
)
_BODY_FOLLOWS = re.compile(
    _GAP
    + rb"(?:\{|:\s*\w+\s*[({<]|= (?:0|default|delete);|(?:noexcept|override|"
    + _NAME
    + rb")\b)"
)
_CLASS_NAME_FOLLOWS = re.compile(rb"\s+\w+\s*(?:final\s*)?(?:[{<]|:(?!:))")
_FUNCTION_NAME_FOLLOWS = re.compile(rb"\s+[\w:]+\s*\(")
_BLOCK_ENDS = re.compile(_GAP + rb"(?:\}|\Z)")
_SPECIFIER_ENDS = (b")", b"const", b"noexcept", b"override")
_TYPE_ENDS = (b"void", b"int", b"char", b"bool", b"long", b"double", b"float", b"_t", b"*")
_UNFINISHED = (b",", b"=", b"|", b"&", b"+", b"-", b"?", b":", b"<")
_SPECIFIER = re.compile(rb"CONSTEXPR|INLINE|EXPLICIT|NODISCARD|DEPRECATED")
_NAME_FOLLOWS = re.compile(_GAP + rb"[A-Za-z_~]")
_NAMESPACE = re.compile(rb"\bnamespace \w+\Z")
# The one annotation that is often in small letters: printflike(1, 2) or __printf(1, 2).
_FORMAT_ATTRIBUTE = re.compile(rb"printf(?:_?like)?\(\d, ?\d\)")
_HANDLER = re.compile(rb"(?i)_(try|catch)\Z")
_LOOK_BACK = 120
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def without_preprocessing(source: bytes) -> bytes:
    original = without_conditionals(source)
    text = bytearray(original)
    for attribute in _FORMAT_ATTRIBUTE.finditer(original):
        start = attribute.start()
        _blank(text, start - (2 if original.endswith(b"__", 0, start) else 0), attribute.end())
    for macro in _MACRO.finditer(original):
        if not macro["name"]:
            continue
        if (handler := _HANDLER.search(macro["name"])) and _BODY_FOLLOWS.match(
            original, macro.end()
        ):
            text[macro.start() : macro.end("name")] = handler[1].lower().ljust(len(macro["name"]))
        elif original.endswith(b" if ", 0, macro.start()) and b"CONSTEXPR" in macro["name"]:
            _blank(text, *macro.span("name"))
        elif _is_annotation(macro, text[max(macro.start() - _LOOK_BACK, 0) : macro.start()]):
            _blank(text, *macro.span())
    return bytes(text)


def _is_annotation(macro: re.Match[bytes], preceding: bytearray) -> bool:
    text, end, before = macro.string, macro.end(), preceding.rstrip()
    if before.endswith((b"class", b"struct", b"union", b"enum")):
        return bool(_CLASS_NAME_FOLLOWS.match(text, end))
    if before.endswith(_SPECIFIER_ENDS) and len(before) < len(preceding):
        if _BODY_FOLLOWS.match(text, end):
            return True
        # After a parenthesis this may as well be a cast, or the statement of an `if`.
        if text.startswith(b";", end):
            return macro["name"].startswith(b"_") or not before.endswith(b")")
    if before.endswith(_TYPE_ENDS) and _FUNCTION_NAME_FOLLOWS.match(text, end):
        return True
    if _SPECIFIER.search(macro["name"]) and _NAME_FOLLOWS.match(text, end):
        return True
    starts_line = preceding.rstrip(b" \t").endswith(b"\n")
    if starts_line and not before.endswith(_UNFINISHED) and _BLOCK_ENDS.match(text, end):
        return True
    if b"namespace " in before and _NAMESPACE.search(before):
        return True
    return bool(_DECLARATION_FOLLOWS.match(text, end))


def without_conditionals(source: bytes) -> bytes:
    """Keep every branch of an ``#if`` where each is whole by itself, and otherwise the first."""
    text = bytearray(b"\n" + source)
    open_groups: list[list[re.Match[bytes]]] = []
    for directive in _CONDITIONAL.finditer(bytes(text)):
        _blank(text, *directive.span())
        if directive[1].startswith(b"if"):
            open_groups.append([])
        if not open_groups:
            continue
        open_groups[-1].append(directive)
        if directive[1] == b"endif":
            group = open_groups.pop()
            if len(open_groups) < _DEEPEST_CONDITIONAL:
                _choose_branches(text, group)
    return bytes(text[1:])


def _choose_branches(text: bytearray, group: list[re.Match[bytes]]) -> None:
    branches = [(start.end(), end.start()) for start, end in pairwise(group)]
    if group[0][1] == b"if" and group[0][2].strip() == b"0":
        _blank(text, *branches.pop(0))
    if len(branches) > 1 and not all(_is_whole(text[start:end]) for start, end in branches):
        _blank(text, branches[1][0], branches[-1][1])


def _is_whole(branch: bytearray) -> bool:
    code = _NOT_CODE.sub(b"", branch).strip()
    balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return balanced and (not code or code.endswith((b";", b"}"))) and not code.startswith(b"else")


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_BLANKS)
