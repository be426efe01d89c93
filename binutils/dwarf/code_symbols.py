"""The function and the file that a symbol table gives an address, for want of better."""

from bisect import bisect_right
from typing import NamedTuple

from binutils.dwarf.address_maps import BEYOND
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol, plain_value

_NOT_CODE = (c.STT_OBJECT, c.STT_SECTION, c.STT_FILE, c.STT_COMMON, c.STT_TLS)
_MAPPING = {c.EM_ARM: ("$",), c.EM_AARCH64: ("$",), c.EM_RISCV: ("$x", "$d")}


class CodeSymbol(NamedTuple):
    offset: int  # In its section.
    symbol: Symbol
    file: str | None


class CodeSymbols:
    """Names that start with one of `ignored` are no functions."""

    def __init__(self, elf: ElfFile, symbols: list[Symbol], ignored: tuple[str, ...]) -> None:
        self._elf = elf
        self._ignored = ignored + _MAPPING.get(elf.machine, ())
        self._found: dict[str | int, dict[int, CodeSymbol]] = {}
        self._offsets: dict[str | int, list[int]] = {}
        file, has_begun, has_several_files = None, False, False
        for symbol in symbols[1:]:
            if symbol.type == c.STT_FILE:
                file, has_several_files = symbol.name, has_begun
                continue
            has_begun = True
            if symbol.section is not None and self._may_be_code(symbol):
                # The globals of all files come after the last one's locals.
                is_known = symbol.binding == c.STB_LOCAL or not has_several_files
                self._add(symbol, symbol.section, file if is_known else None)

    def _may_be_code(self, symbol: Symbol) -> bool:
        if symbol.type in _NOT_CODE:
            return False
        if symbol.binding != c.STB_LOCAL:
            return True
        is_marker = not symbol.size and not symbol.type and symbol.visibility == c.STV_HIDDEN
        return not is_marker and not symbol.name.startswith(self._ignored)

    def _key(self, section: Section) -> str | int:
        """A separate debug file may number its sections otherwise."""
        return section.index if self._elf.is_relocatable else section.name

    def _add(self, symbol: Symbol, section: Section, file: str | None) -> None:
        offset = plain_value(symbol, self._elf.machine)
        offset -= 0 if self._elf.is_relocatable else section.address
        found = self._found.setdefault(self._key(section), {})
        is_better = offset not in found or (symbol.size or 1) > (found[offset].symbol.size or 1)
        if is_better and offset >= 0:
            found[offset] = CodeSymbol(offset, symbol, file)

    def before(self, section: Section, offset: int) -> tuple[CodeSymbol | None, int]:
        """The last that is not past `offset`, and the offset of the next."""
        key = self._key(section)
        if key not in self._offsets:
            self._offsets[key] = sorted(self._found.get(key, ()))
        offsets = self._offsets[key]
        place = bisect_right(offsets, offset)
        found = self._found[key][offsets[place - 1]] if place else None
        return found, offsets[place] if place < len(offsets) else BEYOND
