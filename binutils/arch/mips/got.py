"""MIPS's global offset tables, which the loader fills by position and not by relocations."""

from typing import NamedTuple

from binutils.arch.mips.records import dynamic_value, rows_at
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile

DT_MIPS_LOCAL_GOTNO = 0x7000000A
DT_MIPS_GOTSYM = 0x70000013
DT_MIPS_PLTGOT = 0x70000032

GP_BIAS = 0x7FF0  # So that signed 16-bit offsets reach as much of the table as they can.


class Slot(NamedTuple):
    address: int
    value: int
    symbol_index: int | None = None


class Got(NamedTuple):
    address: int
    reserved: list[Slot]
    local: list[Slot]
    symbolic: list[Slot]

    @property
    def gp(self) -> int:
        return self.address + GP_BIAS

    def gp_offset(self, slot: Slot) -> int | None:
        """None for a slot that one instruction cannot reach."""
        offset = slot.address - self.gp
        return offset if offset < 0x8000 else None


def read_got(elf: ElfFile) -> Got | None:
    return read_static_got(elf) or read_primary_got(elf)


def read_static_got(elf: ElfFile) -> Got | None:
    section = elf.section(".got")
    if section is None or section.type == c.SHT_NOBITS or elf.dynamic:
        return None
    slots = _slots(elf, section.address, elf.layout.record(schemas.wide).values(section.raw()))
    reserved = _reserved_count(elf, slots) if slots and slots[0].value == 0 else 0
    return Got(section.address, slots[:reserved], slots[reserved:], [])


def read_primary_got(elf: ElfFile) -> Got | None:
    address, local = dynamic_value(elf, c.DT_PLTGOT), dynamic_value(elf, DT_MIPS_LOCAL_GOTNO)
    if not address or not local:
        return None
    first, end = dynamic_value(elf, DT_MIPS_GOTSYM), dynamic_value(elf, c.DT_MIPS_SYMTABNO)
    if first > end:
        elf.image.warn(f"DT_MIPS_GOTSYM ({first}) is past the last symbol ({end})")
    slots = _slots_at(elf, address, local + max(0, end - first), "the primary GOT")
    reserved = _reserved_count(elf, slots[:local])
    symbolic = [Slot(s.address, s.value, index) for index, s in enumerate(slots[local:], first)]
    return Got(address, slots[:reserved], slots[reserved:local], symbolic)


def read_plt_got(elf: ElfFile) -> Got | None:
    address = dynamic_value(elf, DT_MIPS_PLTGOT)
    tables = elf.dynamic.relocation_tables() if elf.dynamic and address else []
    table = next((table for table in tables if table.name == "DT_JMPREL"), None)
    if table is None:
        return None
    indexes = [relocation.symbol_index for relocation in elf.relocations_in(table)]
    slots = _slots_at(elf, address, 2 + len(indexes), "the PLT's GOT")
    symbolic = [Slot(s.address, s.value, i) for s, i in zip(slots[2:], indexes, strict=False)]
    return Got(address, slots[:2], [], symbolic)


def _reserved_count(elf: ElfFile, slots: list[Slot]) -> int:
    """GNU reserves the second slot too, and marks it by its top bit."""
    return 2 if len(slots) > 1 and slots[1].value >> elf.bits - 1 else 1


def _slots_at(elf: ElfFile, address: int, count: int, what: str) -> list[Slot]:
    return _slots(elf, address, [r[0] for r in rows_at(elf, schemas.wide, address, count, what)])


def _slots(elf: ElfFile, address: int, values: list[int]) -> list[Slot]:
    return [Slot(address + elf.bits // 8 * index, value) for index, value in enumerate(values)]
