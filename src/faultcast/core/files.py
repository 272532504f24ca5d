"""Writing files so that a crash or a full disk leaves the old one whole."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from faultcast.core.errors import InputError

StrPath = str | os.PathLike[str]

# These name a stream, even one that the shell has pointed at a plain file.
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def check_writable(path: Path, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse a path that `atomic_write` could not write, or should not replace.

    ``inputs`` is consumed only if there is a file to lose.
    """
    if problem := _obstacle(path):
        raise InputError(f"Cannot write {path}: {problem}.")
    for other in inputs if path.is_file() else ():
        with suppress(OSError):  # An input that is not there is for its reader to report.
            if path.samefile(other):
                raise InputError(f"Will not write over {path}: it is one of the inputs.")


@contextmanager
def atomic_write(path: StrPath, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Open a file that replaces ``path`` only once it is complete. A link is followed.

    Unless ``durable``, this does not wait for the disk, so a power cut may damage the file.
    """
    path = Path(path)
    check_writable(path)
    try:
        with path.open("ab") if _is_stream(path) else _draft_of(path, durable) as file:
            yield file
    except OSError as error:
        # polars gives its errors only a message.
        error.strerror = error.strerror or str(error).partition(" (os error")[0]
        error.filename = str(path)
        raise


@contextmanager
def _draft_of(path: Path, durable: bool) -> Iterator[BinaryIO]:
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """A pipe or a device such as /dev/null must be written to, never replaced."""
    return path.exists() and (not path.is_file() or path.parent in _STREAM_FOLDERS)


def _obstacle(path: Path) -> str | None:
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            if stat.S_ISDIR(path.stat().st_mode):
                return "it is a folder"
            if _is_stream(path):
                return None
            if not os.access(path, os.W_OK):
                return "it is read-only"
        folder = path.resolve().parent
        if not folder.is_dir():
            return f"there is no folder {folder}"
    except OSError as error:
        return error.strerror
    return None if os.access(folder, os.W_OK) else f"the folder {folder} is read-only"
