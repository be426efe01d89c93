"""Assemble a source with GNU as and with pyas, and list how the two objects differ.

In a test: `assert_same("x86_64", "nop")`.
By hand: `python -m tests.asm.compare x86_64|i386|rv32|rv64 FILE|- [OPTION...]`.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from difflib import unified_diff
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import binutils
from binutils.elf import constants as c
from binutils.elf.relocations import read_relocations
from binutils.elf.symbols import symbol_name
from tests.support import ours, require

# GNU's program for a target, and the options that select the target in both assemblers.
TARGETS = {
    "x86_64": ("as", ("--64",)),
    "i386": ("i686-linux-gnu-as", ("--32",)),
    "rv32": ("riscv64-unknown-elf-as", ("-march=rv32gc", "-mabi=ilp32d")),
    "rv64": ("riscv64-linux-gnu-as", ("-march=rv64gc", "-mabi=lp64d")),
}
SHOWN = 12  # Lines of each kind of difference.


class Outcome(NamedTuple):
    """`data` is the object file, or None if the assembler refused the source."""

    data: bytes | None
    messages: str


def target_options(target, options=()):
    """An `-march` among `options` replaces RISC-V's default ones."""
    replaced = target.startswith("rv") and any(word.startswith("-march") for word in options)
    return [*(() if replaced else TARGETS[target][1]), *options]


def run_gnu(target, path, options=()):
    """Both assemblers run in the source's folder, since debug information records it."""
    program = TARGETS[target][0]
    require(program)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "gnu.o")
        done = subprocess.run(
            [program, *target_options(target, options), "-o", output, path.name],
            capture_output=True,
            cwd=path.parent,
            env=os.environ | {"LC_ALL": "C"},
        )
        data = output.read_bytes() if done.returncode == 0 else None
        return Outcome(data, done.stderr.decode(errors="replace"))


def run_pyas(target, path, options=()):
    """The producer that `-g` records is meant to differ, and would move all later strings."""
    as_gnu = patch("binutils.asm.debug.unit.PRODUCER", "GNU AS 2.40")
    with tempfile.TemporaryDirectory() as folder, chdir(path.parent), as_gnu:
        output = Path(folder, "ours.o")
        # The bare-metal build of GNU as has another default than the Linux build and pyas.
        words = ["-misa-spec=20191213"] * (target == "rv32") + target_options(target, options)
        done = ours("assembler", *words, "-o", output, path.name)
        return Outcome(output.read_bytes() if done.status == 0 else None, done.stderr)


def run_both(target, source, options=()):
    """GNU's outcome and ours, for a `Path` or for text."""
    if isinstance(source, Path):
        path = source.resolve()
        return run_gnu(target, path, options), run_pyas(target, path, options)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "source.s")
        path.write_bytes(source if isinstance(source, bytes) else f"{source}\n".encode())
        return run_both(target, path, options)


def differences(target, source, options=()):
    """Lines that say what differs; none if the objects are equal or both assemblers refuse."""
    return outcome_differences(*run_both(target, source, options))


def assert_same(target, source, options=()):
    """GNU must accept the source, and our object must equal its."""
    expected, actual = run_both(target, source, options)
    assert expected.data is not None, expected.messages
    found = outcome_differences(expected, actual)
    assert not found, "\n".join(found)


def outcome_differences(expected, actual):
    if expected.data == actual.data:
        return []
    if expected.data is None:
        return ["only GNU refuses it:", *expected.messages.splitlines()[:SHOWN]]
    if actual.data is None:
        return ["only pyas refuses it:", *actual.messages.splitlines()[:SHOWN]]
    return object_differences(expected.data, actual.data)


def object_differences(expected, actual):
    """All but file offsets and the order of string tables. GNU's lines have `-`, ours `+`."""
    pair = binutils.open_elf(expected), binutils.open_elf(actual)
    found = [f"our object is damaged: {warning}" for warning in pair[1].warnings]
    for title, rows in ("header", header_rows), ("sections", section_rows):
        found += row_differences(title, *map(rows, pair))
    gnu_contents, our_contents = map(contents, pair)
    for key, data in gnu_contents.items():
        if our_contents.get(key, data) != data:
            found += content_differences(key[0], data, our_contents[key], pair[0])
    for title, rows in ("relocations", relocation_rows), ("symbols", symbol_rows):
        found += row_differences(title, *map(rows, pair))
    return found


def row_differences(title, expected, actual):
    if expected == actual:
        return []
    pairs = enumerate(zip(expected, actual, strict=False))
    first = next((i for i, (a, b) in pairs if a != b), min(len(expected), len(actual)))
    window = slice(first, first + 20 * SHOWN)
    lines = islice(unified_diff(expected[window], actual[window], n=0, lineterm=""), 2, None)
    shown = [f"  {line}" for line in lines if not line.startswith("@@")]
    removed, added = ([line for line in shown if line[2] == sign] for sign in "-+")
    kind = "in order only" if sorted(expected) == sorted(actual) else f"from entry {first}"
    return [f"{title} differ {kind}", *removed[: SHOWN // 2], *added[: SHOWN // 2]]


def header_rows(elf):
    header = elf.header
    identity = bytes(elf.image.data[:16]).hex()
    return [f"{identity} type={header.e_type} machine={elf.machine} flags={header.e_flags:#x}"]


def section_rows(elf):
    return [section_row(elf, section) for section in elf.sections]


def section_row(elf, section):
    """What follows from the symbols is left out, so that one fault is shown once."""
    info = section.info
    if section.type == c.SHT_GROUP:
        info = symbol_name(elf.symbols[info])
    elif section.type in (c.SHT_REL, c.SHT_RELA):
        info = elf.sections[info].name
    elif section.type == c.SHT_SYMTAB:
        info -= sum(symbol.binding == c.STB_LOCAL for symbol in elf.symbols)
    size = f" size={section.size}" if section.type == c.SHT_NOBITS else ""
    link = section.linked.name if section.linked else section.link
    return (
        f"{section.name} type={section.type:#x} flags={section.flags:#x} link={link} info={info}"
        f" align={section.alignment} entsize={section.entry_size}{size}"
    )


def contents(elf):
    """By name and by count among those of that name."""
    found, counts = {}, {}
    for section in elf.sections:
        is_table = section.type in (c.SHT_SYMTAB, c.SHT_REL, c.SHT_RELA)
        if not is_table and section.name not in (".strtab", ".shstrtab"):
            counts[section.name] = counts.get(section.name, 0) + 1
            found[section.name, counts[section.name]] = section.data()
    return found


def content_differences(name, expected, actual, elf):
    pairs = enumerate(zip(expected, actual, strict=False))
    first = next((i for i, (a, b) in pairs if a != b), min(len(expected), len(actual)))
    before = [s for s in elf.symbols if s.section and s.section.name == name and s.value <= first]
    near = max(before, key=lambda symbol: symbol.value, default=None)
    place = f" ({symbol_name(near)}+{first - near.value:#x})" if near else ""
    start = max(0, first - 8)
    return [
        f"{name} differs from {first:#x}{place}; sizes {len(expected)} and {len(actual)}",
        *(
            f"  {sign}{data[start:first].hex(' ')} | {data[first : first + 24].hex(' ')}"
            for sign, data in (("-", expected), ("+", actual))
        ),
    ]


def relocation_rows(elf):
    rows = []
    for table in elf.sections:
        if table.type in (c.SHT_REL, c.SHT_RELA):
            for entry in read_relocations(table, elf.machine, elf.symbols):
                kind = binutils.relocation_name(elf, entry) or entry.type
                target = symbol_place(entry.symbol) if entry.symbol else ""
                rows.append(f"{table.name} {entry.offset:#x} {kind} {target} {entry.addend or 0:+}")
    return rows


def symbol_place(symbol):
    """Names alone do not tell symbols apart: RISC-V has many called `.L0 `."""
    home = symbol.section.name if symbol.section else f"{symbol.shndx:#x}"
    return f"{symbol_name(symbol)!r} at {home}:{symbol.value:#x}"


def symbol_rows(elf):
    return [
        f"{symbol_place(s)} size={s.size} type={s.type} bind={s.binding} other={s.other}"
        for s in elf.symbols
    ]


def main(target, path, *options):
    found = differences(target, sys.stdin.buffer.read() if path == "-" else Path(path), options)
    print("\n".join(found) or "equal")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
