"""Running programs from Python."""

import io
import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from binutils.run.settings import DEFAULT_MEMORY, DEFAULT_STACK, Runtime, Settings
from binutils.words import Word, listed


class RunResult(NamedTuple):
    status: int  # 128 and the signal's number, if one ended the program.
    signal: int
    stdout: bytes
    stderr: bytes
    report: str  # What pyelfrun itself would add on standard error.
    instructions: int | None


def bundled_runtime() -> Runtime:
    from compiler.runtime.loading import LIBRARY_NAME, shared_library

    return Runtime(LIBRARY_NAME, shared_library)


def run_program(
    program: Word,
    arguments: Iterable[Word] = (),
    *,
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folders: Iterable[Word] = (),
    library_path: Iterable[Word] = (),
    sysroot: Word = "",
    memory: int = DEFAULT_MEMORY,
    stack: int = DEFAULT_STACK,
    count: bool = False,
    max_instructions: int | None = None,
    timeout: float | None = None,
    trace: bool = False,
    trace_calls: bool = False,
    show_map: bool = False,
) -> RunResult:
    """Run a program as pyelfrun does, and collect what it writes.

    Raises `FormatError`, `LoadError` or `OSError` if it cannot be started.
    """
    from binutils.run.running import run

    stdout, stderr, report = io.BytesIO(), io.BytesIO(), io.StringIO()
    settings = Settings(
        program=os.fspath(program),
        arguments=listed(arguments),
        environment=environment or {},
        folders=listed(folders),
        library_path=listed(library_path),
        sysroot=os.fspath(sysroot),
        streams=(io.BytesIO(stdin), stdout, stderr),
        report=report.write,
        runtime=bundled_runtime(),
        memory=memory,
        stack=stack,
        traces_instructions=trace,
        traces_calls=trace or trace_calls,
        counts=count,
        max_instructions=max_instructions,
        timeout=timeout,
        shows_map=show_map,
    )
    status, signal, executed = run(settings)
    return RunResult(
        status, signal, stdout.getvalue(), stderr.getvalue(), report.getvalue(), executed
    )
