"""pyelfscan: triage of ELF files and trees."""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from binutils.cli.command import Command, Console, explain
from binutils.cli.flags.executor import EXECUTOR_OPTIONS, chosen_jobs
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import FormatError, UsageError

if TYPE_CHECKING:
    from binutils.forensics.executor import Executor
    from binutils.forensics.scan.record import Scan, ScanError

FINDINGS, TROUBLE = 1, 2

OPTIONS = [
    Option("--json", "Write a line of JSON for each file"),
    Option("--csv", "Write CSV with a heading row"),
    Option("-w --wide", "Show every column on a terminal too"),
    Option("-f --findings-only", "Leave out the files that have no findings"),
    Option("--map", "Draw which structure owns each byte range of each FILE"),
    *EXECUTOR_OPTIONS,
    Option("-h --help", "Show this help"),
    Option("-v --version", "Show the version"),
]
_CONFLICTS = [
    ("json", "csv"),
    ("map", "scheduler"),
    ("map", "findings-only"),
]


def _run(arguments: Arguments, console: Console) -> None:
    for one, other in _CONFLICTS:
        if one in arguments and other in arguments:
            raise UsageError(f"--{one} and --{other} cannot be used together")
    if not arguments.files:
        raise UsageError("name a file or directory to scan")
    (_map if "map" in arguments else _scan)(arguments, console)


def _executor(arguments: Arguments) -> "Executor":
    from binutils.forensics.executor import Executor

    return Executor(arguments.last("scheduler"), chosen_jobs(arguments), sys.stderr)


def _scan(arguments: Arguments, console: Console) -> None:
    from binutils.forensics.scan.trees import scan_paths

    executor = _executor(arguments)
    # Over many files, the few cycles that each leaves behind add up.
    gc.freeze()
    gc.enable()
    on_terminal = console.out.stream.isatty()
    with closing(scan_paths(arguments.files, executor)) as results:
        scans = _tally(results, console, executor)
        if "findings-only" in arguments:
            scans = (scan for scan in scans if scan.findings)
        for line in _lines(scans, arguments, "wide" in arguments or not on_terminal):
            console.out.line(line)
            if on_terminal:
                executor.clear_progress()
                console.out.stream.flush()


def _tally(
    results: "Iterable[Scan | ScanError]", console: Console, executor: "Executor"
) -> "Iterator[Scan]":
    """Reports the errors and keeps the exit status."""
    from binutils.forensics.scan.record import ScanError

    for result in results:
        if isinstance(result, ScanError):
            executor.clear_progress()
            console.fail(f"{result.path}: {result.cause}")
            continue
        if result.findings:
            console.status = max(console.status, FINDINGS)
        yield result


def _lines(scans: "Iterable[Scan]", arguments: Arguments, wide: bool) -> Iterator[str]:
    from binutils.forensics.scan import formats

    if "json" in arguments:
        yield from (formats.json_line(**scan._asdict()) for scan in scans)
    elif "csv" in arguments:
        yield ",".join(formats.CSV_COLUMNS)
        for cells in map(formats.cells, scans):
            yield formats.csv_line(cells[column] for column in formats.CSV_COLUMNS)
    else:
        yield from formats.table(list(scans), wide)


def _map(arguments: Arguments, console: Console) -> None:
    from binutils.forensics.scan import formats
    from binutils.forensics.scan.byte_map import ByteRange, draw, map_bytes

    if "csv" in arguments:
        console.out.line(",".join(["path", *ByteRange._fields]))
    for path in arguments.files:
        try:
            ranges = map_bytes(path)
        except (FormatError, OSError) as error:
            console.fail(explain(error))
            continue
        if "json" in arguments:
            lines = [formats.json_line(path=path, ranges=ranges)]
        elif "csv" in arguments:
            lines = [formats.csv_line([path, *part]) for part in ranges]
        else:
            lines = list(draw(path, ranges))
        console.out.line("\n".join(lines))


COMMAND = Command(
    "pyelfscan",
    "Report the identity, hardening and oddities of each ELF file in or below each FILE.",
    OPTIONS,
    _run,
    usage_status=TROUBLE,
    failure_status=TROUBLE,
)
main = COMMAND.main

if __name__ == "__main__":
    main()
