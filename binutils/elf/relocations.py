"""REL, RELA and RELR tables."""

# Compiled by mypyc.

from typing import Final

from binutils.elf import schemas
from binutils.elf.constants import EM_MIPS, SHT_CREL, SHT_REL, SHT_RELA
from binutils.elf.headers import Section
from binutils.elf.layout import Layout
from binutils.elf.symbols import Symbol

RELOCATION_TABLES: Final = (SHT_REL, SHT_RELA, SHT_CREL)  # RELR names no symbols or types.


class Relocation:
    """On 64-bit MIPS `type` holds three types, a byte each, the first in the lowest."""

    def __init__(
        self, offset: int, info: int, type: int, symbol_index: int, addend: int | None
    ) -> None:
        self.offset = offset
        self.info = info
        self.type = type
        self.symbol_index = symbol_index
        self.symbol: Symbol | None = None
        self.addend = addend  # None in a REL table, where the relocated bytes hold it.

    def __repr__(self) -> str:
        return f"<Relocation type {self.type} at {self.offset:#x}>"


def read_relocations(
    table: Section, machine: int, symbols: list[Symbol], first: int = 0, count: int = -1
) -> list[Relocation]:
    """The entries of a REL or RELA table: all, or up to `count` from the `first`."""
    layout = table.image.layout
    has_addend = table.type == SHT_RELA
    record = layout.record(schemas.rela if has_addend else schemas.rel)
    shift = 32 if layout.bits == 64 else 8
    mask = (1 << shift) - 1
    is_mips64 = machine == EM_MIPS and layout.bits == 64
    relocations: list[Relocation] = []
    for row in record.rows(table.table(record.size, first, count)):
        info: int = _mips64_info(layout, row[1]) if is_mips64 else row[1]
        index = info >> shift
        relocation = Relocation(row[0], info, info & mask, index, row[2] if has_addend else None)
        relocations.append(relocation)
        if 0 < index < len(symbols):
            relocation.symbol = symbols[index]
        elif index:
            table.image.warn(f"a relocation of {table.label} refers to missing symbol {index}")
    return relocations


def _mips64_info(layout: Layout, info: int) -> int:
    """Put the fields of `r_info` where other machines have theirs, whatever the byte order."""
    raw = info.to_bytes(8, "big" if layout.big_endian else "little")
    row = layout.record(schemas.mips64_info).row(raw)
    symbol: int = row[0]
    return symbol << 32 | int.from_bytes(bytes(row[1:]), "big")


def read_relr(table: Section) -> list[int]:
    """The addresses that a RELR table relocates."""
    record = table.image.layout.record(schemas.wide)
    step = record.size
    addresses: list[int] = []
    base = 0
    for entry in record.values(table.table(step)):
        if entry & 1 == 0:
            addresses.append(entry)
            base = entry + step
            continue
        for bit in range(1, 8 * step):
            if entry >> bit & 1:
                addresses.append(base + (bit - 1) * step)
        base += (8 * step - 1) * step
    return addresses
