import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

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
        return report["failures"], [{**row, "seconds": None} for row in report["results"]]

    monkeypatch.setattr(CellStore, "save", kill_and_save)
    assert run(scheduler=address) == run(jobs=1, store=False)
    assert workers[0].poll() is not None
