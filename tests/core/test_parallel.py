import os
import sys
import time
from contextlib import closing

import joblib

from faultcast.core import parallel
from faultcast.core.errors import FaultcastError
from faultcast.core.parallel import parallel_map, stream_map


def test_an_error_or_a_crash_costs_only_its_item():
    found = dict(
        parallel_map(lambda n: os._exit(1) if n == 2 else 6 // n, range(5), jobs=2, isolated=True)
    )
    assert isinstance(found.pop(0), ZeroDivisionError)
    assert isinstance(found.pop(2), FaultcastError)
    assert found == {1: 6, 3: 2, 4: 1}


def test_short_work_stays_in_this_process(monkeypatch):
    monkeypatch.setattr(parallel, "HEAD_START_SECONDS", 60)
    assert {pid for _, pid in parallel_map(lambda _: os.getpid(), range(4), jobs=2)} == {
        os.getpid()
    }


def test_a_worker_joins_work_that_lasts():
    processes = set()
    for _, pid in parallel_map(lambda _: time.sleep(0.05) or os.getpid(), range(2000), jobs=2):
        processes.add(pid)
        if len(processes) == 2:
            break
    assert os.getpid() in processes
    assert len(processes) == 2


def test_an_early_worker_joins_at_once_with_its_module_loaded(monkeypatch):
    monkeypatch.setattr(parallel, "HEAD_START_SECONDS", 600)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    with parallel.early_worker("colorsys", None):
        seen = parallel_map(
            lambda _: time.sleep(0.05) or "colorsys" in sys.modules, range(2000), jobs=2
        )
        with closing(seen):
            assert any(loaded for _, loaded in seen)


def test_a_stream_keeps_its_order_though_this_process_helps():
    found = list(stream_map(lambda n: (n, os.getpid()), iter(range(20)), jobs=2))
    assert [n for n, _ in found] == list(range(20))
    assert len({pid for _, pid in found}) == 2
