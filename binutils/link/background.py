"""Work that another core does while the link goes on."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")

LARGE = 1 << 20  # Work on fewer bytes is not worth a thread.


def begin(work: Callable[[], Result]) -> Callable[[], Result]:
    """The function that it returns waits for the result, or does the work if no thread could.

    `work` should be one call that lets go of the interpreter's lock: compiled passes never do.
    """
    from threading import Thread

    results: list[Result] = []

    def run() -> None:
        with suppress(MemoryError):
            results.append(work())

    def result() -> Result:
        if thread.is_alive():
            thread.join()
        return results[0] if results else work()

    thread = Thread(target=run)
    with suppress(RuntimeError):
        thread.start()
    return result
