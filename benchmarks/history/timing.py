"""The cost of one command, its children included. Needs a POSIX system."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

FAULTCAST = [sys.executable, "-m", "faultcast"]


class Cost(NamedTuple):
    """``megabytes`` is the peak of the largest process."""

    cpu: float
    wall: float
    megabytes: float


def cost(*command, environment=None):
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, env={**os.environ, **(environment or {})}
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(
        usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss * unit / 1e6
    )
