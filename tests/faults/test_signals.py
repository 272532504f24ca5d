"""Ctrl-C and ``kill`` at awkward moments leave no traceback, file or process behind."""

import os
import shutil
import signal
import subprocess
import sys
from select import select
from textwrap import dedent, indent

import pytest

from tests.support.repositories import ScriptedRepository

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# The real entry point, with the given work in place of importing the commands.
PROGRAM = """
import os, signal, sys, tempfile, time
from faultcast.__main__ import run
from faultcast.cli import signals

def ready():
    print(flush=True)

def work():
{work}

class Importing:
    main = property(lambda _: work())

signal.signal(signal.SIGINT, signal.default_int_handler)
signals.GRACE_SECONDS = {grace}
sys.modules["faultcast.cli.main"] = Importing()
run()
"""

PATIENCE_SECONDS = 60
STOPPED = {
    signal.SIGINT: (130, b"note: Stopped by Ctrl-C.\n"),
    signal.SIGTERM: (-signal.SIGTERM, b"note: Stopped by SIGTERM.\n"),
}
each_signal = pytest.mark.parametrize("number", STOPPED, ids=lambda number: number.name)

WORK = {
    "during a write": """
        from faultcast.core.files import atomic_write
        with atomic_write("report") as file:
            file.write(b"half")
            ready()
            time.sleep(100)
    """,
    "in a callback that swallows it": """
        class Slow:
            def __del__(self):
                ready()
                time.sleep(100)
        Slow()
        time.sleep(100)
    """,
    "in an import that makes another error of it": """
        try:
            ready()
            time.sleep(100)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None
    """,
    "in a wait after polars has taken the signal": """
        import polars, queue
        ready()
        queue.SimpleQueue().get()
    """,
}


def stop(folder, number, command, **variables):
    """The exit code and errors. The pipes close only once every child process has gone."""
    with subprocess.Popen(
        [sys.executable, *command],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            assert select([process.stdout], [], [], PATIENCE_SECONDS)[0], "it never got ready"
            # A terminal sends Ctrl-C to the children too.
            (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
            errors = process.communicate(timeout=PATIENCE_SECONDS)[1]
        except AssertionError, subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    return process.returncode, errors


def doing(work, grace=100):
    return ["-c", PROGRAM.format(work=indent(dedent(work), "    "), grace=grace)]


@each_signal
@pytest.mark.parametrize("moment", WORK)
def test_a_signal_stops_the_work(tmp_path, moment, number):
    (tmp_path / "report").write_bytes(b"old")
    assert stop(tmp_path, number, doing(WORK[moment])) == STOPPED[number]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_compiled_code_that_never_returns_is_abandoned(tmp_path):
    work = """
        import hashlib, threading
        with tempfile.TemporaryDirectory():
            threading.Timer(0.1, ready).start()
            hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)
    """
    assert stop(tmp_path, signal.SIGINT, doing(work, grace=0.2)) == STOPPED[signal.SIGINT]
    assert not list(tmp_path.iterdir())


def test_workers_that_are_still_starting_stay_silent(tmp_path):
    work = """
        import multiprocessing, threading
        from faultcast.core.parallel import stream_map
        def announce():
            while not multiprocessing.active_children():
                time.sleep(0.01)
            time.sleep(0.1)
            ready()
        threading.Thread(target=announce, daemon=True).start()
        list(stream_map(time.sleep, [100] * 2, jobs=2))
    """
    assert stop(tmp_path, signal.SIGINT, doing(work)) == STOPPED[signal.SIGINT]


@pytest.mark.parametrize("number", [*STOPPED, getattr(signal, "SIGKILL", None)])
def test_busy_workers_end_with_their_parent(tmp_path, number):
    work = """
        from faultcast.core.parallel import parallel_map
        def busy(_):
            tempfile.mkdtemp()
            ready()
            time.sleep(100)
        list(parallel_map(busy, range(2), jobs=2, isolated=True))
    """
    outcome = stop(tmp_path, number, doing(work))
    if number in STOPPED:
        assert outcome == STOPPED[number]
        assert not list(tmp_path.iterdir())


def test_a_scan_that_waits_for_git_is_stopped_and_tidies_up(tmp_path):
    story = ScriptedRepository(tmp_path / "repo")
    story.append("Start", "a.py")
    slow_git = tmp_path / "bin" / "git"
    slow_git.parent.mkdir()
    slow_git.write_text(
        f"#!{sys.executable}\n"
        "import os, sys, time\n"
        "if 'rev-list' in sys.argv:\n"
        "    open(os.environ['ANNOUNCE'], 'w').close()\n"
        "    time.sleep(100)\n"
        f"os.execve({shutil.which('git')!r}, sys.argv, os.environ)\n",
        encoding="utf-8",
    )
    slow_git.chmod(0o755)
    os.mkfifo(tmp_path / "announce")
    (folder := tmp_path / "scratch").mkdir()
    program = (
        "import os, threading; from faultcast.__main__ import run\n"
        "announce = lambda: print(open(os.environ['ANNOUNCE']).read(), flush=True)\n"
        "threading.Thread(target=announce, daemon=True).start(); run()"
    )
    outcome = stop(
        folder,
        signal.SIGTERM,
        ["-c", program, "scan", story.build(), "-o", "report.json"],
        PATH=f"{slow_git.parent}{os.pathsep}{os.environ['PATH']}",
        ANNOUNCE=str(tmp_path / "announce"),
    )
    assert outcome == STOPPED[signal.SIGTERM]
    assert not list(folder.iterdir())
