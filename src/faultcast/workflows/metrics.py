"""Measure the code in a file, a folder or a repository."""

from pathlib import Path
from typing import Any

from faultcast.core.errors import InputError, listed, unknown_name
from faultcast.core.files import StrPath
from faultcast.core.report import Column, Report, Row, Table
from faultcast.datasets.source_trees import CommittedTree, DiskTree, open_tree
from faultcast.history.file_kinds import classify_paths, within_scope
from faultcast.history.records import Kind
from faultcast.source.inheritance import inheritance
from faultcast.source.languages import LANGUAGES, ending_of
from faultcast.source.measure import MAX_SOURCE_BYTES
from faultcast.source.records import LEVELS, FileMetrics, Level, Units

_SHOWN = 20
_NAME = Column("name", "Name")
_PLACE = [Column("path", "File", "path"), Column("line", "Line", "count")]
_SIZE = [
    Column("code_lines", "Code", "count"),
    Column("cyclomatic", "Cyclomatic", "count"),
    Column("cognitive", "Cognitive", "count"),
]
COLUMNS: dict[Level, list[Column]] = {
    "file": [
        Column("path", "File", "path"),
        *_SIZE,
        Column("functions", "Functions", "count"),
        Column("comment_share", "Comments", "percent"),
    ],
    "class": [
        _NAME,
        *_PLACE,
        *(
            Column(key, key.upper(), "count")
            for key in ("wmc", "nom", "rfc", "cbo", "lcom", "dit", "noc")
        ),
    ],
    "function": [
        _NAME,
        Column("owner", "In"),
        *_PLACE,
        *_SIZE,
        Column("nesting", "Nesting", "count"),
    ],
}


def metrics(
    path: StrPath = ".",
    level: str = "file",
    *,
    revision: str | None = None,
    everything: bool = False,
    **settings: Any,
) -> Report:
    """Code metrics, with one row for each file, class or function.

    Parameters
    ----------
    path
        A file, a folder or a repository. Files that git ignores are left out.
    level
        ``file``, ``class`` or ``function``.
    revision
        Measure this commit, not the files on disk. A bare repository is measured at ``HEAD``.
    everything
        Also measure vendored and generated files.
    settings
        ``include``, ``exclude`` and the cache's settings, over those of the settings file.

    Examples
    --------
    >>> metrics(__file__, "function")["rows"][0]["name"]
    'metrics'
    """
    if (chosen := next((known for known in LEVELS if known == level.lower()), None)) is None:
        raise unknown_name("level", level, LEVELS)
    tree = open_tree(Path(path), revision, **settings)
    kinds, notes = _choose_files(tree, Path(path), everything)
    measured = dict(zip(kinds, tree.measure(list(kinds)), strict=True))
    files = {name: file for name, file in measured.items() if file}
    if unread := [name for name in measured if name not in files]:
        limit = f"{MAX_SOURCE_BYTES >> 20} MiB"
        notes.append(f"Not measured, being binary, missing or over {limit}: {listed(unread)}.")
        if not files:
            raise InputError(notes[-1])
    if flawed := [name for name, file in files.items() if file.file["parse_errors"].any()]:
        notes.append(
            f"{len(flawed):,} of {len(files):,} files have syntax that the parser could not read, "
            f"and are measured around it: {listed(flawed, 3)}."
        )
    rows = _rows(files, kinds, chosen)
    order = "wmc" if chosen == "class" else "cyclomatic"
    return Report(
        "metrics",
        f"Code metrics by {chosen}" + (f", at {tree.revision[:7]}" if tree.revision else ""),
        {"level": chosen, "revision": tree.revision, "files_with_parse_errors": len(flawed)},
        [Table("rows", rows, COLUMNS[chosen], shown=_SHOWN, ranked_by=order)],
        notes=notes,
    )


def _choose_files(
    tree: DiskTree | CommittedTree, path: Path, everything: bool
) -> tuple[dict[str, Kind], list[str]]:
    """The source files to measure, each with its kind, and notes on those left out."""
    paths = [name for name in tree.files if ending_of(name)]
    if not paths:
        endings = listed(sorted(LANGUAGES), len(LANGUAGES))
        raise InputError(f"{path} holds no source that can be measured. Known endings: {endings}.")
    if path.is_dir():
        paths = [
            name
            for name, kept in zip(paths, within_scope(paths, tree.settings), strict=True)
            if kept
        ]
        if not paths:
            raise InputError(f"The include and exclude patterns leave no source file in {path}.")
    codes, _ = classify_paths(paths, tree.attributes(), tree.settings)
    kinds = dict(zip(paths, map(Kind, codes.tolist()), strict=True))
    own: dict[str, Kind] = {
        name: kind for name, kind in kinds.items() if kind not in (Kind.VENDORED, Kind.GENERATED)
    }
    if everything or len(own) in (0, len(kinds)):
        return kinds, []
    others = [name for name in kinds if name not in own]
    return own, [f"Left out as vendored or generated (see --all): {listed(others, 3)}."]


def _rows(files: dict[str, FileMetrics], kinds: dict[str, Kind], level: Level) -> list[Row]:
    units = Units.joined(level, [file.units(level) for file in files.values()])
    paths = [path for path, file in files.items() for _ in file.units(level).names]
    numbers = units.columns()
    if level == "class":
        numbers |= inheritance(list(files), list(files.values()))
    columns: dict[str, list[Any]] = {
        "path": paths,
        "name": [path.rpartition("/")[2] for path in paths] if level == "file" else units.names,
        **({} if level == "file" else {"owner": units.owners}),
        "language": [files[path].language for path in paths],
        "kind": [kinds[path].name.lower() for path in paths],
        **{name: values.tolist() for name, values in numbers.items()},
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
