"""The workers of a Dask cluster. They need this package, and the files at the same paths."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from binutils.diagnostics import BinutilsError
from binutils.forensics.executor.pool import Batch, Outcome, run_batch

CONNECT_SECONDS = 10
# How long a cluster may be without workers: they may be starting, or restarting.
PATIENCE_SECONDS = 60
_POLL_SECONDS = 1
_BATCHES_A_THREAD = 4


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise BinutilsError(
                "a scheduler needs Dask; install pybinutils with its 'cluster' extra"
            ) from None
        self._dask: Any = distributed
        self._address = address
        # What goes wrong is raised as one message; Dask would also log it with tracebacks.
        self._log = logging.getLogger("distributed")
        self._log_level = self._log.level
        self._log.setLevel(logging.CRITICAL + 1)
        self._client = self._connect()
        self._running: dict[Any, Batch] = {}
        self._ended: SimpleQueue[Any] = SimpleQueue()
        self._threads = 1
        self._counted_at = -float("inf")
        self._staffed_at = time.monotonic()

    def _connect(self) -> Any:
        try:
            if not self._address:  # Dask would start a cluster of its own.
                raise ValueError("the address is empty")
            return self._dask.Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            self._log.setLevel(self._log_level)
            raise self._trouble("cannot reach", error) from None

    def _trouble(self, what: str, error: BaseException) -> BinutilsError:
        cause = str(error).partition("\n")[0].partition(". ")[0] or type(error).__name__
        return BinutilsError(f"{what} the scheduler at '{self._address}': {cause}")

    def has_room(self, batch: Batch) -> bool:
        # Dask blames a death on all that the worker held, so a suspect runs alone.
        if batch.is_retry or any(other.is_retry for other in self._running.values()):
            return not self._running
        return len(self._running) < _BATCHES_A_THREAD * self._threads

    def submit(self, function: Callable[[Any], Any], batch: Batch) -> None:
        # As a partial, since Dask would search the items of an argument for tasks.
        task = partial(run_batch, function, batch.items)
        try:
            future = self._client.submit(task, pure=False)
        except Exception as error:
            raise self._trouble("lost", error) from None
        self._running[future] = batch
        future.add_done_callback(self._ended.put)

    def collect(self) -> list[Outcome]:
        self._count_threads()
        try:
            future = self._ended.get(timeout=_POLL_SECONDS)
        except Empty:
            return []
        batch = self._running.pop(future)
        try:
            return [(batch, future.result())]
        except self._dask.KilledWorker:
            return [(batch, "the cluster's workers died on it")]
        except CancelledError as error:
            raise self._trouble("lost", error) from None
        except Exception as error:
            trouble = self._trouble("work failed on", error)
            raise BinutilsError(
                f"{trouble}; is pybinutils installed on all its machines?"
            ) from None

    def _count_threads(self) -> None:
        now = time.monotonic()
        if now - self._counted_at < _POLL_SECONDS:
            return
        self._counted_at = now
        try:
            threads = sum(self._client.nthreads().values())
        except Exception as error:
            raise self._trouble("lost", error) from None
        if threads:
            self._threads, self._staffed_at = threads, now
        elif now - self._staffed_at > PATIENCE_SECONDS:
            raise BinutilsError(
                f"the scheduler at '{self._address}' has had no workers for {PATIENCE_SECONDS} s"
            )

    def close(self) -> None:
        # The scheduler drops the work of a client that leaves.
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)
        self._log.setLevel(self._log_level)
