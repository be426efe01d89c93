"""One function over many files: in this process, on local processes or on a Dask cluster.

Items go to the workers in batches. When a worker dies, each item of its batch is tried again
alone, so only an item that kills a second worker is given up.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, TextIO, TypeVar

from binutils.diagnostics import BinutilsError, FormatError
from binutils.forensics.executor.pool import Batch, Pool
from binutils.parallel import worker_count

Item = TypeVar("Item")
Result = TypeVar("Result")

# Costs are in bytes hashed, about a nanosecond each. Less than this is done before workers start.
WORTH_WORKERS = 100_000_000
_BATCH_COST = 16_000_000
_BATCH_ITEMS = 256


class Failure(NamedTuple):
    """Stands in for the result of an item that raised an exception or killed its worker."""

    cause: str


class Executor:
    """`scheduler` is a Dask scheduler's address; without one, up to `jobs` local processes run.

    A progress bar is drawn on `progress` if that is a terminal.
    """

    def __init__(
        self, scheduler: str | None = None, jobs: int | None = None, progress: TextIO | None = None
    ) -> None:
        self.scheduler = scheduler
        self.jobs = jobs or worker_count()
        self._progress = progress
        self._bar: Any = None

    def locate(self, path: str) -> str:
        """The path by which a worker finds a file. A cluster has its own working directory."""
        # Not abspath, which would shorten "link/.." to the wrong directory.
        return path if self.scheduler is None else os.path.join(os.getcwd(), path)

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], costs: Sequence[int]
    ) -> Generator[Result | Failure, None, None]:
        """The results in the order of `items`. Closing the generator stops the workers.

        The function, items and results must pickle. `costs` are rough nanoseconds an item.
        """
        attempt = partial(_attempt, function)
        batches = list(_batches(items, costs))
        pool = self._pool(min(self.jobs, len(batches)), sum(costs))
        self._bar = _progress_bar(self._progress, len(items))
        try:
            results = map(attempt, items) if pool is None else _gather(pool, attempt, batches)
            for result in results:
                yield result
                if self._bar is not None:
                    self._bar.update()
        finally:
            if pool is not None:
                pool.close()
            if self._bar is not None:
                self._bar.close()
                self._bar = None

    def run(
        self, function: Callable[[Item], Result], items: Sequence[Item], costs: Sequence[int]
    ) -> list[Result | Failure]:
        """`map`, with all the results at once."""
        with closing(self.map(function, items, costs)) as results:
            return list(results)

    def clear_progress(self) -> None:
        """Call before writing to the terminal. The bar comes back with its next update."""
        if self._bar is not None:
            self._bar.clear()

    def _pool(self, workers: int, cost: int) -> Pool | None:
        if self.scheduler is not None:
            from binutils.forensics.executor.cluster import ClusterPool

            return ClusterPool(self.scheduler)
        if self.jobs == 1 or cost < WORTH_WORKERS:
            return None
        from binutils.forensics.executor.local import LocalPool

        return LocalPool(workers)


def _attempt(function: Callable[[Item], Result], item: Item) -> Result | Failure:
    try:
        return function(item)
    except FormatError as error:
        return Failure(error.cause)
    except BinutilsError as error:
        return Failure(str(error))
    except OSError as error:
        return Failure(error.strerror or str(error))
    except MemoryError:
        return Failure("out of memory")
    except Exception as error:
        return Failure(f"internal error: {error!r}")


def _batches(items: Sequence[Any], costs: Sequence[int]) -> Iterator[Batch]:
    start = total = 0
    for stop, cost in enumerate(costs, 1):
        total += cost
        if total >= _BATCH_COST or stop - start == _BATCH_ITEMS or stop == len(items):
            yield Batch(start, list(items[start:stop]))
            start, total = stop, 0


def _gather(pool: Pool, function: Callable[[Any], Any], batches: list[Batch]) -> Iterator[Any]:
    waiting = deque(batches)
    done: dict[int, Any] = {}
    position, count = 0, sum(len(batch.items) for batch in batches)
    while position < count:
        while waiting and pool.has_room(waiting[0]):
            pool.submit(function, waiting.popleft())
        while position in done:
            yield done.pop(position)
            position += 1
        for batch, outcome in pool.collect() if position < count else ():
            if not isinstance(outcome, str):
                done.update(enumerate(outcome, batch.start))
            elif batch.is_retry:
                done[batch.start] = Failure(outcome)
            else:
                waiting.extendleft(reversed(batch.retries()))


def _progress_bar(stream: TextIO | None, total: int) -> Any:
    if stream is None or not stream.isatty() or total < 2:
        return None
    import threading

    from tqdm import tqdm

    # tqdm's own thread and semaphore are for bars in several processes; both get in a fork's way.
    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())
    return tqdm(total=total, file=stream, unit=" files", leave=False, miniters=1)
