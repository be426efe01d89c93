"""The scan of many files and trees, on an executor."""

import os
from collections.abc import Generator, Iterable
from contextlib import closing

from binutils.forensics.executor import Executor, Failure
from binutils.forensics.scan.files import NOT_ELF, NOT_ORDINARY, scan_if_elf
from binutils.forensics.scan.record import Scan, ScanError
from binutils.forensics.walk import Entry, walk
from binutils.words import listed

Path = str | os.PathLike[str]

# In the executor's unit, in which a byte costs one.
_COST_OF_A_FILE = 100_000


def scan_paths(
    paths: Path | Iterable[Path], executor: Executor | None = None
) -> Generator[Scan | ScanError, None, None]:
    """A result for each ELF file in or below `paths`, in the order of a sorted walk."""
    executor = executor or Executor()
    entries = [entry for root in listed(paths) for entry in walk(root) if _is_wanted(entry)]
    files = [entry for entry in entries if entry.kind == "file"]
    tasks = [(executor.locate(entry.path), not entry.relative) for entry in files]
    costs = [entry.size + _COST_OF_A_FILE for entry in files]
    with closing(executor.map(scan_if_elf, tasks, costs)) as results:
        for entry in entries:
            if entry.kind != "file":
                yield ScanError(entry.path, entry.error or NOT_ORDINARY)
            elif isinstance(result := next(results), Failure):
                yield ScanError(entry.path, result.cause)
            elif result is not None:
                yield result._replace(path=entry.path)
            elif not entry.relative:
                yield ScanError(entry.path, NOT_ELF)


def _is_wanted(entry: Entry) -> bool:
    if not entry.relative:
        return entry.kind != "directory"
    # Files of /proc claim to be empty, and reading some of them consumes what they hold.
    return entry.kind == "error" or (entry.kind == "file" and entry.size > 0)
