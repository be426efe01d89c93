"""Assembles many independent lines at once, with GNU as and with pyas."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import binutils
from binutils.asm import pipeline
from binutils.asm.errors import AssemblyError, SourceError
from binutils.asm.options import Options
from binutils.elf.relocations import read_relocations
from binutils.elf.symbols import symbol_name

SPACING = 32  # Each line has its own address, whatever becomes of the others.


class Setup(NamedTuple):
    """`mode` is what follows `.code`; `options` go to both assemblers."""

    mode: str
    syntax: str
    options: tuple[str, ...] = ()

    @property
    def bits(self):
        return int(self.mode[:2])

    @property
    def words(self):
        return ["--64" if self.bits == 64 else "--32", "-mindex-reg", *self.options]

    @property
    def heading(self):
        return f".code{self.mode}" + "; .intel_syntax noprefix" * (self.syntax == "intel")


SETUPS = [Setup(mode, syntax) for mode in ("64", "32", "16") for syntax in ("att", "intel")]


def _source(lines, setup):
    """`lines` is a dict by number. Each takes two lines of the source, after the heading."""
    parts = [f".org {SPACING * number}; {line}\nend{number}:\n" for number, line in lines.items()]
    return f"{setup.heading}\n{''.join(parts)}"


def _pieces(data, numbers):
    """For each line, its bytes in hex and then its relocations."""
    elf = binutils.open_elf(data)
    ends = {symbol_name(symbol): symbol.value for symbol in elf.symbols}
    code = elf.sections[1].data()
    results = {n: [code[SPACING * n : ends[f"end{n}"]].hex()] for n in numbers}
    for table in elf.sections:
        if table.name in (".rel.text", ".rela.text"):
            for entry in read_relocations(table, elf.machine, elf.symbols):
                name = symbol_name(entry.symbol) if entry.symbol else ""
                kind = binutils.relocation_name(elf, entry).split("_", 2)[2].removeprefix("64_")
                number, offset = divmod(entry.offset, SPACING)
                results[number].append((offset, f"{offset}:{kind}:{name}{entry.addend or 0:+}"))
    return {
        number: " ".join([code, *(note for _, note in sorted(notes))])
        for number, (code, *notes) in results.items()
    }


def _settle(lines, attempt):
    """Leave out the lines that `attempt` names as refused, until it gives an object."""
    while lines:
        outcome = attempt(lines)
        if isinstance(outcome, bytes):
            return _pieces(outcome, lines)
        items = list(lines.items())
        if not outcome:  # Some of GNU's errors have no line number.
            halves = (items[: len(items) // 2], items[len(items) // 2 :]) if items[1:] else ()
            return {n: r for half in halves for n, r in _settle(dict(half), attempt).items()}
        refused = {line // 2 - 1 for line in outcome}
        lines = dict(item for place, item in enumerate(items) if place not in refused)
    return {}


def by_gnu(lines, setup):
    """None stands for a line that is refused."""

    def attempt(left):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "lines.o")
            command = ["as", *setup.words, "-W", "-o", path]
            done = subprocess.run(command, input=_source(left, setup).encode(), capture_output=True)
            if not done.returncode:
                return path.read_bytes()
            return [int(n) for n in re.findall(rb":(\d+): (?:Error|\w+ error)", done.stderr)]

    results = _settle(dict(enumerate(lines)), attempt)
    return [results.get(number) for number in range(len(lines))]


def _assembler(setup):
    options = Options("x86", setup.words)
    options.warnings = False
    return pipeline.prepare(options)


def by_pyas(lines, setup):
    """A run stops after so many errors, so the lines are first put to the machine one by one."""

    def attempt(left):
        try:
            return b"".join(pipeline.assemble(_assembler(setup), [("lines", _source(left, setup))]))
        except AssemblyError as error:
            return [message.line for message in error.errors if message.line]

    asm = _assembler(setup)
    pipeline.assemble(asm, [("heading", setup.heading)])
    results, open_lines = {}, {}
    for number, line in enumerate(lines):
        mnemonic, operands = re.fullmatch(r"([\w.$]*)\s*(.*)", line).groups()
        is_whole = line[0] == "." or ";" in line or "'" in line
        try:
            code = None if is_whole else asm.target.instruction(mnemonic.lower(), operands)
        except SourceError:
            continue
        if code is None or code.fixups or code.tail:
            open_lines[number] = line
        else:
            results[number] = code.data.hex()
    results |= _settle(open_lines, attempt)
    return [results.get(number) for number in range(len(lines))]


def compare(lines, setup):
    """(line, GNU's result, ours) for every line."""
    return list(zip(lines, by_gnu(lines, setup), by_pyas(lines, setup), strict=True))
