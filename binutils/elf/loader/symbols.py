"""Sections for symbols whose section indexes refer to headers that are gone or false."""

from bisect import bisect_right

from binutils.elf import constants as c
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol


def find_sections_by_address(symbols: list[Symbol], sections: list[Section]) -> None:
    loaded = sorted(
        (s for s in sections if s.flags & c.SHF_ALLOC and s.size and not s.flags & c.SHF_TLS),
        key=lambda section: section.address,
    )
    if not loaded:
        return
    starts = [section.address for section in loaded]
    writable = next((s for s in loaded if s.flags & c.SHF_WRITE), loaded[-1])
    for symbol in symbols:
        if not c.SHN_UNDEF < symbol.shndx < c.SHN_LORESERVE or _is_at_home(symbol):
            continue
        # The value of a thread-local symbol is no address.
        nearest = loaded[max(0, bisect_right(starts, symbol.value) - 1)]
        symbol.section = writable if symbol.type == c.STT_TLS else nearest


def _is_at_home(symbol: Symbol) -> bool:
    section = symbol.section
    if section is None or section.type == c.SHT_NULL:
        return False
    if symbol.type in (c.STT_TLS, c.STT_SECTION) or not section.flags & c.SHF_ALLOC:
        return True
    is_end_marker = symbol.type == c.STT_NOTYPE and symbol.value == section.address + section.size
    return is_end_marker or 0 <= symbol.value - section.address < section.size
