"""The symbols that GCC lists beside the intermediate code of a `-flto` object."""

from typing import NamedTuple

from binutils.elf import constants as c
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol
from binutils.text import decode

TABLE_PREFIX = ".gnu.lto_.symtab"

# After a name and its group's name: kind, visibility, an 8-byte size and a 4-byte slot.
_FIXED_SIZE = 14
_KINDS = (
    (c.STB_GLOBAL, c.SHN_ABS),
    (c.STB_WEAK, c.SHN_ABS),
    (c.STB_GLOBAL, c.SHN_UNDEF),
    (c.STB_WEAK, c.SHN_UNDEF),
    (c.STB_GLOBAL, c.SHN_COMMON),
)
_EXTENSION_VERSION = b"\x01"
_VARIABLE, _ZEROED = b"\x02", b"\x01"


class LtoSymbol(NamedTuple):
    symbol: Symbol  # With index -1; it has no address, size or section yet.
    is_variable: bool
    is_zeroed: bool


def read_lto_symbols(tables: list[Section], sections: list[Section]) -> list[LtoSymbol]:
    """`ld -r` keeps a table for each input. Of one name, the strongest definition counts."""
    by_name = {section.name: section for section in sections}
    merged: dict[str, LtoSymbol] = {}
    for table in tables:
        extension = by_name.get(table.name.replace(".symtab", ".ext_symtab", 1))
        for entry in _read_table(table, extension.raw() if extension else b""):
            rival = merged.setdefault(entry.symbol.name, entry)
            if _strength(entry.symbol) > _strength(rival.symbol):
                merged[entry.symbol.name] = entry
    return list(merged.values())


def _strength(symbol: Symbol) -> int:
    return 0 if not symbol.is_defined else 1 if symbol.binding == c.STB_WEAK else 2


def _read_table(table: Section, extension: bytes) -> list[LtoSymbol]:
    data, offset = table.raw(), 0
    kinds = extension[1:] if extension.startswith(_EXTENSION_VERSION) else b""
    entries: list[LtoSymbol] = []
    while offset < len(data):
        name_end = data.find(b"\0", offset)
        fixed = data.find(b"\0", name_end + 1) + 1
        if name_end < 0 or not 0 < fixed <= len(data) - _FIXED_SIZE or data[fixed] >= len(_KINDS):
            table.image.warn(f"{table.label} has a damaged entry at offset {offset:#x}")
            break
        binding, shndx = _KINDS[data[fixed]]
        symbol = Symbol(-1, decode(data[offset:name_end]), 0, 0, binding << 4, 0, shndx)
        pair = kinds[2 * len(entries) : 2 * len(entries) + 2]
        entries.append(LtoSymbol(symbol, pair[:1] == _VARIABLE, pair[1:] == _ZEROED))
        offset = fixed + _FIXED_SIZE
    return entries
