"""pyaddr2line: the file, line and function of addresses."""

import os
import sys
from collections.abc import Iterator
from io import BufferedReader

from binutils.cli.command import Command, Console
from binutils.cli.flags.demangling import DEMANGLING_OPTIONS, demangling_style
from binutils.cli.inputs import DEFAULT_INPUT
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import FormatError, UsageError
from binutils.elf.file import ElfFile
from binutils.elf.opening import open_file
from binutils.text import decode
from binutils.views.addr2line import Answers
from binutils.views.addr2line_text import AnswerOptions

OPTIONS = [
    Option("-e --exe", "Look the addresses up in FILE instead of a.out", "FILE"),
    Option("-j --section", "Take the addresses as offsets in this section", "NAME"),
    Option("-a --addresses", "Show each address before its answer"),
    Option("-f --functions", "Show the function as well"),
    Option("-i --inlines", "Show each call that the code is inlined into as well"),
    Option("-p --pretty-print", "Put each place on one line"),
    Option("-s --basenames", "Leave out the folders of files"),
    *DEMANGLING_OPTIONS[:2],
    Option("-R --recurse-limit --recursion-limit", "Leave very long names mangled (always so)"),
    Option("-r --no-recurse-limit --no-recursion-limit", "Accepted, but the limit stays"),
    Option("--json", "Write a line of JSON for each address"),
    Option("-b --target", "Checked, but the file's header decides", "FORMAT"),
    Option("-h -H --help", "Show this help"),
    Option("-v -V --version", "Show the version"),
]

_LONGEST_LINE = _MOST_AT_ONCE = 1 << 20
_PIPE_BLOCK = 1 << 12
_REFILL_SECONDS = 0.002


def _read_options(arguments: Arguments, elf: ElfFile) -> AnswerOptions:
    options = AnswerOptions()
    options.addresses = "addresses" in arguments
    options.functions = "functions" in arguments
    options.inlines = "inlines" in arguments
    options.pretty = "pretty-print" in arguments
    options.basenames = "basenames" in arguments
    options.demangling_style = demangling_style(arguments)
    if (name := arguments.last("section")) is not None:
        options.section = elf.section(name)
        if options.section is None:
            raise FormatError(elf.path, f"has no section '{name}'")
    return options


def _check_target(target: str | None) -> None:
    if target not in (None, "default"):
        from binutils.views.objdump.target import known_formats

        if target not in known_formats():
            raise UsageError(f"the format '{target}' is not supported; -b takes an ELF one")


def _read_waiting(stream: BufferedReader) -> bytes:
    """Waits only for the first byte. A pipe holds little, so a full one is given time to refill."""
    data = more = stream.read1(_MOST_AT_ONCE)
    while len(more) >= _PIPE_BLOCK and len(data) < _MOST_AT_ONCE and os.name == "posix":
        from select import select

        if not select([stream], [], [], _REFILL_SECONDS)[0]:
            break
        data += (more := stream.read1(_MOST_AT_ONCE))
    return data


def _piped_lines(console: Console) -> Iterator[list[str]]:
    """All that has been asked is answered and flushed before more is waited for."""
    rest = b""
    while sys.stdin is not None and (more := _read_waiting(sys.stdin.buffer)):  # type: ignore[arg-type]
        lines, has_lines, rest = (rest + more).rpartition(b"\n")
        if len(rest) > _LONGEST_LINE:
            raise FormatError("standard input", f"has a line of more than {_LONGEST_LINE} bytes")
        if has_lines:
            yield decode(lines).removeprefix("\ufeff").split("\n")
        console.out.stream.flush()
    if rest:
        yield [decode(rest).removeprefix("\ufeff")]


def _run(arguments: Arguments, console: Console) -> None:
    _check_target(arguments.last("target"))
    elf = open_file(arguments.last("exe") or DEFAULT_INPUT, console.warn)
    if not isinstance(elf, ElfFile):
        raise FormatError(elf.path, "is an archive, whose members share their addresses")
    answers = Answers(elf, _read_options(arguments, elf))
    for questions in [arguments.files] if arguments.files else _piped_lines(console):
        if "json" not in arguments:
            console.out.write_bytes(answers.texts(questions))
            continue
        from binutils.views.json_output import SCHEMA_VERSION, encode_json

        for question in questions:
            console.out.line(encode_json({"schema": SCHEMA_VERSION, **answers.describe(question)}))


COMMAND = Command(
    "pyaddr2line",
    "Give the file and line of each address, or of each line of standard input.",
    OPTIONS,
    _run,
    operands="[ADDRESS | SYMBOL+OFFSET]...",
)
main = COMMAND.main

if __name__ == "__main__":
    main()
