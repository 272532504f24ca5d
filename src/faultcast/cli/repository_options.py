"""Options that every command on a repository takes."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

PANEL = "Repository"

RepositoryArgument = Annotated[
    Path, typer.Argument(metavar="[REPO]", help="A git repository, or any folder in one.")
]
RevisionOption = Annotated[
    str,
    typer.Option(metavar="REV", help="Read the history up to this commit.", rich_help_panel=PANEL),
]
IncludeOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATTERN",
        help="Only these paths, written as in .gitignore. May be repeated.",
        rich_help_panel=PANEL,
    ),
]
ExcludeOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATTERN", help="Leave out these paths. May be repeated.", rich_help_panel=PANEL
    ),
]
BugsOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="An export of bugs from Jira or GitHub: commits that name one are fixes.",
        rich_help_panel=PANEL,
    ),
]
CacheDirOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER",
        help="Keep the cache here. Default: FAULTCAST_CACHE, or your cache folder.",
        rich_help_panel=PANEL,
    ),
]
NoCacheOption = Annotated[
    bool,
    typer.Option("--no-cache", help="Neither read nor write the cache.", rich_help_panel=PANEL),
]


@dataclass(frozen=True)
class RepositoryOptions:
    include: IncludeOption = None
    exclude: ExcludeOption = None
    bugs: BugsOption = None
    cache_dir: CacheDirOption = None
    no_cache: NoCacheOption = False

    def inputs(self, output: Path | None, *repos: Path) -> list[Path]:
        """The files that ``output`` must not replace: settings, and each export of bugs."""
        if output is None or not os.path.isfile(output):  # noqa: PTH113 (this one never raises)
            return []
        from faultcast.workflows.repository import settings_files

        return list(settings_files(repos, self.bugs))

    def arguments(self) -> dict[str, Any]:
        """The settings that these flags stand for, as keyword arguments of a workflow."""
        return {
            "include": self.include,
            "exclude": self.exclude,
            "bugs": self.bugs,
            "cache_dir": self.cache_dir,
            "cache": False if self.no_cache else None,
        }
