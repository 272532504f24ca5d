import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from faultcast.core import cluster as dask_map
from faultcast.core.errors import FaultcastError, InputError
from faultcast.evaluation.store import CellStore
from faultcast.workflows.bench import bench
from tests.support.tables import metrics_dataset

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler on loopback, and its two worker processes."""
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with ExitStack() as stack:
        started = stack.enter_context(
            distributed.LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **local)
        )
        command = [sys.executable, "-m", "distributed.cli.dask_worker", started.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", os.fspath(tmp_path)]
        workers = [stack.enter_context(subprocess.Popen(command)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        started.wait_for_workers(2, timeout=120)
        yield started.scheduler_address, workers


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, monkeypatch):
    address, workers = cluster
    save = CellStore.save

    def kill_and_save(*arguments, **origin):
        workers[0].kill()
        save(*arguments, **origin)

    def run(**options):
        report = bench(metrics_dataset(100), ["logistic"], folds=6, **options)
        assert report["failures"] == []
        return [{**row, "seconds": None} for row in report["results"]]

    monkeypatch.setattr(CellStore, "save", kill_and_save)
    assert run(scheduler=address) == run(jobs=1, store=False)
    assert workers[0].wait(30) != 0


@pytest.fixture
def threaded(tmp_path):
    """A cluster on loopback whose one worker is a thread of this process."""
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=os.fspath(tmp_path),
    ) as started:
        yield started


def test_an_error_on_a_worker_costs_only_its_item(threaded):
    found = dict(dask_map.cluster_map(lambda n: 6 // n, range(3), threaded.scheduler_address))
    assert isinstance(found.pop(0), ZeroDivisionError)
    assert found == {1: 6, 2: 3}


def test_losing_every_worker_ends_the_run(threaded, monkeypatch):
    monkeypatch.setattr(dask_map, "NO_WORKERS_SECONDS", 1)
    results = dask_map.cluster_map(abs, range(50), threaded.scheduler_address)
    next(results)
    threaded.sync(threaded.workers[0].close)
    with pytest.raises(FaultcastError, match="no workers"):
        list(results)


def test_losing_the_scheduler_ends_the_run(threaded, monkeypatch):
    monkeypatch.setattr(dask_map, "CONNECT_SECONDS", 1)
    results = dask_map.cluster_map(abs, range(50), threaded.scheduler_address)
    next(results)
    threaded.close()
    with pytest.raises(FaultcastError, match="was lost"):
        list(results)


def test_an_encrypted_address_without_certificates_is_explained(threaded, monkeypatch):
    monkeypatch.setattr(dask_map, "CONNECT_SECONDS", 1)
    address = threaded.scheduler_address.replace("tcp", "tls")
    with pytest.raises(InputError, match="TLS"):
        list(dask_map.cluster_map(abs, [1], address))
