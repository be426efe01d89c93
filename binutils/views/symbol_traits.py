"""What nm and objdump make of a symbol: its place, value, class and flags."""

# Compiled by mypyc.

from typing import Final

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol, plain_value, symbol_name
from binutils.views.section_traits import SectionTraits

_SHN_MIPS_ALLOCATED_COMMON: Final = 0xFF00
_MIPS_NAMED_SECTIONS: Final = {0xFF01: ".text", 0xFF02: ".data"}
_SHN_MIPS_SMALL_COMMON: Final = 0xFF03
_SHN_MIPS_SMALL_UNDEFINED: Final = 0xFF04
_EF_MIPS_MICROMIPS: Final = 0x02000000
_STO_MIPS16: Final = 0xF0
_STO_MICROMIPS: Final = 0x80

# Sections of PE files keep their class when converted to ELF.
_PE_CLASSES: Final = {".drectve": "i", ".edata": "e", ".idata": "i", ".pdata": "p"}
_PE_PREFIXES: Final = tuple(_PE_CLASSES)


class Place:
    """A section, or what stands for one. `letter` is the class of a local symbol in it."""

    def __init__(self, name: str, letter: str, section: Section | None = None) -> None:
        self.name = name
        self.letter = letter
        self.global_letter = letter.upper()
        self.section = section
        self.is_common = letter == "C" or letter == "c"


UNDEFINED: Final = Place("*UND*", "U")
ABSOLUTE: Final = Place("*ABS*", "a")
_COMMON: Final = Place("*COM*", "C")
_LARGE_COMMON: Final = Place("LARGE_COMMON", "C")
_SMALL_COMMON: Final = Place(".scommon", "c")
_ALLOCATED_COMMON: Final = Place(".acommon", "b")


class SymbolTraits:
    def __init__(self, elf: ElfFile) -> None:
        self._elf = elf
        self._machine = elf.machine
        self._sections = SectionTraits(elf)
        self._places: list[Place | None] = [None] * len(elf.sections)
        self._named_sections: dict[int, Section | None] = {}
        self._values_are_offsets = elf.header.e_type not in (c.ET_EXEC, c.ET_DYN)

    def place(self, symbol: Symbol) -> Place:
        section = symbol.section
        if section is not None:
            return self._place_of(section)
        if symbol.shndx == c.SHN_UNDEF:
            return UNDEFINED
        if self._machine == c.EM_MIPS:
            return self._mips_place(symbol)
        if self._machine == c.EM_X86_64 and symbol.shndx == c.SHN_X86_64_LCOMMON:
            return _LARGE_COMMON
        return _COMMON if symbol.shndx == c.SHN_COMMON else ABSOLUTE

    def _place_of(self, section: Section) -> Place:
        place = self._places[section.index]
        if place is None:
            place = ABSOLUTE
            if self._sections.is_listed(section):
                place = Place(section.name, self._section_letter(section), section)
            self._places[section.index] = place
        return place

    def _mips_place(self, symbol: Symbol) -> Place:
        index = symbol.shndx
        if index == c.SHN_COMMON:
            return _COMMON if symbol.size or symbol.type == c.STT_TLS else _SMALL_COMMON
        if index in _MIPS_NAMED_SECTIONS:
            if index not in self._named_sections:
                self._named_sections[index] = self._elf.section(_MIPS_NAMED_SECTIONS[index])
            section = self._named_sections[index]
            return ABSOLUTE if section is None else self._place_of(section)
        if index == _SHN_MIPS_SMALL_COMMON:
            return _SMALL_COMMON
        if index == _SHN_MIPS_ALLOCATED_COMMON:
            return _ALLOCATED_COMMON
        return UNDEFINED if index == _SHN_MIPS_SMALL_UNDEFINED else ABSOLUTE

    def _section_letter(self, section: Section) -> str:
        if section.name.startswith(_PE_PREFIXES):
            stem = section.name[: 8 if section.name.startswith(".drectve") else 6]
            if section.name[len(stem) : len(stem) + 1] in ".$0123456789":
                return _PE_CLASSES[stem]
        if section.flags & c.SHF_EXECINSTR:
            return "t"
        if section.type == c.SHT_NOBITS:
            return "s" if self._sections.is_small_data(section) else "b"
        is_writable = section.flags & c.SHF_WRITE != 0
        if not section.flags & c.SHF_ALLOC:
            return "N" if self._sections.is_debugging(section) else "?" if is_writable else "n"
        if not is_writable:
            return "r"
        return "g" if self._sections.is_small_data(section) else "d"

    def value(self, symbol: Symbol, place: Place) -> int:
        """The address, without the bit that selects an instruction set; a common symbol's size."""
        if place.is_common:
            return symbol.size
        value = self.widen(plain_value(symbol, self._machine))
        section = symbol.section
        if self._values_are_offsets and section is not None and place is not ABSOLUTE:
            return (value + self.widen(section.address)) % (1 << 64) if section.address else value
        return value

    def shift(self, place: Place, adjustment: int) -> int:
        """How far `--adjust-vma` moves the symbols of a place. Linking has fixed them for good."""
        if not adjustment or place.section is None or not self._values_are_offsets:
            return 0
        return self._sections.shift(place.section, adjustment)

    def widen(self, address: int) -> int:
        """32-bit MIPS addresses are signed."""
        if self._machine == c.EM_MIPS and self._elf.bits == 32 and address >= 0x80000000:
            return address | 0xFFFFFFFF00000000
        return address

    def other(self, symbol: Symbol) -> int:
        """`st_other`, where MIPS also records what an odd address says about a function."""
        if self._machine != c.EM_MIPS or symbol.type != c.STT_FUNC or not symbol.value & 1:
            return symbol.other
        if self._elf.header.e_flags & _EF_MIPS_MICROMIPS:
            return symbol.other & 0x3F | _STO_MICROMIPS
        return symbol.other | _STO_MIPS16

    def type(self, symbol: Symbol) -> int:
        is_thumb = self._machine == c.EM_ARM and symbol.type == c.STT_ARM_TFUNC
        return c.STT_FUNC if is_thumb else symbol.type

    def letter(self, symbol: Symbol, place: Place) -> str:
        """The class that nm prints."""
        binding = symbol.binding
        if place.is_common:
            return place.letter
        if place is UNDEFINED:
            return "U" if binding != c.STB_WEAK else "v" if _is_object(symbol) else "w"
        if symbol.type == c.STT_GNU_IFUNC:
            return "i"
        if binding == c.STB_GLOBAL:
            return place.global_letter
        if binding == c.STB_WEAK:
            return "V" if _is_object(symbol) else "W"
        if binding == c.STB_LOCAL:
            return place.letter
        return "u" if binding == c.STB_GNU_UNIQUE else "?"

    def flags(self, symbol: Symbol, is_dynamic: bool) -> str:
        """The seven columns that objdump prints."""
        binding, kind = symbol.binding, self.type(symbol)
        scope = "l" if binding == c.STB_LOCAL else "u" if binding == c.STB_GNU_UNIQUE else " "
        if is_global(symbol) and self.place(symbol) is not _LARGE_COMMON:
            scope = "g"
        weak = "w" if binding == c.STB_WEAK else " "
        indirect = "i" if kind == c.STT_GNU_IFUNC else " "
        table = "d" if is_debugging(symbol) else "D" if is_dynamic else " "
        what = "F" if kind == c.STT_FUNC else "f" if kind == c.STT_FILE else " "
        return f"{scope}{weak}  {indirect}{table}{'O' if _is_object(symbol) else what}"

    def is_special(self, symbol: Symbol) -> bool:
        """Mapping symbols and the assembler's labels, which only `--special-syms` shows."""
        machine = self._machine
        if machine == c.EM_ARM:
            return _is_mapping_symbol(symbol.name, "abcdefghijklmnopqrstuvwxyz")
        if machine == c.EM_AARCH64:
            return _is_mapping_symbol(symbol.name, "dfmpx")
        if machine == c.EM_RISCV:
            name = symbol_name(symbol)
            return not name or name.startswith(("$d", "$x")) or _is_local_label(name)
        return machine == c.EM_MIPS and _is_local_label(symbol_name(symbol))


def is_global(symbol: Symbol) -> bool:
    """Defined here for other files to use."""
    defined = symbol.shndx != c.SHN_UNDEF and symbol.shndx != c.SHN_COMMON
    return defined and symbol.binding == c.STB_GLOBAL


def is_debugging(symbol: Symbol) -> bool:
    return symbol.type == c.STT_SECTION or symbol.type == c.STT_FILE


def _is_object(symbol: Symbol) -> bool:
    return symbol.type == c.STT_OBJECT or symbol.type == c.STT_COMMON


def _is_mapping_symbol(name: str, letters: str) -> bool:
    return name.startswith("$") and len(name) > 1 and name[1] in letters and name[2:3] in "."


def _is_local_label(name: str) -> bool:
    if name.startswith("L"):
        return name[2:3] == "\x01" and name[1] in "0123456789"
    return name.startswith((".L", "..", "_.L_"))
