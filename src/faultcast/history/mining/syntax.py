"""Which files are source code, and how a comment starts in each."""

from enum import Enum


class Syntax(Enum):
    """A family of languages, whose value matches the start of a line that is all comment."""

    SLASHES = rb"//|/\*(?!.*\*/[ \t]*\S)|\*(?:[ \t/*]|\r?$)"
    PHP = SLASHES + rb"|#(?!\[)"
    MARKUP = SLASHES + rb"|<!--"
    HASH = rb"#"
    # A diff without context does not show whether a line is inside a docstring. But markup
    # is not Python, and neither are two plain words in a row.
    PYTHON = (
        rb"#|r?\"\"\"(?![ \t]*[).,%])|>>> |\.\. |:\w|`|(?:[-*] |[\w.,()]+ ){0,3}?"
        rb"(?!%s\b)[A-Za-z]+[,.]? (?:`|:\w+:`|(?!%s\b)[a-z]{2,}\b(?![\"']))"
    ).replace(
        b"%s",
        rb"(?:and|as|assert|async|await|case|cdef|cimport|class|cpdef|def|del|elif|else|except"
        rb"|exec|for|from|global|if|import|in|is|lambda|match|nonlocal|not|or|print|raise|return"
        rb"|type|while|with|yield)",
    )
    DASHES = rb"--"
    SEMICOLON = rb";"
    PERCENT = rb"%"
    BANG = rb"!"
    QUOTE = rb"'"


_SUFFIXES = {
    Syntax.SLASHES: "c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc cu cuh m mm cs java kt kts"
    " scala groovy js jsx mjs cjs ts tsx mts cts go rs swift dart zig d v sv sol fs fsx ml mli"
    " pas hx vala glsl hlsl wgsl metal ino",
    Syntax.PHP: "php phtml",
    Syntax.MARKUP: "vue svelte astro",
    Syntax.HASH: "rb rake sh bash zsh fish ps1 psm1 pl pm r jl ex exs cr nim tcl coffee gd pyx",
    Syntax.PYTHON: "py pyw",
    Syntax.DASHES: "sql lua hs elm purs adb ads vhd vhdl",
    Syntax.SEMICOLON: "clj cljs cljc el lisp scm rkt asm",
    Syntax.PERCENT: "erl hrl",
    Syntax.BANG: "f f90 f95 f03",
    Syntax.QUOTE: "vb",
}
SYNTAX_OF_SUFFIX = {
    suffix: syntax for syntax, suffixes in _SUFFIXES.items() for suffix in suffixes.split()
}


def syntax_of(path: str) -> Syntax | None:
    """None for a file that is not source code."""
    _, dot, suffix = path.rpartition(".")
    return SYNTAX_OF_SUFFIX.get(suffix.lower()) if dot else None
