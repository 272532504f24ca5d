"""List the public defect data, and download it."""

from collections.abc import Sequence
from pathlib import Path

from faultcast.core.files import StrPath
from faultcast.core.report import Column, Report, Row, Table
from faultcast.datasets.public.catalog import (
    COLLECTIONS,
    PublicTable,
    groups,
    public_tables,
    require,
)
from faultcast.datasets.public.store import address, data_folder, obtain, stored_path

_TABLE_COLUMNS = [
    Column("name", "Name", "path"),
    Column("rows", "Rows", "count"),
    Column("defective", "Defective", "count"),
    Column("stored", "Here", "flag"),
]
_COLLECTION_COLUMNS = [
    Column("name", "Collection"),
    Column("tables", "Tables", "count"),
    Column("summary", "Rows"),
    Column("credit", "Credit"),
]


def datasets(
    names: Sequence[str] | str = (), *, download: bool = False, to: StrPath | None = None
) -> Report:
    """The public tables, with their sizes, checksums and credit.

    Parameters
    ----------
    names
        Tables or groups, such as ``nasa/CM1``, ``NASA-8`` or ``jira/camel``; by default all.
    download
        Whether to get those that are not here yet. Reading a table by name does so too.
    to
        Download into this folder, which ``FAULTCAST_DATA`` can then point at.

    Examples
    --------
    >>> [row["name"] for row in datasets("promise/xerces")["datasets"]][:2]
    ['promise/xerces-init', 'promise/xerces-1.2']
    """
    names = [names] if isinstance(names, str) else names
    chosen = list(dict.fromkeys(t for name in names for t in require(name))) or public_tables()
    target = None if to is None else Path(to)
    if download or target:
        for table in chosen:
            obtain(table, target)
    folder = target or data_folder()
    rows = [_row(table, folder) for table in chosen]
    fields = {
        "folder": str(folder),
        "groups": {name: [table.name for table in tables] for name, tables in groups().items()},
    }
    if names or download or target:
        credits = dict.fromkeys(f"Credit: {table.credit.rstrip('.')}." for table in chosen)
        tables, summary = [Table("datasets", rows, _TABLE_COLUMNS)], [*credits, f"Folder: {folder}"]
    else:
        # People get an overview; JSON and CSV still hold every table.
        tables = [
            Table("datasets", rows, []),
            Table("collections", _overview(), _COLLECTION_COLUMNS),
        ]
        summary = [
            "`faultcast datasets nasa` lists a collection's tables. A table such as nasa/CM1, or "
            "a group such as NASA-8 or jira/camel, works wherever a file does."
        ]
    return Report("datasets", "Public defect data", fields, tables, summary)


def _row(table: PublicTable, folder: Path) -> Row:
    path = stored_path(table, folder)
    return {
        "name": table.name,
        "collection": table.collection,
        "project": table.project,
        "rows": table.rows,
        "defective": table.defective,
        "stored": path is not None,
        "path": path and str(path),
        "credit": table.credit,
        "url": address(table),
        "bytes": table.bytes,
        "sha256": table.sha256,
    }


def _overview() -> list[Row]:
    members = groups()
    return [
        {"name": name, "tables": len(members[name]), "summary": c.summary, "credit": c.credit}
        for name, c in COLLECTIONS.items()
    ]
