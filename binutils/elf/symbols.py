"""Symbol tables."""

# Compiled by mypyc.

from typing import TYPE_CHECKING

from binutils.elf import schemas
from binutils.elf.constants import (
    EM_ARM,
    EM_MIPS,
    SHN_LORESERVE,
    SHN_UNDEF,
    SHN_XINDEX,
    STT_FUNC,
    STT_GNU_IFUNC,
    STT_SECTION,
    VER_NDX_GLOBAL,
    VERSYM_HIDDEN,
)
from binutils.elf.headers import Section

if TYPE_CHECKING:
    from binutils.elf.versions import Versions


class Symbol:
    """`shndx` is raw; `section_index` and `section` have extended numbering applied."""

    def __init__(
        self, index: int, name: str, value: int, size: int, info: int, other: int, shndx: int
    ) -> None:
        self.index = index
        self.name = name
        self.value = value
        self.size = size
        self.type = info & 0xF
        self.binding = info >> 4
        self.other = other
        self.shndx = shndx
        self.section_index = shndx
        self.section: Section | None = None
        self.version = ""
        self.version_index = -1  # Without the hidden bit; -1 if the table has no versions.
        self.version_hidden = False
        self.version_needed = False  # Another file defines the version.

    def __repr__(self) -> str:
        return f"<Symbol {self.name!r} at {self.value:#x}, {self.size} bytes>"

    @property
    def visibility(self) -> int:
        return self.other & 3

    @property
    def is_defined(self) -> bool:
        return self.shndx != SHN_UNDEF


def plain_value(symbol: Symbol, machine: int) -> int:
    """Without the lowest bit of a function's value, where it selects Thumb or compressed code."""
    if machine == EM_ARM:
        has_mode = symbol.type == STT_FUNC or symbol.type == STT_GNU_IFUNC
    else:
        has_mode = machine == EM_MIPS and symbol.type == STT_FUNC
    return symbol.value - (symbol.value & 1) if has_mode else symbol.value


def symbol_name(symbol: Symbol) -> str:
    """A section's symbol has no name of its own and goes by the section's."""
    if symbol.type == STT_SECTION and not symbol.name and symbol.section is not None:
        return symbol.section.name
    return symbol.name


def read_symbols(
    table: Section,
    sections: list[Section],
    extended_indexes: list[int],
    in_use: set[int] | None = None,
) -> list[Symbol]:
    """Every entry of a symbol table, the null one included.

    Given the indexes `in_use`, the null entry stands in for every other temporary label.
    """
    record = table.image.layout.record(schemas.symbol)
    name, value, size, info, other, shndx = [
        record.fields.index(field)
        for field in ("st_name", "st_value", "st_size", "st_info", "st_other", "st_shndx")
    ]
    strings = table.linked_strings()
    symbols: list[Symbol] = []
    for row in record.rows(table.table(record.size)):
        index = len(symbols)
        is_idle = in_use is not None and index > 0 and row[info] == 0 and index not in in_use
        if is_idle and strings.starts_with(row[name], ".L"):
            symbols.append(symbols[0])
            continue
        symbol = Symbol(
            index, strings.get(row[name]), row[value], row[size], row[info], row[other], row[shndx]
        )
        symbols.append(symbol)
        if symbol.shndx == SHN_XINDEX and index < len(extended_indexes):
            symbol.section_index = extended_indexes[index]
        elif symbol.shndx >= SHN_LORESERVE or symbol.shndx == SHN_UNDEF:
            continue
        if symbol.section_index < len(sections):
            symbol.section = sections[symbol.section_index]
        elif sections:
            table.image.warn(f"a symbol of {table.label} is in missing section {symbol.shndx}")
    return symbols


def attach_versions(table: Section, symbols: list[Symbol], versions: "Versions") -> None:
    defined, needed = versions.defined_names, versions.needed_names
    for symbol, entry in zip(symbols, versions.indexes, strict=False):
        index = entry & ~VERSYM_HIDDEN
        symbol.version_index = index
        symbol.version_hidden = entry != index
        if index <= VER_NDX_GLOBAL:
            continue
        if index in defined:
            symbol.version = defined[index]
        elif index in needed:
            symbol.version = needed[index]
            symbol.version_needed = True
        else:
            table.image.warn(f"a symbol of {table.label} has unknown version {index}")
