"""What the writers of all debug sections share."""

# Compiled by mypyc.

from binutils.asm.assembler import Assembler
from binutils.asm.model import Expr, Fragment, Section, Symbol
from binutils.elf.constants import SHF_MERGE, SHF_STRINGS, SHT_PROGBITS
from binutils.text import encode

Position = tuple[Fragment, int]


def open_section(asm: Assembler, name: str, flags: int = 0, alignment: int = 1) -> Section:
    """If it is new, its symbol gets a turn in the table only when it is first used."""
    count = len(asm.symbols.listed)
    section = asm.get_section(name, SHT_PROGBITS, flags)
    asm.symbols.withdraw(count)
    section.flags |= flags
    if flags & SHF_STRINGS:
        section.entry_size = 1
    section.alignment = max(section.alignment, alignment)
    asm.switch(section)
    return section


def open_strings(asm: Assembler, name: str) -> Section:
    return open_section(asm, name, SHF_MERGE | SHF_STRINGS)


def new_label(asm: Assembler) -> Symbol:
    """At the present position, and with its turn in the symbol table now."""
    label = asm.here()
    asm.symbols.enlist(label)
    return label


def add_string(asm: Assembler, strings: Section, text: str) -> Symbol:
    """Append to a string section, and go on in the present one."""
    section = asm.section
    asm.switch(strings)
    label = new_label(asm)
    asm.emit(encode(text) + b"\0")
    asm.switch(section)
    return label


def emit_number(asm: Assembler, number: int, size: int) -> None:
    asm.emit(number.to_bytes(size, "little"))


def emit_address(asm: Assembler, symbol: Symbol, size: int = 0) -> None:
    """Of the target's width, unless a size is given."""
    asm.symbols.enlist(symbol)
    asm.emit_value(Expr(0, symbol), size or asm.target.bits // 8)


def emit_distance(asm: Assembler, start: Symbol, end: Symbol, size: int) -> None:
    """Between two labels in code, which the linker may still move."""
    if asm.target.links_relax:
        asm.emit_value(Expr(0, end, start), size)
    else:
        asm.emit_value(Expr(end.address - start.address), size)


def begin_length(asm: Assembler) -> int:
    """Leave room for the number of bytes from after it up to `end_length`, in one fragment."""
    asm.emit(b"\0\0\0\0")
    return asm.offset


def end_length(asm: Assembler, start: int) -> None:
    length = asm.offset - start
    for index in range(4):
        asm.out[start - 4 + index] = length >> 8 * index & 0xFF


def label_at(asm: Assembler, position: Position) -> Symbol:
    label = new_label(asm)
    label.fragment, label.offset = position
    return label
