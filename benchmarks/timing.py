"""Whole-process measurements."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

# Either of these slows Python programs in a way that users never see.
_UNUSUAL = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in _UNUSUAL} | {"LC_ALL": "C"}


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float  # Of the largest process.


def measure(command, output, statuses=(0,)):
    """Run a command once with its output going to the file `output`."""
    with open(output, "wb") as stream:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=stream, stderr=subprocess.DEVNULL, env=ENVIRONMENT
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"{command} ended with status {process.returncode}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def fastest(command, output, runs, statuses=(0,)):
    """The best of several runs; one is enough for a command that takes many seconds."""
    first = measure(command, output, statuses)
    more = 0 if first.wall > 8 else runs - 1
    return min([first, *(measure(command, output, statuses) for _ in range(more))])
