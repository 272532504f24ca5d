"""The files under a path, on disk or in a commit, and their code metrics."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from faultcast.core.errors import InputError
from faultcast.core.progress import track
from faultcast.core.settings import Settings, load_settings
from faultcast.datasets.code_metrics import measure_blobs
from faultcast.history.git import Git, decode
from faultcast.history.repository import Repository, open_repository
from faultcast.source.measure import MAX_SOURCE_BYTES, measure_sources
from faultcast.source.records import FileMetrics

_ATTRIBUTES = ".gitattributes"
_SYMBOLIC_LINK = "120000"


@dataclass(frozen=True)
class DiskTree:
    """Files on disk, by their path from the top of the repository, or else from the folder."""

    files: dict[str, Path]
    settings: Settings
    revision: None = None

    def attributes(self) -> dict[str, str]:
        return {path: decode(_read(self.files[path])) for path in _attribute_files(self.files)}

    def measure(self, paths: list[str]) -> list[FileMetrics | None]:
        measured = measure_sources((path, _read(self.files[path])) for path in paths)
        return [file for _, file in track(measured, "Measuring code", len(paths))]


@dataclass(frozen=True)
class CommittedTree:
    """The files of a commit, each with its blob id."""

    files: dict[str, str]
    settings: Settings
    revision: str
    repository: Repository

    def attributes(self) -> dict[str, str]:
        blobs = {path: self.files[path] for path in _attribute_files(self.files)}
        contents = dict(self.repository.read_blobs(blobs.values()))
        return {path: decode(contents.get(blob, b"")) for path, blob in blobs.items()}

    def measure(self, paths: list[str]) -> list[FileMetrics | None]:
        files = [(path, self.files[path]) for path in paths]
        return measure_blobs(self.repository, self.settings, files)


def open_tree(path: Path, revision: str | None, **flags: object) -> DiskTree | CommittedTree:
    """What is on disk and not ignored; with a revision or no work tree, what is committed."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    folder = path if path.is_dir() else path.parent
    try:
        repository = open_repository(folder)
    except InputError:
        if revision:
            raise
        repository = None
    settings = (repository.settings() if repository else load_settings(folder)).with_flags(**flags)
    if repository and (revision or (path.is_dir() and not repository.has_work_tree)):
        commit = repository.resolve(revision or "HEAD")
        return CommittedTree(_committed(repository, commit, path), settings, commit, repository)
    if not path.is_dir():
        return DiskTree({_shown(path): path}, settings)
    folder = folder.resolve()
    root = repository.root if repository else folder
    # Git lists nothing in a folder that it ignores, but the user asked for this one.
    found = (repository and list(_work_tree_files(folder))) or _loose_files(folder)
    found += [root / name for name in _attributes_above(folder, root) if (root / name).is_file()]
    return DiskTree({_shown(file.relative_to(root)): file for file in sorted(found)}, settings)


def _committed(repository: Repository, commit: str, path: Path) -> dict[str, str]:
    root, path = repository.root, path.resolve()
    within = []
    if repository.has_work_tree:
        within = [path.relative_to(root).as_posix(), *_attributes_above(path, root)]
    listing = repository.git.run("--literal-pathspecs", "ls-tree", "-rz", commit, "--", *within)
    files = {}
    for entry in decode(listing).split("\0")[:-1]:
        facts, _, name = entry.partition("\t")
        mode, kind, blob = facts.split()
        if kind == "blob" and mode != _SYMBOLIC_LINK:
            files[name] = blob
    return files


def _work_tree_files(folder: Path, *options: str) -> Iterator[Path]:
    listing = Git(folder).run(
        *options, "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    )
    for name in set(os.fsdecode(listing).split("\0")[:-1]):
        file = folder / name
        if name.endswith("/") and options:  # A repository within a plain folder.
            yield from _work_tree_files(file)
        elif os.path.isfile(file) and not file.is_symlink():  # noqa: PTH113 (it never raises)
            yield file


def _loose_files(folder: Path) -> list[Path]:
    """An empty repository elsewhere lets git apply the ``.gitignore`` files of any folder."""
    with tempfile.TemporaryDirectory() as empty:
        Git(Path(empty)).run("init", "--bare", "--template=")
        return list(_work_tree_files(folder, f"--git-dir={empty}", "--work-tree=."))


def _attributes_above(path: Path, root: Path) -> list[str]:
    return [(folder / _ATTRIBUTES).as_posix() for folder in path.relative_to(root).parents]


def _attribute_files(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if path.rpartition("/")[2] == _ATTRIBUTES]


def _shown(path: Path) -> str:
    return decode(os.fsencode(path.as_posix()))


def _read(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(min(file.stat().st_size, MAX_SOURCE_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
