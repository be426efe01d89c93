"""What nm and objdump add to the JSON record of a symbol."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from binutils.demangling import demangle_names
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import unicode_text
from binutils.views.json_output import encode_json, members
from binutils.views.json_records import Json, SymbolRecords
from binutils.views.symbol_traits import UNDEFINED, SymbolTraits

if TYPE_CHECKING:
    from binutils.views.nm.selection import Selection


def demangled_fields(names: list[str], style: str | None) -> Iterator[Json]:
    """For each name, the "demangled" field if it was asked for."""
    if style is None:
        return ({} for _ in names)
    return ({"demangled": unicode_text(name)} for name in demangle_names(names, style))


def shown_symbols(
    elf: ElfFile,
    symbols: list[Symbol],
    style: str | None,
    shift: int = 0,
    selection: "Selection | None" = None,
) -> Iterator[str]:
    """Objects that are left open. `shift` moves the symbols that lie in sections.

    nm's `selection` has the last word on sizes and classes.
    """
    traits, records, limit = SymbolTraits(elf), SymbolRecords(elf), 1 << elf.bits
    readable = demangled_fields([symbol_name(symbol) for symbol in symbols], style)
    letters = cache(encode_json)
    for symbol, demangled in zip(symbols, readable, strict=True):
        place = traits.place(symbol)
        address: int | str = "null"
        if place is not UNDEFINED and not place.is_common:
            address = (traits.value(symbol, place) + traits.shift(place, shift)) % limit
        start = records.begin(symbol, selection.size(symbol) if selection else symbol.size)
        letter = letters(selection.letter(symbol) if selection else traits.letter(symbol, place))
        yield f'{start},"address":{address},"class":{letter}{members(demangled)}'
