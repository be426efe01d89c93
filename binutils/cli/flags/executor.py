"""The options that say where the work on many files runs."""

from binutils.cli.options import Arguments, Option
from binutils.diagnostics import UsageError

EXECUTOR_OPTIONS = [
    Option("-j --jobs", "Use at most N local processes (default: one a core, up to 8)", "N"),
    Option("--scheduler", "Run on the Dask cluster whose scheduler is at ADDRESS", "ADDRESS"),
]


def chosen_jobs(arguments: Arguments) -> int | None:
    jobs = arguments.last("jobs")
    if jobs is None:
        return None
    if "scheduler" in arguments:
        raise UsageError("--jobs and --scheduler cannot be used together")
    if not (jobs.isdecimal() and len(jobs) < 5 and int(jobs)):
        raise UsageError(f"--jobs takes a number from 1 to 9999, not '{jobs}'")
    return int(jobs)
