"""The relocations of an object file's debug sections, applied as if it were linked at zero."""

from collections.abc import Mapping
from functools import cache
from typing import Final

from binutils.arch.relocation_names import relocation_names_in
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import plain_value
from binutils.leb128 import decode_unsigned, encode_unsigned

_SET, _RELATIVE, _ADD, _SUBTRACT, _THREAD, _MINUEND, _IGNORE = range(7)
_LEB128: Final = -1
_LONGEST_LEB128: Final = 10

# By the end of a type's name, since machines name their data relocations alike. `#` is the
# number of bits.
_SPELLINGS: Final = {
    _SET: "# #S ABS# ADDR# UADDR# UA# DIR# SET# #_BYTE 64_ABS# 64_NODYLD# 64_#",
    _RELATIVE: "PC# REL# PREL# DISP# #_PCREL PCREL#",
    _ADD: "ADD#",
    _SUBTRACT: "SUB#",
    _THREAD: "DTPOFF# DTPREL# TLS_DTPOFF# TLS_DTPREL# TLS_LDO# TLS_LDO_#",
    # The assembler has stored the difference, and only relaxation would change it.
    _IGNORE: "DIFF# PDIFF# NDIFF#",
}
_ODD_SPELLINGS: Final = {
    "SET_ULEB128": (_SET, _LEB128),
    "ADD_ULEB128": (_ADD, _LEB128),
    "SUB_ULEB128": (_SUBTRACT, _LEB128),
    "SYM_DIFF": (_MINUEND, 0),
    "TARGET1": (_SET, 32),
    **dict.fromkeys(("NONE", "RELAX", "ALIGN"), (_IGNORE, 0)),
}

# By machine and type. GNU 2.40 names these for instructions, and LLVM uses them for data.
_NUMBERED: Final = {(c.EM_BPF, 2): (_SET, 64), (c.EM_BPF, 3): (_SET, 32)}


@cache
def _method(name: str) -> tuple[int, int] | None:
    """What a type does, and to how many bits."""
    ending = name.removeprefix("R_").removeprefix("X86_").partition("_")[2].removeprefix("P32_")
    for method, spellings in _SPELLINGS.items():
        for bits in 6, 8, 16, 24, 32, 64:
            if ending in spellings.replace("#", str(bits)).split():
                return method, bits
    return _ODD_SPELLINGS.get(ending)


class Relocator:
    """`addresses` places sections, by index. `like` names the tool whose faults are to be shared.

    "readelf" leaves TLS offsets as stored, and "objdump" takes RISC-V's relative ones as absolute.
    """

    def __init__(self, elf: ElfFile, addresses: Mapping[int, int], like: str) -> None:
        self._elf = elf
        self._addresses = addresses
        self._threads = like != "readelf"
        self._drops_thumb_bit = like != "readelf" and elf.machine == c.EM_ARM
        self._is_relative = like != "objdump" or elf.machine != c.EM_RISCV
        self._names = relocation_names_in(elf)
        self._tables: dict[int, list[Section]] = {}
        for table in elf.relocation_tables:
            self._tables.setdefault(table.info, []).append(table)

    def apply(self, section: Section, contents: bytes, places: set[int]) -> bytes:
        """The relocated contents. Adds to `places` the offset of each relocation."""
        tables = self._tables.get(section.index)
        if not tables:
            return contents
        data = bytearray(contents)
        for table in tables:
            self._apply_table(section, table, data, places)
        return bytes(data)

    def _apply_table(
        self, section: Section, table: Section, data: bytearray, places: set[int]
    ) -> None:
        elf, addresses, order = self._elf, self._addresses, self._elf.byte_order
        type_mask = 0xFF if elf.machine == c.EM_MIPS else -1
        subtrahend = 0
        for relocation in elf.relocations_in(table):
            kind, start, symbol = relocation.type & type_mask, relocation.offset, relocation.symbol
            places.add(start)
            found = _method(self._names.get(kind, "")) if kind else (_IGNORE, 0)
            found = found or _NUMBERED.get((elf.machine, kind))
            if found is None:
                name = self._names.get(kind) or f"type {kind}"
                elf.image.warn(f"relocation {name} is not supported in {section.label}")
                continue
            method, bits = found
            if method == _IGNORE or (method == _THREAD and not self._threads):
                continue
            value = symbol.value if symbol else 0
            if self._drops_thumb_bit and symbol:
                value = plain_value(symbol, c.EM_ARM)
            if addresses and symbol and method != _THREAD:
                value += addresses.get(symbol.section_index, 0)
            if method == _MINUEND:
                subtrahend = value
                continue
            if bits == _LEB128:
                old, size = decode_unsigned(data[start : start + _LONGEST_LEB128])
            else:
                size = (bits + 7) >> 3
                old = int.from_bytes(data[start : start + size], order)
            if not size or start + size > len(data):
                elf.image.warn(f"a relocation of {table.label} lies outside {section.label}")
                continue
            value += (old if relocation.addend is None else relocation.addend) - subtrahend
            subtrahend = 0
            if method == _RELATIVE and self._is_relative:
                value -= start + addresses.get(section.index, 0)
            elif method in (_ADD, _SUBTRACT):
                value = old + value if method == _ADD else old - value
            if bits == _LEB128:
                data[start : start + size] = encode_unsigned(value % (1 << 7 * size), size)
            else:
                mask = (1 << bits) - 1
                data[start : start + size] = (old & ~mask | value & mask).to_bytes(size, order)
