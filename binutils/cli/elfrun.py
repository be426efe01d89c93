"""pyelfrun: run a Linux program for x86-64, i386 or RISC-V on an emulated processor."""

import io
import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import BinaryIO, TextIO, cast

from binutils.api.running import bundled_runtime
from binutils.cli.command import Command, Console
from binutils.cli.options import Arguments, Option, parse
from binutils.deferring import import_without
from binutils.diagnostics import UsageError
from binutils.run.settings import DEFAULT_MEMORY, DEFAULT_STACK, Settings
from binutils.text import decode, encode

OPTIONS = [
    Option("--dir", "Let the program use FOLDER, at the same path or at PATH", "FOLDER[::PATH]"),
    Option("--env", "Give the program a variable; without VALUE, the host's", "NAME[=VALUE]"),
    Option("--sysroot", "Look for the interpreter and system libraries under FOLDER", "FOLDER"),
    Option("--map", "Show the memory areas and their sections when the program ends"),
    Option("--trace", "Show each instruction and each system call"),
    Option("--trace-calls", "Show only the system calls"),
    Option("--count", "Show how many instructions were executed"),
    Option("--max-instructions", "Stop the program after N instructions", "N"),
    Option("--timeout", "Stop the program after so many seconds", "SECONDS"),
    Option("--memory", "Limit the program's memory (default 1G)", "SIZE"),
    Option("--stack", "Give it a stack of this size (default 8M)", "SIZE"),
    Option("-h --help", "Show this help"),
    Option("-V --version", "Show the version"),
]


class _TextAsBytes(io.RawIOBase):
    def __init__(self, text: TextIO) -> None:
        self._text = text

    def write(self, data: object) -> int:
        assert isinstance(data, bytes)
        self._text.write(decode(data))
        return len(data)


def _size(arguments: Arguments, name: str, default: int) -> int:
    text = arguments.last(name)
    if text is None:
        return default
    digits = text.upper().rstrip("KMG")
    if not (digits.isascii() and digits.isdigit()) or len(digits) > 20 or text[len(digits) + 1 :]:
        raise UsageError(f"--{name} takes a size such as 65536, 512K, 64M or 2G, not '{text}'")
    return int(digits) << 10 * ["", "K", "M", "G"].index(text[len(digits) :].upper())


def _amount(arguments: Arguments, name: str) -> float | None:
    text = arguments.last(name)
    with suppress(ValueError):
        if text is None or 0 <= float(text) < float("inf"):
            return None if text is None else float(text)
    raise UsageError(f"--{name} takes a number, not '{text}'")


def _environment(words: list[str]) -> dict[str, str]:
    environment = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not name:
            raise UsageError(f"--env takes NAME or NAME=VALUE, not '{word}'")
        if equals or name in os.environ:
            environment[name] = value if equals else os.environ[name]
    return environment


def _input() -> BinaryIO | None:
    """Unbuffered, so that what the program does not read is left for the next one."""
    try:
        return io.FileIO(sys.stdin.fileno(), closefd=False) if sys.stdin else None
    except io.UnsupportedOperation:
        return None


def _output(stream: BinaryIO | TextIO | None) -> BinaryIO | None:
    """Unbuffered, so that a write that failed is not tried again at the end."""
    try:
        return io.FileIO(stream.fileno(), "w", closefd=False) if stream else None
    except io.UnsupportedOperation:
        is_text = isinstance(stream, io.TextIOBase)
        return cast("BinaryIO", _TextAsBytes(cast("TextIO", stream)) if is_text else stream)


def _import_unicorn() -> None:
    """Most of the time of importing it goes to modules that only tell it where its files lie."""
    spec = find_spec("unicorn")
    if spec and spec.origin:
        from pathlib import Path

        path = Path(spec.origin)
        machines = ("arm", "arm64", "m68k", "mips", "s390x", "sparc", "tricore")
        unused = ("inspect", "importlib.resources", *[f"unicorn.{it}_const" for it in machines])
        import_without("unicorn", unused, files=lambda _: path.parent, getfile=lambda _: path)


class _Runner(Command):
    """It parses only the words up to the program's name."""

    def __init__(self) -> None:
        summary = "Run a Linux program for x86-64, i386 or RISC-V, apart from the host's files."
        super().__init__(
            "pyelfrun", summary, OPTIONS, self._start, 125, 127, "PROGRAM [ARGUMENT]..."
        )
        self._rest: list[str] = []
        self._errors: BinaryIO | None = None

    def execute(self, words: list[str], stdout: BinaryIO, stderr: TextIO) -> int:
        end = len(words)
        with suppress(UsageError, OSError):
            ends = (at + 1 for at, word in enumerate(words) if not word.startswith("-"))
            end = next((end for end in ends if parse(OPTIONS, words[:end]).files), end)
        self._rest, self._errors = words[end:], _output(stderr)
        return super().execute(words[:end], stdout, stderr)

    def _report(self, lines: str) -> None:
        data = encode(lines)
        while data and self._errors:
            data = data[self._errors.write(data) or 0 :]

    def _start(self, arguments: Arguments, console: Console) -> None:
        from binutils.run.running import run

        if not arguments.files:
            raise UsageError("no program is given")
        environment = _environment(arguments.values("env"))
        search = environment.get("LD_LIBRARY_PATH", os.environ.get("LD_LIBRARY_PATH"))
        limit = _amount(arguments, "max-instructions")
        settings = Settings(
            program=arguments.files[0],
            arguments=arguments.files[1:] + self._rest,
            environment=environment,
            folders=arguments.values("dir"),
            library_path=search.split(os.pathsep) if search else [],
            sysroot=arguments.last("sysroot") or "",
            streams=(_input(), _output(console.out.stream), self._errors),
            report=self._report,
            runtime=bundled_runtime(),
            memory=_size(arguments, "memory", DEFAULT_MEMORY),
            stack=_size(arguments, "stack", DEFAULT_STACK),
            traces_instructions="trace" in arguments,
            traces_calls="trace" in arguments or "trace-calls" in arguments,
            counts="count" in arguments,
            max_instructions=None if limit is None else int(limit),
            timeout=_amount(arguments, "timeout"),
            shows_map="map" in arguments,
        )
        _import_unicorn()
        outcome = run(settings)
        console.status = outcome.status
        if outcome.instructions is not None:
            console.say(f"{outcome.instructions} instructions executed")


COMMAND = _Runner()
main = COMMAND.main

if __name__ == "__main__":
    main()
