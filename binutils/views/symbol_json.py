"""What nm and objdump add to the JSON record of a symbol."""

from collections.abc import Iterator

from binutils.demangling import demangle_names
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import unicode_text
from binutils.views.json_records import Json, symbol_json
from binutils.views.symbol_traits import UNDEFINED, SymbolTraits


def demangled_fields(names: list[str], style: str | None) -> Iterator[Json]:
    """For each name, the "demangled" field if it was asked for."""
    if style is None:
        return ({} for _ in names)
    return ({"demangled": unicode_text(name)} for name in demangle_names(names, style))


def shown_symbols(
    elf: ElfFile, symbols: list[Symbol], style: str | None, shift: int = 0
) -> Iterator[Json]:
    """`shift` moves the symbols that lie in sections."""
    traits = SymbolTraits(elf)
    readable = demangled_fields([symbol_name(symbol) for symbol in symbols], style)
    for symbol, demangled in zip(symbols, readable, strict=True):
        place = traits.place(symbol)
        address = None
        if place is not UNDEFINED and not place.is_common:
            address = (traits.value(symbol, place) + traits.shift(place, shift)) % (1 << elf.bits)
        shown = {"address": address, "class": traits.letter(symbol, place)}
        yield symbol_json(elf, symbol) | shown | demangled
