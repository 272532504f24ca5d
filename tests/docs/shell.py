"""A real bash, whose `faultcast` and `python FILE` run in the test's process to save start-up."""

import io
import os
import select
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from tests.support.programs import program
from tests.support.repositories import ENVIRONMENT
from tests.support.servers import PATIENCE

CLOSED_PIPE = 141

# Descriptor 3 tells the test that a command has ended or wants a call made; 4 brings the answer.
_DRIVER = r"""
exec 3>&1 4<&0 </dev/null
_relay() {
    local name code
    printf '%s\0' "$PWD" "$@" >|"$_mail/call"
    for name in $(compgen -e); do printf '%s=%s\0' "$name" "${!name}"; done >|"$_mail/environment"
    printf c >&3
    read -r -u 4 code
    cat "$_mail/call-err" >&2
    cat "$_mail/call-out" || true
    return "$code"
}
faultcast() { _relay faultcast "$@"; }
python() { if [[ ${1-} == *.py ]]; then _relay python "$@"; else command python "$@"; fi; }
python3() { python "$@"; }
_mail=$1
set -E -o pipefail
trap 'echo $? >>"$_mail/failures"' ERR
while read -r -u 4; do
    source "$_mail/command" >|"$_mail/out" 2>|"$_mail/err"
    printf e >&3
done
"""


@dataclass(frozen=True)
class Result:
    """``failures`` holds the exit code of each part that failed, also in a loop or a pipe."""

    out: str
    err: str
    failures: set[int]


def is_complete(command):
    """Whether bash would run this much, rather than ask for another line."""
    if command.endswith("\\\n"):
        return False
    parsed = subprocess.run([program("bash"), "-n"], input=command.encode(), capture_output=True)
    return not (parsed.returncode or parsed.stderr)


class Shell:
    """``call(program, arguments)`` does the work of a relayed command, and gives its exit code."""

    def __init__(self, folder, home, call):
        self._mail, self._call = home / "mail", call
        self._mail.mkdir(parents=True)
        (home / ".curlrc").write_text("fail-with-body\n", encoding="utf-8")
        inherited = {n: v for n, v in os.environ.items() if not n.startswith(("GIT_", "XDG_"))}
        self._environment = inherited | ENVIRONMENT
        self._environment |= {
            "HOME": str(home),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        self._process = subprocess.Popen(
            [program("bash"), "-c", _DRIVER, "bash", self._mail],
            cwd=folder,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )

    def close(self):
        with self._process:
            if self._process.poll() is None:
                os.killpg(self._process.pid, signal.SIGKILL)

    def run(self, command):
        (self._mail / "command").write_text(command, encoding="utf-8")
        (self._mail / "failures").write_bytes(b"")
        self._process.stdin.write(b"\n")
        codes = set()
        while (event := self._next_event()) == b"c":
            codes.add(code := self._answer())
            self._process.stdin.write(b"%d\n" % code)
        assert event == b"e", f"The shell ended: {self._read('err')}"
        codes |= set(map(int, self._read("failures").split()))
        return Result(self._read("out"), self._read("err"), codes - {0, CLOSED_PIPE})

    def _next_event(self):
        assert select.select([self._process.stdout], [], [], PATIENCE)[0], "The command hangs"
        return self._process.stdout.read(1)

    def _read(self, name):
        return (self._mail / name).read_text(encoding="utf-8", errors="replace")

    def _answer(self):
        folder, name, *arguments = self._read("call").split("\0")[:-1]
        exported = (entry.split("=", 1) for entry in self._read("environment").split("\0")[:-1])
        changed = {key: value for key, value in exported if self._environment.get(key) != value}
        # These stay open, since a logger may keep the stream that it first met.
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with (
            chdir(folder),
            patch.dict(os.environ, changed),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            code = self._call(name, arguments)
        (self._mail / "call-out").write_bytes(out.buffer.getvalue())
        (self._mail / "call-err").write_bytes(err.buffer.getvalue())
        return code
