"""Running the git program."""

import os
import re
import subprocess
import tempfile
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from faultcast.core.errors import FaultcastError

# No download for a partial clone, no refreshed index, and messages in one language.
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
# An empty value: before 2.36, git would take "false" for a program to run.
_NO_MONITOR = ("-c", "core.fsmonitor=")
# The first to let GIT_CONFIG_GLOBAL hide the user's configuration.
OLDEST_GIT = (2, 32)


class GitError(FaultcastError):
    """Git failed; the message is git's own."""


def decode(text: bytes) -> str:
    """Git's bytes as text. What is not UTF-8 is kept, as an escape such as ``\\xe9``."""
    return text.decode("utf-8", "backslashreplace")


class Git:
    """Git in one folder, deaf to the variables with which a hook points it at another."""

    def __init__(self, folder: Path, environment: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(("GIT_CONFIG", "GIT_CEILING"))
        }
        self.environment = {**inherited, **_ENVIRONMENT, **(environment or {})}

    def check_version(self) -> None:
        said = self.line("version")
        if tuple(map(int, re.findall(r"\d+", said)[:2])) < OLDEST_GIT:
            oldest = ".".join(map(str, OLDEST_GIT))
            raise FaultcastError(f"faultcast needs git {oldest} or later, and found {said}.")

    def run(self, *arguments: str, input: bytes = b"") -> bytes:
        with self.stream(*arguments, input=input) as output:
            return output.read()

    def line(self, *arguments: str, input: bytes = b"") -> str:
        return decode(self.run(*arguments, input=input)).strip()

    def lines(self, *arguments: str) -> Generator[str]:
        """Lines as they come. Closing the generator stops git."""
        with self.stream(*arguments) as output:
            for line in output:
                yield decode(line).rstrip("\n")

    @contextmanager
    def stream(self, *arguments: str, input: bytes = b"") -> Iterator[IO[bytes]]:
        """Git's output while it runs. Input and errors go through files, so no pipe can block."""
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
            source.write(input)
            source.seek(0)
            try:
                process = subprocess.Popen(
                    ["git", "-C", self.folder, *_NO_MONITOR, *arguments],
                    stdin=source,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env=self.environment,
                )
            except FileNotFoundError as error:
                raise FaultcastError("The git program is not installed, or not on PATH.") from error
            with process:
                assert process.stdout is not None
                try:
                    yield process.stdout
                except BaseException:
                    process.kill()
                    raise
            if process.returncode < 0:
                raise FaultcastError(f"Git was stopped by signal {-process.returncode}.")
            if process.returncode:
                errors.seek(0)
                raise GitError(" ".join(decode(errors.read()).removeprefix("fatal: ").split()))


def as_input(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
