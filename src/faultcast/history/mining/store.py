"""A repository's objects, seen through an empty repository of our own.

Git run there knows nothing of the user's configuration, attributes, hooks or remotes. So its
output is the same everywhere, it starts no configured program and no download, and whatever it
writes goes to a temporary folder.
"""

import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from faultcast.history.git import Git, as_input
from faultcast.history.mining.syntax import SYNTAX_OF_SUFFIX

MAX_FILE_BYTES = 8 * 2**20
# Git's own test for binary content looks this far for a NUL.
_BINARY_PROBE_BYTES = 8000

_ALTERNATES = "objects/info/alternates"
_CONFIG = f"""\
[core]
repositoryformatversion = 1
bare = true
ignorecase = true
quotepath = false
bigfilethreshold = {MAX_FILE_BYTES}
[extensions]
objectformat = %s
"""
# Git does not even open the files that this calls binary.
_ATTRIBUTES = "* -diff\n" + "".join(f"*.{suffix} !diff\n" for suffix in SYNTAX_OF_SUFFIX)


class ObjectStore(Git):
    def __init__(self, folder: Path, object_format: str, boundary: Iterable[str]) -> None:
        isolated = {
            "GIT_DIR": str(folder),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": str(folder / "absent"),
            "GIT_LITERAL_PATHSPECS": "1",
            "GIT_CONFIG_COUNT": "0",
            "GIT_CONFIG_PARAMETERS": "",
            # Otherwise glibc returns memory after each diff, only to ask for it again.
            "MALLOC_TOP_PAD_": str(2**24),
        }
        super().__init__(folder, isolated)
        self.object_format = object_format
        self.boundary = frozenset(boundary)

    def sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        """The size in bytes of each of these objects that is present."""
        listing = self.line("cat-file", "--batch-check", "--buffer", input=as_input(blobs))
        rows = (row.split() for row in listing.splitlines())
        return {row[0]: int(row[2]) for row in rows if len(row) == 3}

    def read(self, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Each name (an id, or ``commit:path``) with its content, if it is a blob and present."""
        names = list(names)
        if not names:
            return
        command = ("cat-file", "--batch", "--buffer", "--follow-symlinks")
        with self.stream(*command, input=as_input(names)) as output:
            for name in names:
                header = output.readline().split()
                if header and header[-1].isdigit():
                    content = output.read(int(header[-1]))
                    output.read(1)
                    if header[1] == b"blob":
                        yield name, content

    def count_lines(self, blobs: set[str]) -> dict[str, int]:
        """Of those that are present, and text of a readable size."""
        sizes = self.sizes(blobs) if blobs else {}
        readable = (blob for blob, size in sizes.items() if 0 < size <= MAX_FILE_BYTES)
        return {
            blob: content.count(b"\n") + (not content.endswith(b"\n"))
            for blob, content in self.read(readable)
            if b"\0" not in content[:_BINARY_PROBE_BYTES]
        }

    @contextmanager
    def detached(self) -> Iterator[None]:
        """Hide the repository: asked to write an object that is there, git would touch its file."""
        link = self.folder / _ALTERNATES
        hidden = link.rename(link.with_suffix(".hidden"))
        try:
            yield
        finally:
            hidden.rename(link)

    @contextmanager
    def with_stand_ins(self, missing: Iterable[str]) -> Iterator[ObjectStore]:
        """This store with a small binary file in place of each missing blob.

        Git gives up on a whole diff for want of one blob, but passes over a binary file.
        """
        with open_store(self.folder / "objects", self.object_format, self.boundary) as store:
            for blob in missing:
                content = b"\0" + blob.encode()
                path = store.folder / "objects" / blob[:2] / blob[2:]
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(zlib.compress(b"blob %d\0%s" % (len(content), content)))
            yield store


@contextmanager
def open_store(objects: Path, object_format: str, boundary: Iterable[str]) -> Iterator[ObjectStore]:
    """``boundary`` holds the commits at which a shallow clone was cut."""
    with tempfile.TemporaryDirectory(prefix="faultcast-", ignore_cleanup_errors=True) as name:
        store = ObjectStore(Path(name), object_format, boundary)
        files = {
            "HEAD": b"ref: refs/heads/none\n",
            "config": (_CONFIG % object_format).encode(),
            "info/attributes": _ATTRIBUTES.encode(),
            _ALTERNATES: os.fsencode(objects.as_posix()) + b"\n",
        }
        if store.boundary:
            files["shallow"] = as_input(store.boundary)
        for folder in ("refs", "info", "objects/info"):
            (store.folder / folder).mkdir(parents=True)
        for path, content in files.items():
            (store.folder / path).write_bytes(content)
        yield store
