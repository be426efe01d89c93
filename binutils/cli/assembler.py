"""pyas: assemble x86 and RISC-V source into an ELF object."""

import os
import sys
from collections.abc import Iterator
from typing import BinaryIO, NoReturn, TextIO

from binutils.cli.command import Command, Console
from binutils.cli.flags.assembler import OPTIONS, interpret
from binutils.cli.options import Arguments
from binutils.diagnostics import UsageError
from binutils.files import is_among, read_source, replace_file, source_text, spell_for_make
from binutils.text import encode, escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

_STANDARD_INPUT = "{standard input}"


def _sources(asm: "Assembler", paths: list[str]) -> Iterator[tuple[str, str]]:
    for path in paths or ["-"]:
        if path != "-":
            asm.files_read.append(path)
            yield path, read_source(path)
        elif sys.stdin is not None:
            yield _STANDARD_INPUT, source_text(sys.stdin.buffer.read(), _STANDARD_INPUT)


def _dependencies(output: str, inputs: list[str]) -> bytes:
    """A rule for make."""
    target, *needed = map(spell_for_make, [output, *inputs])
    return encode(" ".join([f"{target}:", *needed]) + "\n")


def _assemble(arguments: Arguments, console: Console) -> None:
    if "v" in arguments or "V" in arguments:
        console.report(COMMAND.version())
    from binutils.asm import pipeline
    from binutils.asm.errors import AssemblyError

    asm = pipeline.prepare(interpret(arguments, os.path.basename(sys.argv[0])))
    output = arguments.last("o") or "a.out"
    if is_among(output, arguments.files):
        raise UsageError(f"'{output}' is both an input and an output")
    reports = None
    if "a" in arguments or "cross-check" in arguments:
        from binutils.cli.assembler_reports import Reports

        reports = Reports(asm, arguments)
    try:
        parts = pipeline.assemble(asm, _sources(asm, arguments.files))
    except AssemblyError:
        parts = None
    for text in asm.printed:
        console.out.line(escape(text))
    for message in asm.messages:
        console.report(str(message))
    if parts is None or (reports and not reports.show(console)):
        console.status = 1
        return
    replace_file(output, parts)
    if path := arguments.last("MD"):
        replace_file(path, [_dependencies(output, asm.files_read)])


def _respelled(word: str) -> str:
    """To an assembler `--` is standard input, and a long option needs only one dash."""
    if word == "--":
        return "-"
    long = "-" + word.partition("=")[0]
    is_long = len(long) > 3 and any(long in option.spellings for option in OPTIONS)
    return "-" + word if is_long else word


class _Assembler(Command):
    def execute(self, words: list[str], stdout: BinaryIO, stderr: TextIO) -> int:
        return super().execute([*map(_respelled, words)], stdout, stderr)


COMMAND = _Assembler(
    "pyas",
    "Assemble x86 or RISC-V source into an ELF object.",
    OPTIONS,
    _assemble,
    stands_for="GNU assembler",
)


def main() -> NoReturn:
    COMMAND.main()


if __name__ == "__main__":
    main()
