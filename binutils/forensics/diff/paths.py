"""Where a comparison starts."""

import os
from typing import TextIO

from binutils.diagnostics import UsageError
from binutils.forensics.diff.comparison import Comparison
from binutils.forensics.diff.files import compare_files


def compare(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: TextIO | None = None,
) -> Comparison:
    """Compare two programs, libraries, objects, archives, other files or directory trees.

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
        return compare_files(old, new)
    from binutils.forensics.diff.trees import compare_trees
    from binutils.forensics.executor import Executor

    return compare_trees(old, new, Executor(scheduler, jobs, progress))
