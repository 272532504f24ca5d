"""Servers on loopback, and what their requests and jobs cost them."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from functools import cache, partial
from itertools import count
from statistics import fmean

import polars as pl
import psutil

from benchmarks.timings.cost import Cost, children_cpu
from tests.support.servers import ProjectCalls, ServerProcess, wait_for

# Another process's CPU time is known only to 10 ms, so quick requests are timed in bulk.
BULK_SECONDS = 0.2
# Fewer than the jobs that may wait at once.
_BATCH = 19
_SAMPLE_SECONDS = 0.02
_UPLOAD_ROWS = 100_000
_RECIPE = "logistic"

RUNNING = ExitStack()
serial = count(1).__next__


def server_cost(server, work):
    """The CPU time and memory of the server and its jobs, and the wall time at the client."""
    process = psutil.Process(server.process.pid)

    def timed():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    before, peak = _cpu(process), 0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(timed)
        while True:
            ended = wait([running], _SAMPLE_SECONDS).done
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()]
                peak = max(peak, *(member.memory_info().rss for member in family))
            if ended:
                return Cost(_cpu(process) - before, running.result(), peak / 1e6)


def request_cost(prepare, inputs):
    """``prepare`` takes a project's server, does any groundwork, and returns one request."""
    return [_mean_cost(prepare, serving(modules)) for modules in inputs]


def _mean_cost(prepare, server):
    def send_all(requests):
        for request in requests:
            if (reply := request()).is_error:
                raise RuntimeError(
                    f"{reply.request.url} answered {reply.status_code}: {reply.text}"
                )

    def batch(size):
        return server_cost(server, partial(send_all, [prepare(server) for _ in range(size)]))

    # The first request may compile a template or a query, so it counts only if it is long.
    if (first := batch(1)).cpu > BULK_SECONDS:
        return first
    size, costs = min(_BATCH, int(BULK_SECONDS / (first.cpu or 0.01))), []
    while sum(cost.cpu for cost in costs) < BULK_SECONDS:
        costs.append(batch(size))
    cpu, wall, megabytes = zip(*costs, strict=True)
    return Cost(fmean(cpu) / size, fmean(wall) / size, max(megabytes))


@cache
def stocked(modules):
    """A data folder and its token. The project has a model, and half its modules are tested."""
    table, folder = pl.read_csv(modules.path), modules.kept / "stocked"
    tested, untested = table[: len(table) // 2], table[len(table) // 2 :].drop("defective")
    with ServerProcess(folder) as server:
        project = ProjectCalls(server.api).create()
        for number, part in enumerate(tested.iter_slices(_UPLOAD_ROWS)):
            project.upload(f"tested{number}", part)
        project.train(_RECIPE)
        for number, part in enumerate(untested.iter_slices(_UPLOAD_ROWS)):
            project.upload(f"untested{number}", part)
        _wait_for_jobs(project)
        (modules.kept / "model").write_bytes(project.send("GET", "/models/1/file").content)
    return folder, server.token


@cache
def serving(modules):
    """It runs no jobs, so that a request which asks for one is timed alone."""
    folder, token = stocked(modules)
    copy = shutil.copytree(folder, modules.kept / "serving")
    server = RUNNING.enter_context(ServerProcess(copy, "--no-train", token=token))
    server.table = pl.read_csv(modules.path).drop("defective")
    server.project = ProjectCalls(server.api)
    # This loads the model.
    server.project.call("POST", "/score", json={"rows": server.table[:1].to_dicts()})
    return server


def start_cost(inputs):
    """From starting ``serve`` to its first answer."""
    costs = []
    for modules in inputs:
        folder, token = stocked(modules)
        start = time.perf_counter()
        with ServerProcess(folder, token=token) as server:
            server.api.get("/me").raise_for_status()
            process = psutil.Process(server.process.pid)
            wall = time.perf_counter() - start
            costs.append(Cost(_cpu(process), wall, process.memory_info().rss / 1e6))
    return costs


def training_cost(recipe, inputs):
    """From asking for a model until every job that follows has ended."""

    def train(project):
        project.train(recipe)
        _wait_for_jobs(project)

    costs = []
    for table in inputs:
        server = _training_server(table)
        project = ProjectCalls(server.api, f"project{serial()}").create()
        project.upload("tested", table.path.read_bytes())
        costs.append(server_cost(server, partial(train, project)))
    return costs


@cache
def _training_server(table):
    return RUNNING.enter_context(ServerProcess(table.kept / "training"))


def _wait_for_jobs(project):
    wait_for(lambda: all(job["finished_at"] for job in project.get("/jobs")), "the jobs")


def _cpu(process):
    return sum(process.cpu_times()[:2]) + children_cpu(process)
