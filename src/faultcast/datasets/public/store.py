"""Where the public tables are kept, and downloading the ones that are not there."""

import gzip
import hashlib
import logging
import os
import zlib
from pathlib import Path
from urllib.parse import quote

from faultcast.core.errors import FaultcastError, InputError
from faultcast.core.files import atomic_write
from faultcast.core.progress import Advance, progress
from faultcast.core.settings import Settings, expand_home
from faultcast.datasets.public.catalog import PublicTable

LOCAL_COPY = "FAULTCAST_DATA"
MIRROR = "FAULTCAST_DATA_URL"
GITHUB = "https://raw.githubusercontent.com"

_RETRIES = 2
_TIMEOUT_SECONDS = 30


def data_folder() -> Path:
    """The local copy, if there is one, or else the place for downloads in the cache."""
    if local := os.environ.get(LOCAL_COPY):
        return expand_home(local)
    from faultcast.history.cache import cache_folder

    if (cache := cache_folder(Settings())) is None:
        raise InputError("There is no home folder to keep public data in. Set FAULTCAST_CACHE.")
    return cache / "datasets"


def stored_path(table: PublicTable, folder: Path) -> Path | None:
    """The table's file in that folder, plain or gzipped, whatever its content."""
    return next(filter(Path.is_file, [folder / table.file, folder / f"{table.file}.gz"]), None)


def obtain(table: PublicTable, folder: Path | None = None) -> Path:
    """The path of a checked copy, downloaded if need be.

    By default it lies in `data_folder`. A local copy is only ever read: a table that it lacks
    is an error. With ``folder``, the table is put there, and no other file is replaced.
    """
    usual = data_folder()
    own = folder is not None or bool(os.environ.get(LOCAL_COPY))
    if path := stored_path(table, folder or usual):
        if _checked_content(table, path) is not None:
            return path
        if own:
            raise InputError(f"{path} is not the published {table.name}: its checksum differs.")
    if folder is None and own:
        raise InputError(
            f"{LOCAL_COPY} is set, but {usual} has no {table.file}. "
            f"Add it with: faultcast datasets {table.name} --to {usual}"
        )
    target = (folder or usual) / table.file
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to {target.parent}: {error.strerror}.") from error
    at_hand = stored_path(table, usual) if folder else None
    if at_hand and (content := _checked_content(table, at_hand)) is not None:
        with atomic_write(target) as file:
            file.write(content)
    else:
        _download(table, target)
    return target


def address(table: PublicTable, host: str = GITHUB) -> str:
    return f"{host.rstrip('/')}/{table.repository}/{table.commit}/{quote(table.path)}"


def _checked_content(table: PublicTable, path: Path) -> bytes | None:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            content = file.read(table.bytes + 1)
    except gzip.BadGzipFile, EOFError, zlib.error:
        return None
    return content if hashlib.sha256(content).hexdigest() == table.sha256 else None


class _Counter:
    """Stands in for pooch's progress bar, to show ours and to stop a transfer that runs on."""

    def __init__(self, file: Path, table: PublicTable, advance: Advance) -> None:
        self.file, self.expected, self.advance = file, table.bytes, advance
        self.received = 0

    def update(self, _: int) -> None:
        size = self.file.stat().st_size
        if size > self.expected:
            raise ValueError("longer than the published file")
        self.advance(size - self.received)
        self.received = size

    def reset(self) -> None:
        """pooch calls this and ``close`` at the end."""

    close = reset


def _download(table: PublicTable, target: Path) -> None:
    import pooch

    url = address(table, os.environ.get(MIRROR) or GITHUB)

    def transfer(url: str, draft: str, store: pooch.Pooch) -> None:
        with progress(f"Downloading {table.name}", table.bytes) as advance:
            counter = _Counter(Path(draft), table, advance)
            download = pooch.HTTPDownloader(counter, chunk_size=2**16, timeout=_TIMEOUT_SECONDS)
            download(url, draft, store)

    pooch.get_logger().setLevel(logging.WARNING)
    store = pooch.Pooch(
        target.parent,
        "",
        registry={target.name: f"sha256:{table.sha256}"},
        urls={target.name: url},
        retry_if_failed=_RETRIES,
    )
    try:
        store.fetch(target.name, downloader=transfer)
    except OSError as error:
        # Every error of requests is one, and so is a full disk.
        raise FaultcastError(
            f"Could not download {table.name} from {url} ({_reason(error)}). "
            f"Without a network, set {LOCAL_COPY} to a local copy."
        ) from error
    except ValueError as error:
        raise FaultcastError(
            f"What {url} sent is not the published {table.name}: its checksum differs. "
            "Nothing was kept."
        ) from error


def _reason(error: OSError) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP {response.status_code}"
    return error.strerror or type(error).__name__
