"""Starting a server process."""

import logging
import socket
import ssl
from collections.abc import Callable
from pathlib import Path

import uvicorn

from faultcast.core.errors import InputError, describe
from faultcast.server.addresses import is_loopback
from faultcast.server.app import create_app
from faultcast.server.loop.tokens import first_token
from faultcast.server.service import Service
from faultcast.server.settings import ServerSettings

SHUTDOWN_SECONDS = 30


def run(
    settings: ServerSettings,
    host: str,
    port: int,
    tell: Callable[[str], None],
    *,
    certificate: Path | None = None,
    key: Path | None = None,
    run_jobs: bool = True,
) -> None:
    """Serve until told to stop."""
    if key and not certificate:
        raise InputError("--key needs --certificate.")
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    with _listen(host, port) as listener:
        service = Service(settings)
        service.database.migrate()
        service.files.check()
        config = uvicorn.Config(
            create_app(service, run_jobs=run_jobs),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
            ssl_certfile=certificate,
            ssl_keyfile=key,
        )
        try:
            config.load()
        except (ssl.SSLError, OSError) as error:
            raise InputError(
                f"Cannot use the certificate {certificate}: {describe(error)}"
            ) from error
        # Last, so that the one sight of it is not lost in a start that fails.
        if token := first_token(service.database):
            tell(f"The admin token, shown only now: {token}")
        if not (certificate or is_loopback(host)):
            tell("Tokens cross the network unencrypted unless a TLS proxy stands in front.")
        name = f"[{host}]" if ":" in host else host
        address = f"http{'s' if certificate else ''}://{name}:{listener.getsockname()[1]}"
        tell(f"Serving on {address} from {service.database.address}")
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}.") from error
    # Connections inherit this. Without it, each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
