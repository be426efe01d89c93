"""Where a comparison starts."""

import os
from typing import TextIO

from binutils.diagnostics import UsageError
from binutils.elf.image import map_file
from binutils.forensics.diff.comparison import Comparison
from binutils.forensics.diff.files import compare_buffers
from binutils.forensics.diff.ranges import same_bytes

_PACKAGE_MAGIC = b"!<arch>\ndebian-binary"


def compare(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: TextIO | None = None,
) -> Comparison:
    """Compare two programs, libraries, objects, archives, Debian packages, other files or trees.

    A tree's files are shared among `jobs` processes, or the workers of the Dask `scheduler`.
    A progress bar is drawn on `progress` if that is a terminal.
    """
    old, new = os.fspath(old), os.fspath(new)
    for path in old, new:
        os.stat(path)  # A missing path is the fault to report, whatever the other one is.
    if os.path.isdir(old) != os.path.isdir(new):
        directory, other = (old, new) if os.path.isdir(old) else (new, old)
        raise UsageError(f"{directory} is a directory, but {other} is not")
    if not os.path.isdir(old):
        if scheduler is not None:
            raise UsageError("a scheduler shares out the files of trees; these are single files")
        return _compare_named_files(old, new)
    from binutils.forensics.diff.trees import compare_trees
    from binutils.forensics.executor import Executor

    return compare_trees(old, new, Executor(scheduler, jobs, progress))


def _compare_named_files(old: str, new: str) -> Comparison:
    before, after = map_file(old), map_file(new)
    are_packages = before[: len(_PACKAGE_MAGIC)] == after[: len(_PACKAGE_MAGIC)] == _PACKAGE_MAGIC
    if are_packages and not same_bytes(before, after):
        from binutils.forensics.diff.packages import compare_packages

        return compare_packages(before, after, (old, new))
    return compare_buffers(before, after, (old, new), follow=True)
