"""Model files in a folder or in S3-compatible storage, each named by its checksum."""

import hashlib
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from faultcast.core.errors import FaultcastError, InputError, describe
from faultcast.core.files import atomic_write

if TYPE_CHECKING:
    from faultcast.models.model import Model

MODELS_IN_MEMORY = 16


class ModelFiles:
    def __init__(self, location: str) -> None:
        try:
            self._system, self._root = url_to_fs(location)
        except (ValueError, ImportError) as error:
            raise InputError(f"Cannot keep models in {location}: {error}") from error
        self._loading = threading.Lock()
        self.load = lru_cache(MODELS_IN_MEMORY)(self._load)

    def check(self) -> None:
        """Find out at the start, not after an hour's training, that nothing can be stored."""
        try:
            self._write(f"{self._root}/.writable", b"")
        except FaultcastError as error:
            raise InputError(f"{error} Check --models.") from error

    def save(self, content: bytes) -> str:
        checksum = hashlib.sha256(content).hexdigest()
        self._write(self._path(checksum), content)
        return checksum

    def read(self, checksum: str) -> bytes:
        with _reaching():
            content: bytes = self._system.cat_file(self._path(checksum))
        if hashlib.sha256(content).hexdigest() != checksum:
            raise FaultcastError(f"The stored model {checksum[:12]} has been altered.")
        return content

    def delete(self, checksums: Iterable[str]) -> None:
        for checksum in checksums:
            with _reaching(), suppress(FileNotFoundError):
                self._system.rm_file(self._path(checksum))

    def _load(self, checksum: str) -> "Model":
        # scikit-learn takes seconds to import, and two threads must not do so at once.
        with self._loading:
            from faultcast.models.storage import model_from_bytes

            try:
                return model_from_bytes(self.read(checksum))
            except InputError as error:
                raise FaultcastError(str(error)) from error

    def _path(self, checksum: str) -> str:
        return f"{self._root}/{checksum}.model"

    def _write(self, path: str, content: bytes) -> None:
        with _reaching():
            if isinstance(self._system, LocalFileSystem):
                self._system.makedirs(self._root, exist_ok=True)
                with atomic_write(path) as file:
                    file.write(content)
            else:
                self._system.pipe_file(path, content)


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Each storage library has errors of its own, with no common base.
        raise FaultcastError(f"The model store failed: {describe(error) or repr(error)}") from error
