"""Mistakes on the command line, things that are not installed, and help."""

import re
import subprocess
import sys

import pytest
import typer

from faultcast.cli import arguments
from faultcast.cli.main import build_app
from tests.support.tables import metrics_frame

COMMANDS = typer.main.get_command(build_app()).commands
FRACTIONS = [
    (name, parameter.opts[0])
    for name, command in COMMANDS.items()
    for parameter in command.params
    if parameter.type_descriptor.annotation is float
]


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "faultcast", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "polars", "scipy", "sklearn", "numba", "pandas"}
    assert "scan" in done.stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_help_explains_every_option_and_shows_no_python_type(cli, name):
    run = cli(name, "--help")
    assert run.code == 0
    assert not re.search(r"[<{](bool|str|int|list|[A-Z])", run.out)
    for parameter in COMMANDS[name].params:
        assert parameter.help.endswith("."), parameter.name
        assert (parameter.metavar or parameter.opts[0]) in run.out


def test_no_command_shows_the_help_but_passes_no_gate(cli):
    run = cli()
    assert (run.code, run.out) == (2, cli("--help").out)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["scn"], "Did you mean 'scan'? See `faultcast --help`."),
        (["scan", "--top", "x"], "it must be a valid integer. See `faultcast scan --help`."),
        (["train", "t.csv"], "'-o'. See `faultcast train --help`."),
        (["scan", "--format", "latex"], "cannot write the format 'latex'"),
    ],
)
def test_a_usage_error_is_one_line_like_any_other(cli, words, message):
    run = cli(*words)
    assert (run.code, run.out) == (2, "")
    assert re.fullmatch(f"error: .*{re.escape(message)}.*\n", run.err)


@pytest.mark.parametrize(("name", "option"), FRACTIONS)
@pytest.mark.parametrize("value", ["nan", "inf"])
def test_a_number_must_be_finite(cli, name, option, value):
    needed = {"train": ["absent", "-o", "model"], "evaluate": ["absent"], "bench": ["absent"]}
    run = cli(name, *needed.get(name, []), option, value)
    assert run.code == 2
    assert option in run.err


@pytest.mark.parametrize("error", [EOFError(), SystemExit(1), MemoryError()])
def test_no_accident_looks_like_a_failed_gate(cli, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("faultcast.cli.output.render_bytes", fail)
    run = cli("recipes")
    assert (run.code, run.err.count("\n")) == (3, 1)
    monkeypatch.setenv("FAULTCAST_DEBUG", "1")
    run = cli("recipes")
    assert (run.code, "Traceback" in run.err) == (3, True)


def test_a_pattern_of_tables_works_where_the_shell_leaves_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(arguments, "SHELL_EXPANDS_PATTERNS", False)
    metrics_frame(100, seed=1).write_csv(tmp_path / "[v1] a.csv")
    metrics_frame(50, seed=2).write_csv(tmp_path / "[v1] b.csv")
    run = cli("train", tmp_path / "[v1] *.csv", "-o", tmp_path / "model", "--recipe", "size")
    assert "150" in run.out
    assert "*.tsv" in cli("train", tmp_path / "*.tsv", "-o", tmp_path / "model").err


@pytest.mark.parametrize("name", ["scan", "diff", "backtest", "fixes", "metrics"])
def test_a_missing_git_is_named(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    run = cli(name)
    assert (run.code, "git program is not installed" in run.err) == (3, True)
