"""A file as it would lie in memory: its bytes, its pointers and the names of its data.

The sections of a relocatable object are given addresses of their own, so that everything
built on this treats objects and linked files alike.
"""

# Compiled by mypyc.

import re
from bisect import bisect_right
from typing import Final, Literal, final

from binutils.arch.lifting import EXTERNAL_BASE, THREAD_BASE, UNDEFINED, Fixup, Ref, Surroundings
from binutils.arch.relocation_names import relocation_names_in
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation, read_relr
from binutils.elf.symbols import Symbol

END_OF_DATA: Final = "end of .data"

# The linker derives these from everything else, so their bytes change whenever anything moves.
_DERIVED_NAMES: Final = (".eh_frame", ".gcc_except_table", ".got", ".plt", ".iplt", ".interp")
_DERIVED_TOO: Final = (".ARM.ex", ".sframe", ".toc", ".MIPS.", ".reginfo", ".glink")
_OWN_TYPES: Final = (
    c.SHT_PROGBITS,
    c.SHT_NOBITS,
    c.SHT_INIT_ARRAY,
    c.SHT_FINI_ARRAY,
    c.SHT_PREINIT_ARRAY,
)
_SLOT_KINDS: Final = ("JUMP_SLOT", "JMP_SLOT", "GLOB_DAT")
_HINT_KINDS: Final = ("NONE", "RELAX", "ALIGN", "COPY", "V4BX", "TLSDESC_CALL", "TLS_DESC_CALL")
_OBJECT_SPACING: Final = 0x10000
_LOWEST_POINTER: Final = 0x100  # Flash may start at 0, but a small word is a number.
_EXTERNAL_SHIFT: Final = 32
_MOST_SECTIONS_BYTES: Final = 2  # Times the file's size; only overlapping sections exceed one.


@final
class Area:
    """A loaded section. `shown` is what to subtract from an address before showing it."""

    def __init__(self, section: Section, start: int, data: bytes) -> None:
        self.section = section
        self.name = section.name
        self.key = section.name  # Unique in its file.
        self.start = start
        self.end = start + (section.size if section.type == c.SHT_NOBITS else len(data))
        self.data = data
        self.shown = start - section.address
        self.is_derived = section.type not in _OWN_TYPES or self.name.startswith(
            _DERIVED_NAMES + _DERIVED_TOO
        )
        self.is_code = section.flags & c.SHF_EXECINSTR != 0 and len(data) > 0
        self.is_constant = not section.flags & c.SHF_WRITE or self.name.startswith(".data.rel.ro")

    def offset_of(self, address: int) -> int:
        return self.section.offset + address - self.start


@final
class Memory:
    def __init__(self, elf: ElfFile, machine: str) -> None:
        self.elf = elf
        self.word = elf.bits // 8
        self.order: Literal["big", "little"] = "big" if elf.big_endian else "little"
        self.around = Surroundings(elf, machine)
        self.areas: list[Area] = []
        self.pointers: dict[int, Ref] = {}  # By where they lie. `size` is their own.
        self.slots = self.around.slots
        self.base_slots: set[int] = set()  # Those whose target may be only a base for offsets.
        self.externals: list[str] = []
        self._external_numbers: dict[str, int] = {}
        self._area_of: dict[Section, Area] = {}
        self._thread_start = 0
        self._place_sections()
        self._starts = [area.start for area in self.areas]
        self._note_landmarks()
        self._read_relocations()
        if self.around.is_fixed:
            self._guess_pointers()
        if elf.machine == c.EM_MIPS and not elf.is_relocatable:
            self._read_mips_got()

    def area_at(self, address: int) -> Area | None:
        index = bisect_right(self._starts, address) - 1
        return self.areas[index] if index >= 0 and address < self.areas[index].end else None

    def read(self, address: int, size: int) -> bytes:
        """As many of these bytes as the file holds in one area."""
        area = self.area_at(address)
        return (
            b"" if area is None else area.data[address - area.start : address - area.start + size]
        )

    def number_at(self, address: int, size: int, signed: bool = False) -> int:
        return int.from_bytes(self.read(address, size), self.order, signed=signed)

    def external(self, name: str) -> int:
        """The address that stands for another file's symbol."""
        if name not in self._external_numbers:
            self._external_numbers[name] = len(self.externals)
            self.externals.append(name)
        return EXTERNAL_BASE + (2 * self._external_numbers[name] + 1 << _EXTERNAL_SHIFT - 1)

    def external_name(self, address: int) -> str | None:
        if address < EXTERNAL_BASE:
            return None
        number = address - EXTERNAL_BASE >> _EXTERNAL_SHIFT
        if number >= len(self.externals):
            return None
        name = self.externals[number]
        offset = address - self.external(name)
        return f"{name}{offset:+#x}" if offset else name

    def address_of(self, symbol: Symbol) -> int:
        area = self._area_of.get(symbol.section) if symbol.section else None
        if symbol.type == c.STT_TLS and symbol.is_defined and not self.elf.is_relocatable:
            return THREAD_BASE + symbol.value
        if self.elf.is_relocatable and area is not None:
            return area.start + symbol.value
        if self.elf.is_relocatable or not symbol.is_defined:
            return self.external(symbol.name or (symbol.section.name if symbol.section else ""))
        return symbol.value

    def _place_sections(self) -> None:
        elf = self.elf
        thread = elf.segment_of_type(c.PT_TLS)
        if thread is not None:
            self._thread_start = thread.address
            size = thread.memory_size
            self.around.thread_size = size + -size % max(1, thread.alignment)
            self.around.thread_end = thread.address + self.around.thread_size
        budget = _MOST_SECTIONS_BYTES * elf.image.size
        following = _OBJECT_SPACING
        placed: list[Area] = []
        for section in elf.sections:
            if not section.flags & c.SHF_ALLOC or section.type == c.SHT_NULL or budget < 0:
                continue
            start = section.address
            if elf.is_relocatable:
                start = following
                following += 2 * _OBJECT_SPACING + section.size - section.size % _OBJECT_SPACING
            elif section.flags & c.SHF_TLS:
                start += THREAD_BASE - self._thread_start
            placed.append(Area(section, start, section.raw()))
            budget -= len(placed[-1].data)
            self._area_of[section] = placed[-1]
        seen: dict[str, int] = {}
        for area in sorted(placed, key=lambda area: area.start):
            if area.end > area.start and (not self.areas or self.areas[-1].end <= area.start):
                seen[area.name] = seen.get(area.name, 0) + 1
                area.key = f"{area.name} {seen[area.name]}"
                self.areas.append(area)

    def _note_landmarks(self) -> None:
        """Linker scripts give code the bounds of sections, and where their first values lie."""
        around = self.around
        around.starts, around.ends = self._starts, [area.end for area in self.areas]
        marks: list[tuple[int, str]] = []
        for section, area in self._area_of.items():
            start = area.start if self.elf.is_relocatable else section.address
            end = start + section.size
            marks += [(start, f"start of {area.name}"), (end, f"end of {area.name}")]
            if end % self.word and area.name == ".data":  # GCC's start-up code has a marker here.
                marks.append((end + -end % self.word, END_OF_DATA))
        for segment in self.elf.segments:
            if segment.type == c.PT_LOAD or segment.type == c.PT_TLS:
                start, name = segment.physical_address, segment.label
                marks += [
                    (start, f"image of {name}"),
                    (start + segment.file_size, f"end of {name}"),
                ]
        for address, name in marks:
            around.landmarks.setdefault(address, []).append(name)

    def _read_relocations(self) -> None:
        elf = self.elf
        prefix = re.compile("R_(X86_64|[^_]+)_")
        kinds = {number: prefix.sub("", name) for number, name in relocation_names_in(elf).items()}
        budget = _MOST_SECTIONS_BYTES * elf.image.size
        for section in elf.sections:
            if section.type not in (c.SHT_REL, c.SHT_RELA, c.SHT_RELR, c.SHT_CREL) or budget < 0:
                continue
            budget -= min(section.size, elf.image.size)
            table = elf.expanded(section)
            if table.type == c.SHT_RELR:
                for address in read_relr(table):
                    self._add_pointer(address, self.number_at(address, self.word))
            elif elf.is_relocatable and table.info < len(elf.sections):
                area = self._area_of.get(elf.sections[table.info])
                if area is not None and not area.is_derived:
                    for relocation in elf.relocations_in(table):
                        self._add_fixup(area, relocation, _kind(kinds, relocation))
            elif table.flags & c.SHF_ALLOC:
                for relocation in elf.relocations_in(table):
                    self._add_dynamic(relocation, _kind(kinds, relocation))

    def _read_mips_got(self) -> None:
        """No relocations describe it."""
        from binutils.arch.mips.got import read_got

        got, symbols = read_got(self.elf), self.elf.dynamic_symbols
        for slot in got.local + got.symbolic if got else []:
            index = slot.symbol_index or 0
            is_named = 0 < index < len(symbols)
            self.slots[slot.address] = self.address_of(symbols[index]) if is_named else slot.value

    def _add_fixup(self, area: Area, relocation: Relocation, kind: str) -> None:
        address, symbol, addend = (
            area.start + relocation.offset,
            relocation.symbol,
            relocation.addend,
        )
        if kind in _HINT_KINDS or (kind.startswith("SUB") and address in self.pointers):
            return
        size = 8 if kind.endswith("64") else 4
        if addend is None:
            # On other machines the addend is scattered over the instruction, and shows in its text.
            is_whole = not area.is_code or self.elf.machine == c.EM_386
            addend = self.number_at(address, size, True) if is_whole else 0
        target = addend + (self.external("*ABS*") if symbol is None else self.address_of(symbol))
        self.around.fixups[address] = Fixup(target, kind, symbol.name if symbol else "")
        if not area.is_code and relocation.offset < len(area.data):
            self.pointers[address] = Ref(target, size)

    def _add_dynamic(self, relocation: Relocation, kind: str) -> None:
        if kind in _HINT_KINDS:
            return
        address, symbol, addend = relocation.offset, relocation.symbol, relocation.addend
        if addend is None:
            addend = 0 if kind in _SLOT_KINDS else self.number_at(address, self.word)
        is_threaded = "TP" in kind or "TLS" in kind
        if "DTPMOD" in kind or "DESC" in kind:
            self.around.thread_indexes.add(address)
        if symbol is not None:
            target = self.address_of(symbol) + addend
        elif "DTPMOD" in kind:
            target = UNDEFINED  # Until `threads.py` has read the offset beside it.
        else:
            target = addend + THREAD_BASE if is_threaded else addend & self.around.mask
        self._add_pointer(address, target)
        if kind in _SLOT_KINDS or is_threaded:
            self.slots[address] = target

    def _add_pointer(self, address: int, target: int, literal: str = "") -> None:
        if 0 <= address - self._thread_start < self.around.thread_size:
            area = self.area_at(address)
            address = address if area else address + THREAD_BASE - self._thread_start
        area = self.area_at(address)
        if area is not None and area.data:
            self.pointers[address] = Ref(target, self.word, literal)
        if area is not None and area.is_derived:
            self.slots[address] = target

    def _guess_pointers(self) -> None:
        """Where no relocation marks them, any word that holds a loaded address may be one."""
        for area in self.areas:
            if not area.is_code and (not area.is_derived or area.name.startswith(".got")):
                self.guess_pointers_in(area, area.start, area.end)

    def guess_pointers_in(self, area: Area, start: int, end: int) -> None:
        start += -start % self.word
        data = area.data[start - area.start : max(start, end) - area.start]
        lowest = max(_LOWEST_POINTER, min(self.around.landmarks, default=0))
        for index, value in enumerate(self.elf.layout.record(schemas.wide).values(data)):
            address = start + index * self.word
            if value >= lowest and self.around.is_address(value) and address not in self.pointers:
                self._add_pointer(address, value, hex(value))


def _kind(kinds: dict[int, str], relocation: Relocation) -> str:
    return kinds.get(relocation.type) or kinds.get(relocation.type & 0xFF) or str(relocation.type)
