"""In the first 64-bit ABI a function's symbol names a descriptor, and `.name` its code."""

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol

_R_PPC64_ADDR64 = 38
_NO_CODE_TYPES = (c.STT_SECTION, c.STT_FILE, c.STT_OBJECT, c.STT_TLS)

_Place = tuple[Section, int]


def code_symbols(elf: ElfFile, symbols: list[Symbol]) -> list[Symbol]:
    """A symbol, with index -1, for the code of each descriptor that has none there yet."""
    table = elf.section(".opd")
    if table is None:
        return []
    symbols = [symbol for symbol in symbols if symbol.type not in _NO_CODE_TYPES]
    named = {(symbol.section, symbol.value) for symbol in symbols}
    descriptors = sorted((s for s in symbols if s.section is table), key=_preference)
    if elf.is_relocatable:
        places = _relocated_places(elf, table)
    else:
        descriptors = _without_aliases(descriptors)
        places = _stored_places(elf, table, descriptors)
    return [
        _dotted(symbol, place)
        for symbol in descriptors
        if (place := places.get(symbol.value)) and place not in named
    ]


def _preference(symbol: Symbol) -> tuple[int, bool, bool, bool]:
    is_function, binding = symbol.type == c.STT_FUNC, symbol.binding
    return symbol.value, binding != c.STB_GLOBAL, not is_function, binding == c.STB_WEAK


def _without_aliases(descriptors: list[Symbol]) -> list[Symbol]:
    """An indirect function is no alias of its resolver."""
    firsts: dict[tuple[int, bool], Symbol] = {}
    for symbol in descriptors:
        firsts.setdefault((symbol.value, symbol.type == c.STT_GNU_IFUNC), symbol)
    return list(firsts.values())


def _relocated_places(elf: ElfFile, table: Section) -> dict[int, _Place]:
    return {
        entry.offset: (entry.symbol.section, entry.symbol.value + (entry.addend or 0))
        for relocations in elf.relocation_tables
        if relocations.info == table.index
        for entry in elf.relocations_in(relocations)
        if entry.type == _R_PPC64_ADDR64 and entry.symbol and entry.symbol.section
    }


def _stored_places(elf: ElfFile, table: Section, descriptors: list[Symbol]) -> dict[int, _Place]:
    data, places, section = table.raw(), {}, None
    for symbol in descriptors:
        offset = symbol.value - table.address
        if not 0 <= offset <= len(data) - 8:
            continue
        address = int.from_bytes(data[offset : offset + 8], elf.byte_order)
        if section is None or not 0 <= address - section.address < section.size:
            section = elf.section_at(address)
        if section:
            places[symbol.value] = section, address
    return places


def _dotted(descriptor: Symbol, place: _Place) -> Symbol:
    section, address = place
    info = descriptor.binding << 4 | descriptor.type
    symbol = Symbol(-1, f".{descriptor.name}", address % (1 << 64), 0, info, 0, section.index)
    symbol.section = section
    return symbol
