"""Worker processes on this machine, under any of `multiprocessing`'s start methods.

Each worker has a pipe of its own. The standard pools share one, so a worker that dies breaks or
hangs them all, and they cannot say what it was working on.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any

from binutils.diagnostics import BinutilsError
from binutils.forensics.executor.pool import Batch, Outcome, run_batch
from binutils.parallel import main_module_hidden


class _Worker:
    def __init__(self) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(far_end,), daemon=True)
        self.batch: Batch | None = None
        self.has_started = False
        with far_end, main_module_hidden():
            try:
                self.process.start()
            except OSError as error:
                raise _not_started(error.strerror or str(error)) from error

    def stop(self) -> str:
        """Returns how it ended."""
        self.process.kill()
        self.process.join()
        self.pipe.close()
        code = self.process.exitcode or 0
        return f"signal {-code}" if code < 0 else f"exit status {code}"


class LocalPool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._workers: list[_Worker] = []

    def has_room(self, batch: Batch) -> bool:
        return sum(worker.batch is not None for worker in self._workers) < self._size

    def submit(self, function: Callable[[Any], Any], batch: Batch) -> None:
        if all(worker.batch is not None for worker in self._workers):
            with _interrupts_held():
                self._workers.append(_Worker())
        worker = next(worker for worker in self._workers if worker.batch is None)
        worker.batch = batch
        with suppress(ConnectionError):  # `collect` finds that it has died.
            worker.pipe.send((function, batch.items))

    def collect(self) -> list[Outcome]:
        ready = wait([worker.pipe for worker in self._workers])
        outcomes: list[Outcome] = []
        for worker in [worker for worker in self._workers if worker.pipe in ready]:
            answer = self._receive(worker)
            if answer is not None and worker.batch is not None:
                outcomes.append((worker.batch, answer))
                worker.batch = None
        return outcomes

    def _receive(self, worker: _Worker) -> list[Any] | str | None:
        try:
            answer: list[Any] | None = worker.pipe.recv()
        except (EOFError, OSError):
            self._workers.remove(worker)
            ending = worker.stop()
            if not worker.has_started:
                raise _not_started(ending) from None
            return f"the worker process died on it ({ending})"
        worker.has_started = True
        return answer

    def close(self) -> None:
        with _interrupts_held():
            while self._workers:
                self._workers.pop().stop()


def _not_started(cause: str) -> BinutilsError:
    return BinutilsError(f"a worker process could not start ({cause}); --jobs=1 needs none")


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A new process inherits the mask, so Ctrl-C cannot reach it before it ignores that."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any) -> None:
    # Ctrl-C reaches the whole process group, and is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        threading.Thread(target=_end_with_parent, daemon=True).start()
    except RuntimeError:
        os._exit(1)  # The parent reports it.
    # A command turns collection off, which suits one file but not thousands.
    gc.freeze()
    gc.enable()
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        while True:
            pipe.send(run_batch(*pipe.recv()))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
