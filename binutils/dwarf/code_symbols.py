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
        self._candidates: dict[Section | None, list[tuple[Symbol, str | None]]] = {}
        self._found: dict[str | int, tuple[list[int], dict[int, tuple[Symbol, str | None]]]] = {}
        file, has_begun, has_several_files = None, False, False
        for symbol in symbols[1:]:
            if symbol.type == c.STT_FILE:
                file, has_several_files = symbol.name, has_begun
                continue
            has_begun = True
            if symbol.type not in _NOT_CODE:
                # The globals of all files come after the last one's locals.
                is_local = symbol.binding == c.STB_LOCAL
                if not is_local or self._is_label(symbol):
                    candidate = symbol, file if is_local or not has_several_files else None
                    self._candidates.setdefault(symbol.section, []).append(candidate)
        self._sections: dict[str | int, list[Section]] = {}
        for section in filter(None, self._candidates):
            self._sections.setdefault(self._key(section), []).append(section)

    def _is_label(self, symbol: Symbol) -> bool:
        is_marker = not symbol.size and not symbol.type and symbol.visibility == c.STV_HIDDEN
        return not is_marker and not symbol.name.startswith(self._ignored)

    def _key(self, section: Section) -> str | int:
        """A separate debug file may number its sections otherwise."""
        return section.index if self._elf.is_relocatable else section.name

    def _by_offset(self, key: str | int) -> dict[int, tuple[Symbol, str | None]]:
        """Of several at one place, the first of the largest."""
        found: dict[int, tuple[Symbol, str | None]] = {}
        machine = self._elf.machine
        for section in self._sections.get(key, ()):
            base = 0 if self._elf.is_relocatable else section.address
            for candidate in self._candidates[section]:
                offset = plain_value(candidate[0], machine) - base
                rival = found.get(offset)
                if offset >= 0 and (not rival or candidate[0].size > (rival[0].size or 1)):
                    found[offset] = candidate
        return found

    def before(self, section: Section, offset: int) -> tuple[CodeSymbol | None, int]:
        """The last that is not past `offset`, and the offset of the next."""
        key = self._key(section)
        if key not in self._found:
            by_offset = self._by_offset(key)
            self._found[key] = sorted(by_offset), by_offset
        offsets, by_offset = self._found[key]
        place = bisect_right(offsets, offset)
        found = CodeSymbol(offsets[place - 1], *by_offset[offsets[place - 1]]) if place else None
        return found, offsets[place] if place < len(offsets) else BEYOND
