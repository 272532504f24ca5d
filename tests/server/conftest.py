"""A server on each database, and projects at each stage of the loop."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from faultcast.server.settings import ServerSettings
from tests.support import servers
from tests.support.in_process_server import Server
from tests.support.servers import metrics_table


@pytest.fixture(scope="session")
def new_postgresql():
    with servers.postgresql() as new_database:
        yield new_database


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in ("SERVER_DATA", "DATABASE", "MODELS", "TOKEN"):
        monkeypatch.delenv(f"FAULTCAST_{name}", raising=False)


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    on_postgresql = request.param == "postgresql"
    database = request.getfixturevalue("new_postgresql")() if on_postgresql else None
    return ServerSettings(tmp_path / "data", database)


@pytest.fixture
def start(settings):
    """Starts a server on the test's database, with any settings changed."""
    with ExitStack() as stack:

        def started(token=None, **changes):
            server = Server(replace(settings, **changes), token)
            stack.enter_context(server.api)
            return server

        yield started


@pytest.fixture
def server(start):
    return start()


@pytest.fixture
def shop(server):
    return server.project().create()


@pytest.fixture
def trained(shop):
    """A project with a tested component, a model, and the untested component `new`."""
    shop.upload("old", metrics_table(600, seed=1))
    shop.train()
    shop.upload("new", metrics_table(400, seed=2, tested=False))
    return shop
