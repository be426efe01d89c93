"""The JSON record of a symbol, and what nm and objdump add to it."""

# Compiled by mypyc.

from collections.abc import Iterator
from json.encoder import encode_basestring_ascii
from typing import final

from binutils.demangling import demangle_names
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import unicode_text
from binutils.views.json_output import members
from binutils.views.json_records import symbol_kind_json
from binutils.views.nm.selection import Selection
from binutils.views.symbol_traits import UNDEFINED, SymbolTraits


@final
class SymbolRecords:
    """Symbols as objects that are left open. Most differ only in their first four fields."""

    def __init__(self, elf: ElfFile) -> None:
        self._elf = elf
        self._kinds: dict[tuple[int, int, object], str] = {}

    def begin(self, symbol: Symbol, size: int) -> str:
        bits = ((symbol.shndx << 8 | symbol.other) << 4 | symbol.binding) << 4 | symbol.type
        bits = ((symbol.version_index + 1) << 1 | int(symbol.version_hidden)) << 32 | bits
        key = bits, symbol.section_index, symbol.section
        kind = self._kinds.get(key)
        if kind is None:
            kind = self._kinds[key] = members(symbol_kind_json(self._elf, symbol))
        name = encode_basestring_ascii(unicode_text(symbol_name(symbol)))
        return f'{{"index":{symbol.index},"name":{name},"value":{symbol.value},"size":{size}{kind}'


def shown_symbols(
    elf: ElfFile,
    symbols: list[Symbol],
    style: str | None,
    shift: int = 0,
    selection: Selection | None = None,
    ending: str = "}",
) -> Iterator[str]:
    """`shift` moves those in sections. nm's `selection` has the last word on sizes and classes."""
    traits, records, limit = SymbolTraits(elf), SymbolRecords(elf), 1 << elf.bits
    readable = demangle_names([symbol_name(symbol) for symbol in symbols], style) if style else []
    for number, symbol in enumerate(symbols):
        place, address = traits.place(symbol), "null"
        if place is not UNDEFINED and not place.is_common:
            value = traits.value(symbol, place) + traits.shift(place, shift)
            address = str(value if 0 <= value <= 0xFFFFFFFF else value % limit)
        start = records.begin(symbol, selection.size(symbol) if selection else symbol.size)
        letter = selection.letter(symbol) if selection else traits.letter(symbol, place)
        more = members({"demangled": unicode_text(readable[number])}) if style else ""
        yield f'{start},"address":{address},"class":{encode_basestring_ascii(letter)}{more}{ending}'
