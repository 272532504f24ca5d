"""What a program or a call costs, its children included. Needs Linux or macOS."""

import gc
import multiprocessing
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import psutil

FAULTCAST = [sys.executable, "-m", "faultcast"]
MOST_RUNS = 5
_RSS_BYTES = 1 if sys.platform == "darwin" else 1024

# A program's peak memory starts at its parent's size, so a small process starts it.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss)
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    """Seconds, and the peak memory of the largest process."""

    cpu: float
    wall: float
    megabytes: float


def program_cost(*command):
    done = subprocess.run(
        [sys.executable, "-IS", "-c", _LAUNCHER, *command], capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed: {done.stderr}")
    cpu, wall, peak = map(float, done.stdout.split())
    return Cost(cpu, wall, peak * _RSS_BYTES / 1e6)


def call_cost(call):
    """The peak memory is that of this process so far: measure in a new one, smallest first."""
    process = psutil.Process()
    gc.collect()
    children, own, wall = children_cpu(process), time.process_time(), time.perf_counter()
    call()
    own, wall = time.process_time() - own, time.perf_counter() - wall
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(own + children_cpu(process) - children, wall, peak * _RSS_BYTES / 1e6)


def children_cpu(process):
    """CPU seconds of a process's descendants, ended or still running, in steps of 10 ms."""
    times = process.cpu_times()
    seconds = times.children_user + times.children_system
    for child in process.children():
        try:
            seconds += sum(child.cpu_times()[:2]) + children_cpu(child)
        except psutil.NoSuchProcess:
            return children_cpu(process)
    # A child that was reaped meanwhile is in neither sum.
    return seconds if process.cpu_times()[2:4] == times[2:4] else children_cpu(process)


def least(measure, seconds):
    """The least of several runs, if they fit into that much CPU time."""
    costs = [measure()]
    while len(costs) < MOST_RUNS and costs[0].cpu * (len(costs) + 1) < seconds:
        costs.append(measure())
    return Cost(*map(min, zip(*costs, strict=True)))


def in_new_process(function, *arguments):
    """Call a function in a copy of one process that has imported only scikit-learn."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["sklearn.ensemble"])
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(function, *arguments).result()
