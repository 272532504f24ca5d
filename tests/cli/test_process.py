"""Behaviour that only shows in a process of its own."""

import os
import subprocess
import sys

import pytest

from tests.support.tables import metrics_frame

COMMAND = [sys.executable, "-m", "faultcast"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and terminals")


def test_help_loads_no_numerical_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "polars", "scipy", "sklearn", "numba", "pandas"}
    assert "scan" in done.stdout


@posix_only
def test_progress_shows_on_a_terminal_and_not_in_a_pipe(tmp_path):
    metrics_frame().write_csv(tmp_path / "t.csv")
    command = [*COMMAND, "train", tmp_path / "t.csv", "-o", tmp_path / "m", "--recipe", "size"]
    assert b"Training" not in subprocess.run(command, capture_output=True, check=True).stderr
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "TTY_INTERACTIVE": "1"}
    subprocess.run(command, stderr=terminal, stdout=subprocess.DEVNULL, env=environment, check=True)
    assert b"Training size" in os.read(screen, 65536)


@posix_only
def test_a_closed_pipe_is_quiet_and_is_not_a_failed_gate():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "recipes"], stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_a_closed_standard_error_keeps_the_exit_code(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([*COMMAND, "scan", tmp_path / "absent"], stderr=writer).returncode == 2


@posix_only
def test_output_that_does_not_fit_is_an_error_even_unbuffered(tmp_path):
    import resource

    with (tmp_path / "out").open("wb") as file:
        done = subprocess.run(
            [sys.executable, "-B", "-u", *COMMAND[1:], "recipes"],
            stdout=file,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert done.returncode == 3
