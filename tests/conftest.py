"""Fixtures that tests of every part share."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from faultcast.cli.main import main

PUBLIC_FOLDER = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("long", deadline=None, max_examples=5000, database=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("public_data") and not (PUBLIC_FOLDER / "data").is_dir():
        pytest.skip("the public data folder is absent")


@pytest.fixture(scope="session")
def public():
    """The folder with ``data/`` and ``reference/``. Mark its users ``public_data``."""
    return PUBLIC_FOLDER


@pytest.fixture(autouse=True)
def _own_cache_and_no_downloads(tmp_path_factory, monkeypatch):
    # A developer's own FAULTCAST_DATABASE, say, must not lead a test to their data.
    for name in [name for name in os.environ if name.startswith("FAULTCAST_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FAULTCAST_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("FAULTCAST_DATA", str(PUBLIC_FOLDER / "data"))


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process: ``cli("scan", path, "--format", "json").json``."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Run(stopped.value.code, *capsys.readouterr())

    return run
