"""pybindiff: what really changed between two programs, libraries, archives or trees."""

import gc
import os
import sys
from typing import TYPE_CHECKING

from binutils.cli.command import Command, Console
from binutils.cli.flags.executor import EXECUTOR_OPTIONS, chosen_jobs
from binutils.cli.options import Arguments, Option
from binutils.deferring import import_without
from binutils.diagnostics import BinutilsError, UsageError

if TYPE_CHECKING:
    from binutils.forensics.diff.comparison import Comparison
    from binutils.forensics.diff.report.page import TextOptions

DIFFERENT, TROUBLE = 1, 2

OPTIONS = [
    Option("-s --summary", "Show only the verdict and the summary"),
    Option("-a --all", "Show every change in full, however long the report gets"),
    Option("-f --function", "Show only the functions whose names hold NAME, in full", "NAME"),
    Option("-U --context", "Show N instructions around each change (default: 3)", "N"),
    Option(
        "--color",
        "Use colour always, never or on a terminal (auto)",
        "WHEN",
        optional=True,
        choices="always never auto",
    ),
    Option("--json", "Write the result as JSON instead of text"),
    Option("--html", "Also write the report to FILE, as one self-contained page", "FILE"),
    *EXECUTOR_OPTIONS,
    Option("-h --help", "Show this help"),
    Option("-v --version", "Show the version"),
]


def _run(arguments: Arguments, console: Console) -> None:
    if len(arguments.files) != 2:
        raise UsageError(f"name two files or two directories, not {len(arguments.files)}")
    options = _text_options(arguments, console)
    page = _page_path(arguments)
    result = _compare(arguments)
    console.status = 0 if result.verdict == "identical" else DIFFERENT
    if page is not None:
        from binutils.forensics.diff.report.html import save

        save(page, result)
    if "json" in arguments:
        from binutils.forensics.diff.report import structured

        structured.write(console.out, result, options.context)
    else:
        from binutils.forensics.diff.report import text

        if result.verdict != "identical":
            # To look up its own version takes it three times as long as the rest of its import.
            unknown = {"version": lambda _: "unknown", "PackageNotFoundError": ImportError}
            import_without("tabulate", ("importlib.metadata",), **unknown)
        text.write(console.out, result, options)
    _tell_faults(result, console)


def _tell_faults(result: "Comparison", console: Console) -> None:
    from binutils.text import visible

    for warning in result.warnings:
        console.warn(visible(warning), is_fault=False)
    for error in result.errors:
        console.fail(visible(error))


def _compare(arguments: Arguments) -> "Comparison":
    from binutils.forensics.diff.paths import compare

    old, new = arguments.files
    jobs, scheduler = chosen_jobs(arguments), arguments.last("scheduler")
    if os.path.isdir(old):
        # Over many files, the few cycles that each leaves behind add up.
        gc.enable()
    try:
        return compare(old, new, jobs=jobs, scheduler=scheduler, progress=sys.stderr)
    except (BinutilsError, OSError):
        raise
    except Exception as error:
        # Python's own exit status for this would read as "the files differ".
        raise BinutilsError(f"cannot compare {old} and {new}: {error!r}") from error


def _text_options(arguments: Arguments, console: Console) -> "TextOptions":
    from binutils.forensics.diff.report.page import TextOptions

    for name in "summary", "function":
        if name in arguments and "json" in arguments:
            raise UsageError(f"--{name} and --json cannot be used together")
    context = arguments.last("context")
    if context is not None and not (context.isdecimal() and len(context) < 10):
        raise UsageError(f"--context takes a number of instructions, not '{context}'")
    return TextOptions(
        color=_wants_color(arguments.last("color"), console),
        context=int(context) if context else TextOptions().context,
        limited="all" not in arguments and "function" not in arguments,
        summary_only="summary" in arguments,
        functions=tuple(arguments.values("function")),
    )


def _wants_color(when: str | None, console: Console) -> bool:
    if when in (None, "auto"):
        return console.welcomes_color()
    if when not in ("", "always", "never"):
        raise UsageError(f"--color takes always, never or auto, not '{when}'")
    return when != "never"


def _page_path(arguments: Arguments) -> str | None:
    path = arguments.last("html")
    if path == "":
        raise UsageError("--html needs a file name")
    if path and os.path.exists(path):
        for file in filter(os.path.exists, arguments.files):
            if os.path.samefile(path, file):
                raise UsageError(f"--html would overwrite {file}")
    return path


COMMAND = Command(
    "pybindiff",
    "Say what really changed between two ELF files, archives, Debian packages or trees.\n"
    "The exit status is 0 if they are identical, 1 if they differ and 2 on trouble.",
    OPTIONS,
    _run,
    usage_status=TROUBLE,
    failure_status=TROUBLE,
    operands="OLD NEW",
)
main = COMMAND.main

if __name__ == "__main__":
    main()
