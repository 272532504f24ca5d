import sys
from contextlib import closing

import pytest

from tests.docs.reader import Reader
from tests.docs.stand_ins import make_stand_ins


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    if sys.platform == "win32":
        pytest.skip("the examples are written for a POSIX shell")
    return make_stand_ins(tmp_path_factory.mktemp("stand-ins"))


@pytest.fixture
def reader(stand_ins, tmp_path, monkeypatch):
    with closing(Reader(stand_ins, tmp_path, monkeypatch)) as reader:
        yield reader
