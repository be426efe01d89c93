"""Symbols whose section indexes are false, or refer to headers that are gone."""

# Compiled by mypyc.

from bisect import bisect_right

from binutils.elf import constants as c
from binutils.elf.dynamic import Dynamic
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


def unmask_imports(table: Section, symbols: list[Symbol], dynamic: Dynamic) -> None:
    """An import can be dressed up as a definition.

    The loader looks it up by name all the same, and passes over this file's own entry if that
    has no address or is not in the hash table.
    """
    first_hashed = 0
    if (gnu_hash := dynamic.gnu_hash()) and gnu_hash.symbol_count == len(symbols):
        first_hashed = gnu_hash.first_symbol
    has_libraries = dynamic.get(c.DT_NEEDED) is not None
    for symbol in symbols:
        if symbol.binding == c.STB_LOCAL:
            continue
        if symbol.shndx == c.SHN_UNDEF:
            _unmask_type(table, symbol)
            continue
        has_no_address = symbol.value == 0 and symbol.shndx != c.SHN_ABS
        is_phantom = has_no_address and symbol.type == c.STT_FUNC and has_libraries
        if is_phantom or symbol.index < first_hashed:
            table.image.diagnostics.disagree(
                f"'{symbol.name}' is said to be defined, but the loader would import it"
            )
            symbol.shndx = symbol.section_index = c.SHN_UNDEF
            symbol.section = None
            _unmask_type(table, symbol)


def _unmask_type(table: Section, symbol: Symbol) -> None:
    """Symbol lists leave out sections and files, but the loader never asks what an import is."""
    if (symbol.type == c.STT_SECTION or symbol.type == c.STT_FILE) and symbol.name:
        table.image.diagnostics.disagree(
            f"'{symbol.name}' is said to name a section or file, but the loader would look it up"
        )
        symbol.type = c.STT_NOTYPE
