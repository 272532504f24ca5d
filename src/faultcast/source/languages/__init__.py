"""The languages that can be measured. Each module describes one, and loads when first needed."""

import re
from typing import TYPE_CHECKING

from faultcast.core.lazy import resolve

if TYPE_CHECKING:
    from faultcast.source.language import Language

_ENDINGS = {
    "c:C": "c h",
    "cpp:CPP": "cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc tpp",
    "csharp:CSHARP": "cs",
    "go:GO": "go",
    "java:JAVA": "java",
    "javascript:JAVASCRIPT": "js jsx mjs cjs",
    "kotlin:KOTLIN": "kt kts",
    "php:PHP": "php phtml",
    "python:PYTHON": "py pyi pyw",
    "ruby:RUBY": "rb rake gemspec",
    "rust:RUST": "rs",
    "typescript:TYPESCRIPT": "ts mts cts",
    "typescript:TSX": "tsx",
}
LANGUAGES = {ending: place for place, endings in _ENDINGS.items() for ending in endings.split()}

_ONLY_IN_CPP = re.compile(
    rb"\n[ \t]*(?:(?:namespace|class)\b[\w \t:]*(?:\s*[{;]|\r?\n\s*:|: \w)|namespace \w+ \w+\("
    rb"|template\s*<|using \w|(?:public|private|protected):|\w[\w <>*&,(]*\w::\w)"
)


def ending_of(path: str) -> str | None:
    """The path's ending if it is that of a known language. With a blob id, it makes a cache key."""
    _, dot, ending = path.rpartition(".")
    ending = "cpp" if ending == "C" else ending.lower()
    return ending if dot and ending in LANGUAGES else None


def language_of(path: str, content: bytes) -> "Language | None":
    """By the ending, and for a ``.h`` file by whether it holds C++."""
    if (ending := ending_of(path)) is None:
        return None
    if ending == "h" and _ONLY_IN_CPP.search(b"\n" + content):
        ending = "cpp"
    language: Language = resolve(f".{LANGUAGES[ending]}", __name__)
    return language
