from typing import Annotated, Literal

import typer

from faultcast.cli.output import FormatOption, Output
from faultcast.cli.store_options import StoreOptions, server_extra


def tokens(
    *,
    create: Annotated[
        str | None, typer.Option(metavar="NAME", help="Make a token for this person or job.")
    ] = None,
    access: Annotated[
        Literal["read", "write", "admin"], typer.Option(help="What a new token may do.")
    ] = "read",
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="Confine a new token to this project.")
    ] = None,
    revoke: Annotated[
        int | None, typer.Option(min=1, max=2**63 - 1, metavar="ID", help="End this token.")
    ] = None,
    store: StoreOptions,
    format: FormatOption = None,
) -> None:
    """List, make and revoke a server's tokens. It needs the database, and no token."""
    destination = Output(format)
    with server_extra("tokens"):
        from faultcast.server.administration import manage_tokens

    destination.write(manage_tokens(store.settings(), create, access, project, revoke))
