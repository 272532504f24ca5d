"""Standard output and error that are closed, full, or a terminal."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support.tables import metrics_frame

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and terminals")

COMMAND = [sys.executable, "-m", "faultcast"]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def on_a_terminal(*arguments, **variables):
    """The exit code, and what was drawn."""
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "TTY_INTERACTIVE": "1"} | variables
    command = [*COMMAND, *arguments]
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment) as process:
        os.close(terminal)
        drawn = b""
        with suppress(OSError):  # Linux's way to say that the other end has closed.
            while chunk := os.read(screen, 65536):
                drawn += chunk
    os.close(screen)
    return process.returncode, drawn


def test_progress_and_a_report_suit_a_narrow_terminal_that_lacks_a_letter(tmp_path):
    metrics_frame().write_csv(tmp_path / "t.csv")
    code, drawn = on_a_terminal(
        *("train", tmp_path / "t.csv", "-o", tmp_path / "\u6a21", "--recipe", "size"),
        PYTHONIOENCODING="ascii",
        COLUMNS="40",
    )
    assert code == 0, drawn
    assert b"Training size" in drawn
    assert rb"\u6a21" in drawn


@pytest.mark.parametrize("argument", ["recipes", "--help", "--version"])
def test_a_closed_pipe_is_quiet_and_is_not_a_failed_gate(closed_pipe, argument):
    done = subprocess.run([*COMMAND, argument], stdout=closed_pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("mistake", ["--levl", "--format=jsn"])
def test_a_closed_standard_error_keeps_the_exit_code(closed_pipe, mistake):
    assert subprocess.run([*COMMAND, "scan", mistake], stderr=closed_pipe).returncode == 2


def test_a_command_runs_without_any_standard_error():
    done = subprocess.run(
        [*COMMAND, "--version"], stdout=subprocess.PIPE, preexec_fn=lambda: os.close(2)
    )
    assert (done.returncode, done.stdout.split()[0]) == (0, b"faultcast")


@pytest.mark.parametrize("flags", ["-B", "-Bu"])
def test_output_that_does_not_fit_is_an_error(tmp_path, flags):
    import resource

    with (tmp_path / "out").open("wb") as file:
        done = subprocess.run(
            [sys.executable, flags, *COMMAND[1:], "recipes"],
            stdout=file,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert (done.returncode, done.stderr) == (3, b"error: standard output: File too large.\n")


def test_naming_standard_output_keeps_the_log_that_it_leads_to(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"earlier\n")
    with log.open("ab") as file:
        subprocess.run([*COMMAND, "recipes", "-o", "/dev/stdout"], stdout=file, check=True)
    assert log.read_bytes().startswith(b"earlier\n")
    assert b"cs-forest" in log.read_bytes()
