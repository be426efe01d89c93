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


def source(lines, setup):
    body = "".join(f"at{number}: {line}\n" for number, line in enumerate([*lines, ""]))
    return f"{setup.heading}\n{body}"


def pieces(data, count):
    """For each line, its bytes in hex and then its relocations."""
    elf = binutils.open_elf(data)
    starts = {symbol_name(symbol): symbol.value for symbol in elf.symbols}
    code = elf.sections[1].data()
    notes = {}
    for table in elf.sections:
        if table.name in (".rel.text", ".rela.text"):
            for entry in read_relocations(table, elf.machine, elf.symbols):
                name = symbol_name(entry.symbol) if entry.symbol else ""
                kind = binutils.relocation_name(elf, entry)
                notes.setdefault(entry.offset, []).append(f"{kind}:{name}{entry.addend or 0:+}")
    results = []
    for number in range(count):
        start, end = starts[f"at{number}"], starts[f"at{number + 1}"]
        found = [f"{at - start}:{note}" for at in range(start, end) for note in notes.get(at, ())]
        results.append(" ".join([code[start:end].hex(), *found]))
    return results


def by_gnu(lines, setup):
    """None stands for a line that is refused."""
    results = dict.fromkeys(range(len(lines)))
    left = list(results)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lines.o")
        while True:
            text = source([lines[number] for number in left], setup)
            command = ["as", *setup.words, "-W", "-o", path]
            done = subprocess.run(command, input=text, capture_output=True, text=True)
            if not done.returncode:
                break
            refused = re.findall(r":(\d+): (?:Error|Internal error|Fatal error)", done.stderr)
            if not refused:
                return _by_halves(lines, setup)
            refused = {int(number) - 2 for number in refused}
            left = [number for place, number in enumerate(left) if place not in refused]
        results.update(zip(left, pieces(path.read_bytes(), len(left)), strict=True))
    return list(results.values())


def _by_halves(lines, setup):
    """Some of GNU's errors have no line number."""
    half = len(lines) // 2
    return by_gnu(lines[:half], setup) + by_gnu(lines[half:], setup) if half else [None]


def _assembler(setup):
    options = Options("x86", setup.words)
    options.warnings = False
    return pipeline.prepare(options)


def by_pyas(lines, setup):
    """A run stops after so many errors, so lines are first put to the machine one by one."""
    asm = _assembler(setup)
    pipeline.assemble(asm, [("heading", setup.heading)])
    results = dict.fromkeys(range(len(lines)))
    left = []
    for number, line in enumerate(lines):
        mnemonic, operands = re.fullmatch(r"([\w.$]*)\s*(.*)", line).groups()
        try:
            code = None if line[0] == "." else asm.target.instruction(mnemonic.lower(), operands)
        except SourceError:
            continue
        if code is None or code.fixups or code.tail or "at" in operands:
            left.append(number)
        else:
            results[number] = code.data.hex()
    while True:
        try:
            text = source([lines[number] for number in left], setup)
            data = pipeline.assemble(_assembler(setup), [("lines", text)])
        except AssemblyError as error:
            refused = {message.line - 2 for message in error.errors}
            assert refused & set(range(len(left))), error
            left = [number for place, number in enumerate(left) if place not in refused]
        else:
            results.update(zip(left, pieces(bytes(data), len(left)), strict=True))
            return list(results.values())


def compare(lines, setup):
    """(line, GNU's result, ours) for every line."""
    return list(zip(lines, by_gnu(lines, setup), by_pyas(lines, setup), strict=True))
