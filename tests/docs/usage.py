"""Commands that are not run, against the options that exist."""

import re
import shlex
from contextlib import suppress
from functools import cache
from itertools import takewhile

import typer

from faultcast.cli.main import build_app
from tests.docs.pages import ROOT

COMMAND_START = r"(?:^|\n *|[$;|&] |\$\(|\w=\S+ |\b(?:do|then|if|time) )"
_FAULTCAST = re.compile(rf"{COMMAND_START}faultcast +([a-z].*)")
_BENCHMARK = re.compile(r"python3? (?:-m )?(benchmarks[./][\w./]+)(.*)")


@cache
def commands():
    return typer.main.get_command(build_app()).commands


def options_of(command):
    flags = (flag for option in command.params for flag in option.opts + option.secondary_opts)
    return {"-h", "--help", *flags}


def options_in(words):
    return {word.partition("=")[0] for word in words if re.match("--?[a-zA-Z]", word)}


def options_of_script(path):
    """A script's own, and those of a parser that it may share with its neighbours."""
    files = [path] if path.parent.name == "benchmarks" else path.parent.glob("*.py")
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    return {"--help", *re.findall(r'"(--?[a-z][\w-]*)"', source)}


def check_usage(text, *, whole=True):
    """Each call of faultcast or a benchmark. Unless ``whole``, arguments may be left out."""
    for line in map(str.strip, text.replace("\\\n", " ").splitlines()):
        if call := _FAULTCAST.search(line):
            check_arguments(_words(call[1]), whole=whole and "$" not in call[1])
        if call := _BENCHMARK.search(line):
            stem = ROOT / call[1].removesuffix(".py").replace(".", "/")
            script = stem / "__main__.py" if stem.is_dir() else stem.with_suffix(".py")
            assert script.is_file(), f"There is no {call[1]}"
            unknown = options_in(_words(call[2])) - options_of_script(script)
            assert not unknown, f"{call[1]} has no option {sorted(unknown)}"


def check_arguments(words, *, whole=True):
    name, *arguments = words
    assert name in commands(), f"faultcast has no command {name}"
    unknown = options_in(arguments) - options_of(commands()[name])
    assert not unknown, f"faultcast {name} has no option {sorted(unknown)}"
    if whole:
        try:
            with suppress(typer.Exit):
                commands()[name].make_context(name, arguments)
        except Exception as error:
            raise AssertionError(f"faultcast {shlex.join(words)}: {error!r}") from error


def _words(text):
    """Up to the end of the first command."""
    words = shlex.shlex(re.sub(r" \d>", " >", text), posix=True, punctuation_chars=True)
    words.whitespace_split = True
    return list(takewhile(lambda word: not word or word[0] not in words.punctuation_chars, words))
