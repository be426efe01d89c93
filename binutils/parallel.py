"""Work shared among processes, with the results kept in order."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import BinaryIO, TypeVar

from binutils.diagnostics import BinutilsError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Past this, writing the output is the bottleneck and more workers only take memory.
MAX_WORKERS = 8

# A job is given its number and where the job before it stopped, or None to guess that. It
# returns its output, where it started and where it stopped.
Job = Callable[[int, int | None], tuple[bytes, int, int]]

_TOKEN_SIZE = 8


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MAX_WORKERS)


@contextmanager
def main_module_hidden() -> Iterator[None]:
    """For starting workers. Those that are not forked would run the caller's script once more."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def map_in_order(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map` on all the cores, for a lot of work. Results must be plain values."""
    workers = min(worker_count(), len(items))
    if workers < 2:
        return list(map(function, items))
    if not hasattr(os, "fork"):
        return _map_spawned(function, items, workers)
    parts = [items[first::workers] for first in range(workers)]
    done = map_forked(lambda part: [*map(function, part)], parts)
    # The share of a worker that failed, or could not start, is done here.
    shares = [share or [*map(function, part)] for share, part in zip(done, parts, strict=True)]
    return [shares[index % workers][index // workers] for index in range(len(items))]


def _map_spawned(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> list[Result]:
    import signal
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import current_process

    # A process that is itself a worker may not start others.
    if current_process().daemon:
        return list(map(function, items))
    # Ctrl-C reaches the whole process group; the workers are to end without a traceback.
    quiet = (signal.SIGINT, signal.SIG_DFL)
    with ProcessPoolExecutor(workers, initializer=signal.signal, initargs=quiet) as pool:
        with main_module_hidden():
            results = pool.map(function, items, chunksize=max(1, len(items) // (8 * workers)))
        return list(results)


def map_forked(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result | None]:
    """`map` with a forked process for each item but the first. It starts in a millisecond.

    Results must be plain values. Workers are silent, and that of one that fails or cannot start
    is None.
    """
    import marshal

    workers = []
    for item in items[1:]:
        receive, send = os.pipe()
        if (child := _fork()) is None:
            os.close(receive)
            os.close(send)
            break
        if not child:
            try:
                os.close(receive)
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                with open(send, "wb") as pipe:
                    pipe.write(marshal.dumps(function(item)))  # type: ignore[arg-type]
                os._exit(0)
            finally:
                os._exit(1)
        os.close(send)
        workers.append((child, receive))
    results: list[Result | None] = [function(items[0])]
    for child, receive in workers:
        with open(receive, "rb") as source:
            data = source.read()
        results.append(None if os.waitpid(child, 0)[1] else marshal.loads(data))
    return results + [None] * (len(items) - len(results))


def _fork() -> int | None:
    """None if a limit on processes or memory allows no more."""
    import signal

    if signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
        return None  # We could not learn how it ends, and the setting may be the caller's own.
    try:
        return os.fork()
    except OSError:
        return None


def write_in_turns(stream: BinaryIO, job: Job, count: int, workers: int) -> None:
    """Write the output of `count` jobs in order.

    Forked workers inherit the stream and pass a token round a ring of pipes; who holds it
    writes. A pool would copy hundreds of megabytes back through this process instead.
    """
    workers = min(workers, count)
    if workers < 2 or not hasattr(os, "fork") or not _has_descriptor(stream):
        position = 0
        for number in range(count):
            output, _, position = job(number, position)
            stream.write(output)
        return
    stream.flush()
    pipes = [os.pipe() for _ in range(workers)]
    os.write(pipes[0][1], bytes(_TOKEN_SIZE))
    started = (_fork_worker(stream, job, count, pipes, place) for place in range(1, workers))
    children = list(filter(None, started))
    is_whole = len(children) == workers - 1
    try:
        if is_whole:
            _take_turns(stream, job, count, pipes, 0)
        else:  # Nobody has had the token, so the workers end without writing.
            for end in {end for pipe in pipes for end in pipe}:
                os.close(end)
    finally:
        statuses = [os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children]
    if not is_whole:
        write_in_turns(stream, job, count, len(children) + 1)
        return
    for status in filter(None, statuses):
        if status < 0:
            raise BinutilsError(f"a worker process was ended by signal {-status}")
        raise OSError(status, os.strerror(status))


def _has_descriptor(stream: BinaryIO) -> bool:
    try:
        stream.fileno()
    except OSError:
        return False
    return True


def _fork_worker(
    stream: BinaryIO, job: Job, count: int, pipes: list[tuple[int, int]], place: int
) -> int | None:
    """The worker's exit status is an `errno`."""
    if (child := _fork()) != 0:
        return child
    import errno

    status = errno.EIO
    try:
        _take_turns(stream, job, count, pipes, place)
        status = 0
    except OSError as error:
        status = error.errno or status
    except MemoryError:
        status = errno.ENOMEM
    except KeyboardInterrupt:
        status = errno.EINTR
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(status)


def _take_turns(
    stream: BinaryIO, job: Job, count: int, pipes: list[tuple[int, int]], place: int
) -> None:
    receive, send = pipes[place][0], pipes[(place + 1) % len(pipes)][1]
    # With only its own two ends open, a worker that stops ends the next one's wait.
    for end in {end for pipe in pipes for end in pipe} - {receive, send}:
        os.close(end)
    try:
        for number in range(place, count, len(pipes)):
            output, start, stop = job(number, None)
            token = os.read(receive, _TOKEN_SIZE)
            if not token:
                return
            if (true_start := int.from_bytes(token)) != start:
                output, _, stop = job(number, true_start)
            stream.write(output)
            stream.flush()
            if number + 1 < count and not _pass_on(send, stop):
                return
    finally:
        os.close(receive)
        os.close(send)


def _pass_on(send: int, position: int) -> bool:
    """False if the next worker has failed; its exit status says why."""
    try:
        os.write(send, position.to_bytes(_TOKEN_SIZE))
    except BrokenPipeError:
        return False
    return True
