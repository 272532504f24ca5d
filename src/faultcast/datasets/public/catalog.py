"""The public tables, their groups, and whom to credit."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from faultcast.core.errors import unknown_name


@dataclass(frozen=True)
class Collection:
    """Tables that were collected and labelled together."""

    summary: str
    credit: str


COLLECTIONS = {
    "nasa": Collection("Functions, cleaned (D'')", "NASA MDP; cleaned by Shepperd et al."),
    "nasa/original": Collection("Functions, with duplicates and gaps", "NASA MDP"),
    "promise/nasa2004": Collection("Functions, 21 metrics", "NASA MDP; PROMISE, Tim Menzies"),
    "promise/ck": Collection("Java classes by release", "Jureczko and Madeyski"),
    "promise/ghpr": Collection("Files before and after a fix", "Xu, Wang and Ai"),
    "unified/parts60": Collection(
        "Java classes, 60 metrics",
        "Ferenc, Tóth, Ladányi, Siket and Gyimóthy; split by Santos et al.",
    ),
    "unified/reduced14": Collection(
        "Java classes, 14 metrics",
        "Ferenc, Tóth, Ladányi, Siket and Gyimóthy; split by Santos et al.",
    ),
    "jira": Collection(
        "Java files by release", "Yatish, Jiarpakdee, Thongtanunam and Tantithamthavorn"
    ),
    "aeeem": Collection("Java classes, 61 metrics", "D'Ambros, Lanza and Robbes"),
    "aeeem/original": Collection("The same, in tables to join", "D'Ambros, Lanza and Robbes"),
    "jit/zeng2021": Collection("Commits, 14 metrics", "Zeng, Zhang, Zhang and Zhang"),
    "jit/kamei": Collection("Commits, 14 metrics", "Kamei et al."),
    "jit/apachejit": Collection(
        "Commits, labels only", "Keshavarz and Nagappan; copy by the NeuroJIT authors"
    ),
}

# The NASA sets that the papers use, in their order.
_SELECTIONS = {
    "NASA-8": ["CM1", "KC1", "KC3", "MW1", "PC1", "PC3", "PC4", "PC5"],
    "NASA-5": ["CM1", "MW1", "PC1", "PC3", "PC4"],
}


@dataclass(frozen=True)
class PublicTable:
    """One file, pinned by commit and checksum.

    Attributes
    ----------
    project
        The group of its project's releases, if it is one of those.
    defective
        None for a table that has no label of its own.
    file
        Its place in a local copy.
    repository, commit, path
        Its place on GitHub.
    """

    name: str
    collection: str
    project: str | None
    rows: int
    defective: int | None
    file: str
    bytes: int
    sha256: str
    repository: str
    commit: str
    path: str

    @property
    def credit(self) -> str:
        return COLLECTIONS[self.collection].credit


@cache
def public_tables() -> list[PublicTable]:
    """Every table, with each project's releases in version order."""
    with Path(__file__).with_name("tables.csv").open(encoding="utf-8", newline="") as file:
        return [
            PublicTable(
                project=row.pop("project") or None,
                rows=int(row.pop("rows")),
                defective=int(count) if (count := row.pop("defective")) else None,
                bytes=int(row.pop("bytes")),
                **row,
            )
            for row in csv.DictReader(file)
        ]


def groups() -> dict[str, list[PublicTable]]:
    """The names that stand for several tables: collections, projects and the papers' choices."""
    found: dict[str, list[PublicTable]] = {}
    for table in public_tables():
        for name in filter(None, [table.collection, table.project]):
            found.setdefault(name, []).append(table)
    by_name = {table.name: table for table in public_tables()}
    for name, members in _SELECTIONS.items():
        found[name] = [by_name[f"nasa/{member}"] for member in members]
    return found


def lookup(name: str) -> list[PublicTable]:
    """The table or the group of that name, in any letter case; none if there is no such name."""
    return _index().get(name.replace("\\", "/").casefold(), [])


def require(name: str) -> list[PublicTable]:
    """As `lookup`, but an unknown name is an error that suggests the nearest."""
    if not (tables := lookup(name)):
        raise unknown_name("public set", name, _names())
    return tables


def nearest_names(name: str) -> list[str]:
    """The names that this one may be a slip for."""
    from difflib import get_close_matches

    return get_close_matches(name, _names(), cutoff=0.75)


def _names() -> list[str]:
    return list(dict.fromkeys([*groups(), *(table.name for table in public_tables())]))


def _index() -> dict[str, list[PublicTable]]:
    index = {name.casefold(): tables for name, tables in groups().items()}
    for table in public_tables():
        for name in (table.name, table.file.rpartition(".")[0]):
            index[name.casefold()] = [table]
    return index
