"""ARM's exception index (`.ARM.exidx`) and the table it points into (`.ARM.extab`).

An index entry is two words: a function, then how to unwind it or where that is told. Addresses
are 31-bit offsets from the word that holds them, which an object file leaves to relocations.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from binutils.arch.arm.unwind_opcodes import (
    TRUNCATED,
    UNSUPPORTED,
    UnwindInstruction,
    decode_instructions,
)
from binutils.arch.numbering import signed
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation
from binutils.elf.symbols import Symbol

SHT_ARM_EXIDX = 0x70000001
CANNOT_UNWIND = 1
LAST_COMPACT_MODEL = 2

_COMPACT = 0x80000000
_R_ARM_PREL31 = 42
_FARTHEST_FUNCTION = 0x100000
# The routines known to keep unwinding instructions at the start of their data.
_GNU_PERSONALITIES = tuple(
    f"__{language}_personality_v0" for language in ("gcc", "gxx", "gcj", "gnu_objc")
)


class Place(NamedTuple):
    """An address, with the function at or before it."""

    address: int
    name: str | None = None
    distance: int = 0


class UnwindEntry(NamedTuple):
    function: Place
    word: int  # The second word of the index entry.
    table_address: int | None = None  # None if that word says it all.
    compact_model: int | None = None
    personality: Place | None = None
    instructions: tuple[UnwindInstruction, ...] = ()


class _Target(NamedTuple):
    """Where a word points. With a relocation, `offset` counts within its symbol's section."""

    address: int
    offset: int
    symbol: Symbol | None = None


def unwind_sections(elf: ElfFile) -> list[Section]:
    return [section for section in elf.sections if section.type == SHT_ARM_EXIDX]


class UnwindReader:
    """readelf looks for an object's function among those of all sections, and can miss it."""

    def __init__(self, elf: ElfFile, like_readelf: bool = False) -> None:
        self._elf = elf
        self._word = elf.layout.record(schemas.word)
        functions = (s for s in elf.symbols if s.type == c.STT_FUNC and s.value)
        self._functions = sorted(functions, key=lambda symbol: symbol.value)
        self._functions_in: dict[int, list[Symbol]] = {}
        for symbol in () if like_readelf else self._functions:
            self._functions_in.setdefault(symbol.section_index, []).append(symbol)
        tables = reversed(elf.relocation_tables) if elf.is_relocatable else ()
        self._relocation_tables = {table.info: table for table in tables}
        self._relocations: dict[int, dict[int, Relocation]] = {}
        self._loaded = [s for s in elf.sections if s.flags & c.SHF_ALLOC and s.type != c.SHT_NOBITS]
        self._last_holder: list[Section] = []

    def entries(self, index: Section) -> Iterator[UnwindEntry]:
        record = self._elf.layout.record(schemas.arm_unwind_index)
        if index.size % record.size:
            self._elf.image.warn(f"{index.label} ends in the middle of an entry")
        for number, (first, second) in enumerate(record.rows(index.raw())):
            offset = number * record.size
            if first & _COMPACT:
                self._elf.image.warn(f"entry {number} of {index.label} has a bad function offset")
            entry = UnwindEntry(self._place(self._target(index, offset, first)), second)
            if second & _COMPACT:
                yield self._compact(entry, second, None, 0)
            elif second == CANNOT_UNWIND:
                yield entry
            else:
                offset += record.offset_of("unwinding")
                yield self._from_table(entry, self._target(index, offset, second))

    def _target(self, section: Section, offset: int, word: int) -> _Target:
        here, distance = section.address + offset, signed(word, 31)
        relocation = self._relocations_of(section).get(offset)
        if relocation is None or relocation.symbol is None:
            address = (here + distance) % 2**64
            return _Target(address, address)
        addend = distance if relocation.addend is None else relocation.addend
        value = relocation.symbol.value + addend
        return _Target((here + signed(value - here, 31)) % 2**64, value, relocation.symbol)

    def _relocations_of(self, section: Section) -> dict[int, Relocation]:
        if section.index not in self._relocations:
            table = self._relocation_tables.get(section.index)
            found = self._elf.relocations_in(table) if table else []
            self._relocations[section.index] = {
                r.offset: r for r in found if r.type == _R_ARM_PREL31
            }
        return self._relocations[section.index]

    def _place(self, target: _Target) -> Place:
        """Of several functions at one address, the first that the bisection meets is named."""
        section = target.symbol.section_index if target.symbol else 0
        offset = target.offset & ~1
        place = Place(target.address, None, _FARTHEST_FUNCTION)
        functions = (section and self._functions_in.get(section)) or self._functions
        low, high = 0, len(functions)
        while low < high:
            middle = (low + high) // 2
            symbol = functions[middle]
            distance = offset - (symbol.value & ~1)
            in_section = section in (0, symbol.section_index)
            if 0 <= distance < place.distance and in_section and symbol.name:
                place = Place(target.address, symbol.name, distance)
            low, high = (low, middle) if distance < 0 else (middle + 1, high)
        return place if place.name else Place(target.address)

    def _from_table(self, entry: UnwindEntry, target: _Target) -> UnwindEntry:
        entry = entry._replace(table_address=target.address)
        table, offset = self._locate(target)
        data = self._words(table, offset, 1)
        if table is None or not data:
            self._elf.image.warn(f"the unwind table entry at {target.address:#x} is in no section")
            return entry
        word = int.from_bytes(data)
        if word & _COMPACT:
            return self._compact(entry, word, table, offset + 4)
        personality = self._personality(self._target(table, offset, word))
        entry = entry._replace(personality=personality)
        if not (personality.name or "").startswith(_GNU_PERSONALITIES):
            return entry
        head = self._words(table, offset + 4, 1)
        if not head:
            self._elf.image.warn(f"{table.label} ends after a personality routine")
            return entry
        return self._with_instructions(entry, head[1:], head[0], table, offset + 8)

    def _personality(self, target: _Target) -> Place:
        if target.symbol and not target.symbol.is_defined and target.address == 0:
            return Place(0, target.symbol.name)
        return self._place(target)

    def _locate(self, target: _Target) -> tuple[Section | None, int]:
        if target.symbol and target.symbol.is_defined:
            return target.symbol.section, target.offset
        # Entries nearly always point into the same table as the one before.
        for section in chain(self._last_holder, self._loaded):
            if 0 <= target.address - section.address < section.size:
                self._last_holder = [section]
                return section, target.address - section.address
        return None, 0

    def _words(self, table: Section | None, offset: int, count: int) -> bytes:
        """As many of these words as the table has, each with its top byte first."""
        if table is None or table.type == c.SHT_NOBITS or offset < 0:
            return b""
        size = max(0, min(4 * count, table.size - offset))
        data = table.image.read(table.offset + offset, size, table.label)
        return b"".join(word.to_bytes(4) for word in self._word.values(data))

    def _compact(
        self, entry: UnwindEntry, word: int, table: Section | None, offset: int
    ) -> UnwindEntry:
        head = word.to_bytes(4)
        model = head[0] & 0x7F
        entry = entry._replace(compact_model=model)
        if model > LAST_COMPACT_MODEL:
            self._elf.image.warn(f"{_label(entry)} uses the reserved compact model {model}")
            return entry
        code, more = (head[2:], head[1]) if model else (head[1:], 0)
        return self._with_instructions(entry, code, more, table, offset)

    def _with_instructions(
        self, entry: UnwindEntry, code: bytes, more: int, table: Section | None, offset: int
    ) -> UnwindEntry:
        rest = self._words(table, offset, more)
        instructions = tuple(decode_instructions(code + rest))
        if len(rest) < 4 * more or instructions[-1].text == TRUNCATED:
            self._elf.image.warn(f"the instructions of {_label(entry)} are cut short")
        for opcode, text in instructions:
            if text == UNSUPPORTED:
                self._elf.image.warn(f"{_label(entry)} has the unassigned opcode 0x{opcode.hex()}")
        return entry._replace(instructions=instructions)


def _label(entry: UnwindEntry) -> str:
    return f"the unwind entry for address {entry.function.address:#x}"
