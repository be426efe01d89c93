"""One run from beginning to end."""

import os
import threading
import time
from importlib.util import find_spec
from typing import TYPE_CHECKING, Final, NamedTuple

from binutils.diagnostics import BinutilsError, UsageError
from binutils.run.loader.modules import read_elf
from binutils.run.settings import MAX_MEMORY, MIN_MEMORY, Ended, LoadError, Settings
from binutils.text import escape

if TYPE_CHECKING:
    from binutils.run.process import Process

_PATIENCE: Final = 0.05  # Seconds between looks at the keyboard and the clock.


class Outcome(NamedTuple):
    status: int
    signal: int
    instructions: int | None


def run(settings: Settings) -> Outcome:
    _check(settings)
    if find_spec("unicorn") is None:
        raise LoadError("running programs needs unicorn: pip install 'pybinutils[run]'")
    from binutils.run.linux.signals import SIGXCPU
    from binutils.run.process import Process

    process = Process(read_elf(settings.program), settings)
    ended = _supervise(process, settings.timeout)
    if ended is None:
        ended = Ended(signal=SIGXCPU, cause=f"stopped at the limit of {settings.timeout:g} seconds")
    if process.memory.has_met_limit:
        process.notice(f"the program was refused memory beyond {settings.memory:,} bytes")
    if ended.cause:
        lines = "".join(escape(line) + "\n" for line in ended.cause.split("\n"))
        settings.report(f"pyelfrun: {escape(settings.program)}: {lines}")
    if settings.shows_map:
        from binutils.run.reports.memory_map import memory_map

        settings.report(memory_map(process))
    return Outcome(ended.status, ended.signal, process.cpu.executed if settings.counts else None)


def _check(settings: Settings) -> None:
    if not MIN_MEMORY <= settings.memory <= MAX_MEMORY:
        raise UsageError(
            f"the memory limit must be from {MIN_MEMORY >> 20}M to {MAX_MEMORY >> 30}G"
        )
    if settings.sysroot and not os.path.isdir(settings.sysroot):
        raise UsageError(f"the sysroot '{settings.sysroot}' is no folder")
    words = [*settings.arguments, *settings.environment, *settings.environment.values()]
    if any("\0" in word for word in words):
        raise UsageError("an argument or a variable holds a NUL character")


def _start(worker: threading.Thread) -> None:
    try:
        worker.start()
    except RuntimeError as error:
        cause = "a limit on processes or memory allows the emulator no thread"
        raise BinutilsError(cause) from error


def _supervise(process: "Process", timeout: float | None) -> Ended | None:
    """None if time ran out. Python cannot see Ctrl-C in a thread that unicorn keeps busy."""
    results: list[Ended | BinutilsError | OSError | MemoryError] = []

    def work() -> None:
        try:
            results.append(process.run())
        except (Ended, BinutilsError, OSError, MemoryError) as error:
            results.append(error)

    worker = threading.Thread(target=work, daemon=True)
    deadline = float("inf") if timeout is None else time.monotonic() + timeout
    try:
        _start(worker)
        while worker.is_alive() and time.monotonic() < deadline:
            worker.join(_PATIENCE)
        if worker.is_alive():
            return None
    finally:
        # One that waits for input is left behind, and ends when that comes.
        for _ in range(4):
            if worker.is_alive():
                process.stop()
                worker.join(_PATIENCE)
    result = results[0] if results else BinutilsError("the emulator failed")
    if not isinstance(result, Ended):
        raise result
    return result
