"""Turn repositories into a labelled, time-correct table."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from faultcast.core.errors import FaultcastError, InputError, unknown_name
from faultcast.core.files import StrPath, check_writable
from faultcast.core.progress import track
from faultcast.core.report import Column, Report, Table
from faultcast.core.settings import expand_home
from faultcast.datasets.bug_exports import read_bug_ids
from faultcast.datasets.mined.columns import distinct_names, joined, label_counts
from faultcast.datasets.tables.write import table_format, write_table
from faultcast.history.own_files import OwnFiles
from faultcast.history.repository import open_repository
from faultcast.workflows.repository import load_history, settings_files

LEVELS = ("commit", "file", "function")
_COLUMNS = [
    Column("repository", "Repository", "path"),
    *(Column(key, key.title(), "count") for key in ("rows", "defective", "clean", "unknown")),
]


def mine(
    repos: StrPath | Sequence[StrPath],
    output: StrPath,
    level: str = "commit",
    *,
    revision: str = "HEAD",
    at: str | Sequence[str] = (),
    tags: str | None = None,
    authors: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Report:
    """Write one table of commits, files or functions that ``train`` and ``evaluate`` take.

    Nothing is written unless every repository could be read.

    Parameters
    ----------
    output
        A file whose name ends in .csv, .tsv, .parquet or .arff. It may not be a settings file
        or an export of bugs.
    at, tags
        When to look at files or functions: ISO dates or revisions, and a pattern of tags. By
        default once a year, and at the last commit.
    authors
        Add each commit's author, by name and address.
    jobs, scheduler
        Processes to use on this machine, or the address of a Dask scheduler whose workers see
        the repositories under the same paths.
    settings
        Any key of the settings file, such as ``bugs`` or ``include``.
    """
    moments = [at] if isinstance(at, str) else list(at)
    request = _Request(level.lower(), revision, moments, tags, authors, _absolute(settings))
    folders = _folders([repos] if isinstance(repos, str | os.PathLike) else repos, scheduler)
    check_writable(Path(output), settings_files(folders, request.settings.get("bugs")))
    table_format(output)
    if len(folders) > 1 and (bugs := request.settings.get("bugs")):
        _refuse_shared_numbers(bugs)
    names = distinct_names(folders)
    mined = _mine_each(request, folders, names, jobs, scheduler)
    notes = [
        f"{name}: {note}" if len(names) > 1 else note
        for name, (_, own) in zip(names, mined, strict=True)
        for note in own
    ]
    if not any(table.height for table, _ in mined):
        raise InputError(" ".join([*notes, "Nothing was written."]))
    table = joined([table for table, _ in mined], names)
    write_table(table, output)
    return Report(
        "mine",
        f"Wrote {table.height:,} rows of {table.width} columns to {output}",
        {"output": str(output), "level": request.level, "columns": table.columns},
        [Table("repositories", label_counts(table), _COLUMNS)],
        ["A label is unknown where a year has not yet passed in which to find a bug."],
        notes,
    )


@dataclass(frozen=True)
class _Request:
    level: str
    revision: str
    at: list[str]
    tags: str | None
    authors: bool
    settings: dict[str, Any]
    jobs: int | None = None

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise unknown_name("level", self.level, LEVELS)
        if self.level == "commit" and (self.at or self.tags is not None):
            raise InputError("--at and --tags need --level file or --level function.")
        if self.level != "commit" and self.authors:
            raise InputError("--authors needs --level commit.")

    def __call__(self, folder: Path) -> tuple[pl.DataFrame, list[str]]:
        repository = replace(open_repository(folder), jobs=self.jobs)
        history = load_history(OwnFiles(repository), self.revision, **self.settings)
        notes = list(history.notes)
        if self.level == "commit":
            from faultcast.datasets.mined.commits import commit_table

            table = commit_table(history, authors=self.authors)
        else:
            from faultcast.datasets.mined.moments import find_moments
            from faultcast.datasets.mined.snapshots import snapshot_table

            moments, remarks = find_moments(history, self.at, self.tags)
            notes += remarks
            table = snapshot_table(history, moments, "file" if self.level == "file" else "function")
        if not table.height:
            notes.append(f"There is no {self.level} of product code to make a row from.")
        elif not history.commits.is_fix.any():
            notes.append(
                "No commit counts as a fix, so no row is defective. See `faultcast fixes`."
            )
        return table, notes


def _absolute(settings: dict[str, Any]) -> dict[str, Any]:
    """A worker may have been started in another folder."""
    paths = {key: settings[key] for key in ("bugs", "cache_dir") if settings.get(key)}
    return settings | {key: expand_home(path).absolute() for key, path in paths.items()}


def _refuse_shared_numbers(bugs: Path) -> None:
    if number := next(filter(str.isdigit, read_bug_ids(bugs)[0]), None):
        raise InputError(
            f"{bugs.name} holds ids such as #{number}, which mean another issue in each "
            "repository. Mine them one at a time, or set bugs in each one's settings file."
        )


def _folders(repos: Sequence[StrPath], scheduler: str | None) -> list[Path]:
    """Each repository once. A wrong path is found before the long work, where that is possible."""
    if not repos:
        raise InputError("Name at least one repository.")
    roots = (Path(repo).absolute() if scheduler else open_repository(repo).root for repo in repos)
    return list(dict.fromkeys(roots))


def _mine_each(
    request: _Request,
    folders: list[Path],
    names: list[str],
    jobs: int | None,
    scheduler: str | None,
) -> list[tuple[pl.DataFrame, list[str]]]:
    if jobs and not scheduler:
        request = replace(request, jobs=max(jobs // len(folders), 1))
    if len(folders) == 1 and not scheduler:
        return [request(folders[0])]
    from faultcast.core.parallel import parallel_map

    mined = {}
    with closing(parallel_map(request, folders, jobs=jobs, scheduler=scheduler)) as results:
        for position, result in track(results, "Mining repositories", len(folders)):
            if isinstance(result, FaultcastError):
                kind = InputError if isinstance(result, InputError) else FaultcastError
                raise kind(f"{names[position]}: {result}") from result
            if isinstance(result, Exception):
                raise result
            mined[position] = result
    return [mined[position] for position in range(len(folders))]
