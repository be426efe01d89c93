"""Whole-process measurements."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

# Either of these slows Python programs in a way that users never see.
_UNUSUAL = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in _UNUSUAL} | {
    "LC_ALL": "C",
    "OPENBLAS_NUM_THREADS": "1",  # Or numpy would start threads that no peer has a use for.
}


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float  # Of the largest process.
    printed: int
    is_cut_short: bool


def measure(command, output, statuses=(0,), limit=0):
    """Run a command with its output going to the file `output`, for `limit` seconds at most."""
    with open(output, "wb") as stream:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=subprocess.DEVNULL,
            env=ENVIRONMENT,
            process_group=0,
        )
        signal.signal(signal.SIGALRM, lambda *_: _stop(process))
        signal.setitimer(signal.ITIMER_REAL, limit)
        try:
            _, status, usage = os.wait4(process.pid, 0)
        except KeyboardInterrupt:
            _stop(process)
            raise
        wall = time.perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    is_cut_short = 0 < limit <= wall
    if process.returncode not in statuses and not is_cut_short:
        raise subprocess.CalledProcessError(process.returncode, list(map(str, command[:8])))
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(wall, cpu, usage.ru_maxrss / 1024, os.path.getsize(output), is_cut_short)


def _stop(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
