"""Finding a repository, and reading revisions and files from it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from faultcast.core.errors import InputError
from faultcast.core.files import StrPath
from faultcast.core.settings import Settings, settings_in
from faultcast.core.toml import MAX_TOML_BYTES
from faultcast.history.git import Git, GitError
from faultcast.history.mining.store import ObjectStore, open_store


@dataclass(frozen=True)
class Repository:
    """A git repository. Nothing here writes to it.

    Attributes
    ----------
    root
        The top of the work tree, or the git folder where there is none.
    boundary
        The commits at which a shallow clone was cut.
    jobs
        The most cores to read and measure it on; by default all.
    """

    root: Path
    has_work_tree: bool
    git_folder: Path
    objects: Path
    object_format: str
    boundary: frozenset[str]
    jobs: int | None = None

    @property
    def name(self) -> str:
        folder = self.root.parent if self.root.name == ".git" else self.root
        return folder.name.removesuffix(".git")

    @property
    def git(self) -> Git:
        """Git in the repository itself, for questions about refs. Diffs belong in ``store``."""
        return Git(self.root)

    def store(self) -> AbstractContextManager[ObjectStore]:
        return open_store(self.objects, self.object_format, self.boundary)

    def find(self, revision: str) -> str | None:
        """The full id of the commit that a name stands for, if there is one."""
        # All that follows :/ is text to search the messages for, and only a commit can match.
        name = revision if revision.startswith(":/") else f"{revision}^{{commit}}"
        try:
            return self.git.line("rev-parse", "--verify", "--quiet", "--end-of-options", name)
        except GitError:
            return None

    def resolve(self, revision: str) -> str:
        """Like ``find``, but says why there is no such commit."""
        if (sha := self.find(revision)) and sha.isalnum():
            return sha
        if revision == "HEAD":
            raise InputError(f"{self.root} has no commits yet on its current branch.")
        advice = f" This is a shallow clone; {DEEPEN}." if self.boundary else ""
        raise InputError(f"{self.root} has no commit named {revision!r}.{advice}")

    def read_blobs(self, blobs: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Each blob id (or ``commit:path``) with its content. Missing ones are passed over."""
        with self.store() as store:
            yield from store.read(blobs)

    def read_committed(self, commit: str, path: str) -> bytes | None:
        name = f"{commit}:{path}"
        return dict(self.read_blobs([name])).get(name)

    def read_current(self, path: str, most_bytes: int = MAX_TOML_BYTES) -> bytes | None:
        """A file on disk, as far as shows it to be too large; without a work tree, HEAD's."""
        if not self.has_work_tree:
            return self.read_committed(head, path) if (head := self.find("HEAD")) else None
        if not (self.root / path).is_file():
            return None
        with (self.root / path).open("rb") as file:
            return file.read(most_bytes + 1)

    def settings(self) -> Settings:
        """What the settings file at the top says."""
        return settings_in(self.root, self.read_current) or Settings()


DEEPEN = (
    "run `git fetch --unshallow`, or set `fetch-depth: 0` in GitHub Actions or `GIT_DEPTH: 0` in "
    "GitLab"
)


def open_repository(path: StrPath) -> Repository:
    """The repository that holds a folder."""
    folder = Path(path)
    if not folder.is_dir():
        if "://" in str(path) or str(path).startswith(("http:", "https:", "git@")):
            raise InputError(f"{path} is not a folder. Clone the repository, and name the clone.")
        raise InputError(
            f"{path} is not a folder." if folder.exists() else f"{path} does not exist."
        )
    try:
        Git(folder).check_version()
        answer = Git(folder).run(
            "rev-parse",
            "--is-inside-work-tree",
            "--show-object-format",
            "--absolute-git-dir",
            *("--git-path", "objects"),
            *("--git-path", "shallow"),
            "--show-cdup",
        )
    except GitError as error:
        if "not a git repository" in str(error):
            raise InputError(f"{folder.resolve()} is not in a git repository.") from error
        raise InputError(f"Git cannot open {folder}: {error}") from error
    inside, object_format, git_folder, objects, shallow, *up = os.fsdecode(answer).split("\n")
    folder = folder.resolve()
    cuts = folder / shallow
    return Repository(
        root=(folder / up[0]).resolve() if inside == "true" else Path(git_folder),
        has_work_tree=inside == "true",
        git_folder=Path(git_folder).resolve(),
        objects=(folder / objects).resolve(),
        object_format=object_format,
        boundary=frozenset(cuts.read_text("ascii").split() if cuts.is_file() else ()),
    )
