"""`-t` and `-T`."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.digits import write_hex
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import display, encode
from binutils.views.objdump.options import DumpOptions
from binutils.views.output import Output
from binutils.views.symbol_names import printable_names, version_name
from binutils.views.symbol_traits import SymbolTraits

_VISIBILITIES: Final = (b"", b" .internal", b" .hidden", b" .protected")
_BUFFER_SIZE: Final = 1 << 16


def has_versions(elf: ElfFile) -> bool:
    if elf.section_of_type(c.SHT_GNU_VERSYM) is None:
        return False
    return any(elf.section_of_type(kind) for kind in (c.SHT_GNU_VERDEF, c.SHT_GNU_VERNEED))


def chosen_symbols(elf: ElfFile, options: DumpOptions, dynamic: bool) -> list[Symbol]:
    traits = SymbolTraits(elf)
    return [
        symbol
        for symbol in (elf.dynamic_symbols if dynamic else elf.symbols)[1:]
        if (not options.sections or options.wants_section(traits.place(symbol).name))
        and (options.special_symbols or not traits.is_special(symbol))
    ]


def show_symbols(elf: ElfFile, options: DumpOptions, out: Output, dynamic: bool) -> None:
    out.line("DYNAMIC SYMBOL TABLE:" if dynamic else "SYMBOL TABLE:")
    if len(elf.dynamic_symbols if dynamic else elf.symbols) < 2:
        out.line("no symbols")
    symbols = chosen_symbols(elf, options, dynamic)
    names = printable_names([symbol_name(symbol) for symbol in symbols], options.demangling_style)
    columns = _Columns(elf, options.adjust_vma, dynamic)
    line = BytesWriter()
    for symbol, name in zip(symbols, names, strict=True):
        columns.write(line, symbol)
        line.append(0x20)
        line.write(encode(name))
        line.append(0x0A)
        if len(line) > _BUFFER_SIZE:
            out.write_bytes(line.getvalue())
            line = BytesWriter()
    out.write_bytes(line.getvalue() + b"\n\n")


class _Columns:
    """All that comes before a symbol's name. Few symbols differ in their text columns."""

    def __init__(self, elf: ElfFile, adjustment: int, dynamic: bool) -> None:
        self._traits = SymbolTraits(elf)
        self._adjustment = adjustment
        self._dynamic = dynamic
        self._bits = elf.bits
        self._has_versions = has_versions(elf)
        self._kinds: dict[int, bytes] = {}
        self._versions: dict[int, bytes] = {}

    def write(self, line: BytesWriter, symbol: Symbol) -> None:
        traits = self._traits
        place = traits.place(symbol)
        value = traits.value(symbol, place) + traits.shift(place, self._adjustment)
        if not 0 <= value <= 0xFFFFFFFF:
            value %= 1 << self._bits
        write_hex(line, value, self._bits // 4)
        line.write(self._kind(symbol, place.name))
        write_hex(line, symbol.value if place.is_common else symbol.size, self._bits // 4)
        if self._has_versions:
            line.write(self._version(symbol))
        if other := traits.other(symbol):
            line.write(_VISIBILITIES[other] if other < len(_VISIBILITIES) else b" 0x%02x" % other)

    def _kind(self, symbol: Symbol, place: str) -> bytes:
        key = ((symbol.section_index << 16 | symbol.shndx) << 4 | symbol.binding) << 4 | symbol.type
        key = key << 1 | (symbol.size == 0)
        text = self._kinds.get(key)
        if text is None:
            flags = self._traits.flags(symbol, self._dynamic)
            text = self._kinds[key] = encode(f" {flags} {display(place)}\t")
        return text

    def _version(self, symbol: Symbol) -> bytes:
        key = -symbol.version_index - 2 if symbol.version_hidden else symbol.version_index
        text = self._versions.get(key)
        if text is None:
            name = display(version_name(symbol))
            is_hidden = symbol.version_hidden or symbol.version_needed
            column = f" ({name})" if is_hidden else f"  {name}"
            text = self._versions[key] = encode(column.ljust(13))
        return text
