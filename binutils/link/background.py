"""Work that other cores do while the link goes on."""

import os
from _thread import LockType, allocate_lock, start_new_thread  # `threading` is slow to import.
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")

LARGE = 1 << 20  # Work on fewer bytes is not worth a thread.


def begin(works: list[Callable[[], Result]]) -> Callable[[], list[Result]]:
    """The function that it returns does what no thread has done, and gives the results.

    Each of `works` should be one call that lets go of the interpreter's lock: compiled passes
    never do. They are taken in order, so the longest should come first.
    """
    untaken = iter(list(enumerate(works)))
    results: dict[int, Result] = {}

    def take_all() -> None:
        with suppress(MemoryError):
            for index, work in untaken:
                results[index] = work()

    def finish() -> list[Result]:
        take_all()
        for busy in threads:
            busy.acquire()
        return [results[i] if i in results else work() for i, work in enumerate(works)]

    # A thread that has no core of its own would take the link's.
    threads: list[LockType] = []
    with suppress(RuntimeError):
        for _ in works[: (os.cpu_count() or 1) - 1]:
            threads.append(_start(take_all))
    return finish


def _start(work: Callable[[], None]) -> LockType:
    """A lock that is held until the work is done."""
    starting, busy = allocate_lock(), allocate_lock()

    def run() -> None:
        with busy:
            starting.release()
            work()

    starting.acquire()
    start_new_thread(run, ())
    starting.acquire()  # The wait hands it the interpreter's lock.
    return busy
