"""What a repository says about itself: ``.mailmap``, ignored revisions and attributes."""

from dataclasses import dataclass

from faultcast.core.errors import InputError
from faultcast.history.git import decode
from faultcast.history.identities import apply_mailmap
from faultcast.history.mining.log import Log
from faultcast.history.mining.store import ObjectStore
from faultcast.history.records import NONE

MAX_CONVENTION_BYTES = 4 * 2**20

_IGNORE_FILE = ".git-blame-ignore-revs"
_MAILMAP = ".mailmap"
_ATTRIBUTES = ".gitattributes"


@dataclass(frozen=True)
class Conventions:
    """``signatures`` are the log's, after the mailmap; ``attributes`` holds texts by path.

    ``commit`` is the row that they were read at. Any later ones are work that has not landed.
    """

    commit: int
    signatures: list[str]
    ignored_revisions: list[str]
    attributes: dict[str, str]


def is_convention(path: str) -> bool:
    return path in (_IGNORE_FILE, _MAILMAP, _ATTRIBUTES) or path.endswith(f"/{_ATTRIBUTES}")


def read_conventions(store: ObjectStore, log: Log, commit: int) -> Conventions:
    """As committed, so that a bare clone and a work tree give the same answer."""
    versions = log.versions_at(commit)
    blobs = {
        path: log.changes.blob[versions[row]]
        for row, path in enumerate(log.paths)
        if is_convention(path) and versions[row] != NONE
    }
    sizes = store.sizes(set(blobs.values())) if blobs else {}
    _check_size({path: sizes.get(blob, 0) for path, blob in blobs.items()})
    contents = dict(store.read(sizes))
    texts = {path: decode(contents[blob]) for path, blob in blobs.items() if blob in contents}
    signatures = log.signatures
    if texts.pop(_MAILMAP, None):
        signatures = apply_mailmap(store, signatures, blobs[_MAILMAP])
    return Conventions(commit, signatures, _listed(texts.pop(_IGNORE_FILE, "")), texts)


def ignored_revisions(store: ObjectStore, sha: str) -> list[str]:
    """The revisions that one commit lists to be ignored."""
    sizes = store.sizes([f"{sha}:{_IGNORE_FILE}"])
    _check_size({_IGNORE_FILE: sum(sizes.values())})
    return _listed(decode(b"".join(text for _, text in store.read(sizes))))


def _check_size(sizes: dict[str, int]) -> None:
    """The limit is on their sum, as every folder may have attributes of its own."""
    if sum(sizes.values()) > MAX_CONVENTION_BYTES:
        largest = max(sizes, key=sizes.__getitem__)
        raise InputError(
            f"{_ATTRIBUTES}, {_MAILMAP} and {_IGNORE_FILE} are together larger than the limit of "
            f"{MAX_CONVENTION_BYTES // 2**20} MiB. The largest is {largest}."
        )


def _listed(text: str) -> list[str]:
    return [word for line in text.splitlines() for word in line.partition("#")[0].split()[:1]]
