"""The options that send a command's table to a server."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faultcast.core.errors import InputError

if TYPE_CHECKING:
    from faultcast.server.client import Destination

PANEL = "Server"


@dataclass(frozen=True)
class PushOptions:
    push: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Also send the metrics to a project, https://HOST/projects/NAME, "
            "with the token in FAULTCAST_TOKEN.",
            rich_help_panel=PANEL,
        ),
    ] = None
    component: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The component to push to. Default: the repository's folder name.",
            rich_help_panel=PANEL,
        ),
    ] = None
    allow_http: Annotated[
        bool,
        typer.Option(
            "--allow-http", help="Push to another machine without TLS.", rich_help_panel=PANEL
        ),
    ] = False

    def destination(self, repo: Path) -> "Destination | None":
        """Where to push, checked before any long work."""
        if self.push is None:
            if self.component:
                raise InputError("--component says where to push, so it needs --push.")
            return None
        from faultcast.server.client import Destination

        folder = repo.resolve()
        root = next((f for f in (folder, *folder.parents) if (f / ".git").exists()), folder)
        return Destination.parse(
            self.push,
            self.component or root.name.removesuffix(".git"),
            os.environ.get("FAULTCAST_TOKEN", ""),
            allow_http=self.allow_http,
        )
