from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from faultcast.cli.console import say
from faultcast.cli.store_options import PANEL, StoreOptions, server_extra
from faultcast.server.settings import LARGEST_UPLOAD, ServerSettings

MIB = 2**20


def _limit(meaning: str, most: int | None = None) -> Any:
    return typer.Option(min=1, max=most, metavar="N", help=meaning, rich_help_panel="Limits")


def serve(
    *,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on; 0 picks a free one.")
    ] = 8000,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Serve HTTPS with this PEM certificate.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key.")] = None,
    sample: Annotated[
        float,
        typer.Option(
            min=0,
            max=1,
            metavar="SHARE",
            help="The share of cleared modules to test anyway, at random.",
        ),
    ] = ServerSettings.sample,
    train: Annotated[bool, typer.Option(help="Run background jobs from this process.")] = True,
    store: StoreOptions,
    models: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="FAULTCAST_MODELS",
            help="Keep models in this folder, or in s3://BUCKET/PREFIX.",
            rich_help_panel=PANEL,
        ),
    ] = None,
    max_mib: Annotated[
        int, _limit("MiB in an upload, also once unzipped.", LARGEST_UPLOAD // MIB)
    ] = (ServerSettings.max_bytes // MIB),
    max_rows: Annotated[int, _limit("Rows in an upload.")] = ServerSettings.max_rows,
    max_columns: Annotated[int, _limit("Columns in an upload.")] = ServerSettings.max_columns,
    job_seconds: Annotated[int, _limit("Time for a training.")] = ServerSettings.job_seconds,
    job_mib: Annotated[
        int | None, _limit("Memory for a training. Default: half the machine's.")
    ] = None,
    lease_seconds: Annotated[
        int, _limit("Time until a dead server's job is taken over.")
    ] = ServerSettings.lease_seconds,
) -> None:
    """Run the QA loop as a service, with an API and web pages."""
    settings = store.settings(
        models=models,
        sample=sample,
        max_bytes=max_mib * MIB,
        max_rows=max_rows,
        max_columns=max_columns,
        job_seconds=job_seconds,
        job_bytes=job_mib and job_mib * MIB,
        lease_seconds=lease_seconds,
    )
    with server_extra("serve"):
        from faultcast.server.run import run

    run(
        settings, host, port, partial(say, "note"), certificate=certificate, key=key, run_jobs=train
    )
