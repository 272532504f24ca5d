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
    # A child's peak memory starts at its parent's size, so a small process starts the command.
    figures = subprocess.check_output(
        [sys.executable, "-I", __file__, *command], env={**os.environ, **(environment or {})}
    )
    return Cost(*map(float, figures.split()))


if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
    unit = 1 if sys.platform == "darwin" else 1024
    print(
        usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss * unit / 1e6
    )
    sys.exit(bool(status))
