"""The lines of a REL, RELA or RELR table."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.arch.relocation_names import relocation_names_in
from binutils.digits import write_hex, write_spaces
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation, read_relocations
from binutils.elf.symbols import Symbol
from binutils.text import encode
from binutils.views.naming import naming
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import NameColumn, flush_if_full
from binutils.views.readelf.symbol_rows import version_suffix

BATCH: Final = 2048

_NAME_WIDTH: Final = 22
_R_SPARC_OLO10: Final = 33
_SPECIAL_SECTIONS: Final = {
    "UND": "",
    "COM": "COMMON",
    "LARGE_COM": "LARGE_COMMON",
    "SCOM": "SCOMMON",
    "SUND": "SUNDEF",
}
# The "Type" column, by kind of file and width, and then by type.
_TYPES: Final[dict[tuple[int, int, int, int, bool], dict[int, bytes]]] = {}


class RelocationRows:
    """Writes the tables of one file. The text of a type or a symbol is made once."""

    def __init__(self, elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
        self._elf = elf
        self._out = out
        self._column = NameColumn(options)
        self._wide: bool = options.wide
        self._is_32 = elf.bits == 32
        self._digits = 8 if self._is_32 else 16 if self._wide else 12
        self._is_mips64 = elf.machine == c.EM_MIPS and not self._is_32
        self._is_sparc64 = elf.machine == c.EM_SPARCV9
        kind = elf.machine, elf.bits, elf.header.os_abi, elf.header.e_flags & 0xFF, self._wide
        self._types = _TYPES.setdefault(kind, {})
        self._symbols: list[Symbol] = []
        self._symbol_texts: list[bytes] = []

    def show(self, table: Section) -> None:
        symbols = self._elf.symbols_in(table.linked)
        if symbols is not self._symbols:
            self._symbols = symbols
            self._symbol_texts = [b""] * len(symbols)
        text = BytesWriter()
        for first in range(0, table.size // entry_size(table), BATCH):
            relocations = read_relocations(table, self._elf.machine, symbols, first, BATCH)
            if not relocations:
                break
            for relocation in relocations:
                self._write(text, relocation)
                flush_if_full(text, self._out)
        self._out.write_bytes(text.getvalue())

    def _write(self, text: BytesWriter, relocation: Relocation) -> None:
        write_hex(text, relocation.offset, self._digits)
        write_spaces(text, 2)
        write_hex(text, relocation.info, self._digits)
        kind = relocation.type & 0xFF if self._is_mips64 or self._is_sparc64 else relocation.type
        text.write(self._type(kind))
        symbol, addend = relocation.symbol, relocation.addend
        if symbol is not None:
            text.write(self._symbol_texts[symbol.index] or self._symbol(symbol))
            if addend is not None:
                text.write(b" - " if addend < 0 else b" + ")
                write_hex(text, abs(addend))
        elif addend is not None and not relocation.symbol_index:
            write_spaces(text, 12 if self._is_32 else 20)
            if addend < 0:
                text.append(0x2D)
            write_hex(text, abs(addend))
        if self._is_sparc64 and kind == _R_SPARC_OLO10:
            # The rest of the type field is a second, signed addend.
            text.write(b" + %x" % (((relocation.type >> 8 ^ 0x800000) - 0x800000) % 2**64))
        text.append(0x0A)
        if self._is_mips64:
            for number in 2, 3:
                name = self._type_text(relocation.type >> 8 * (number - 1) & 0xFF, False)
                text.write(encode(f"                    Type{number}: {name}\n"))

    def _type(self, kind: int) -> bytes:
        text = self._types.get(kind)
        if text is None:
            text = encode(" " + self._type_text(kind, self._wide))
            if len(self._types) < BATCH:
                self._types[kind] = text
        return text

    def _type_text(self, kind: int, wide: bool) -> str:
        name = relocation_names_in(self._elf).get(kind)
        if name is None:
            return f"unrecognized: {kind:<7x}"
        return name.ljust(22) if wide else name[:17].ljust(17)

    def _symbol(self, symbol: Symbol) -> bytes:
        suffix = version_suffix(symbol)
        text = BytesWriter()
        text.append(0x20)
        if symbol.type == c.STT_GNU_IFUNC:
            # Its value is not what is relocated against: the result of calling it is.
            width = 8 if self._is_32 else 14
            name = self._column.fit(symbol.name or "??", width)
            text.write(encode(f"{name}{suffix}()"))
            write_spaces(text, max(1, width + 1 - len(name)))
        else:
            write_hex(text, symbol.value, 8 if self._is_32 else 16)
            write_spaces(text, 3 if self._is_32 else 1)
        name = self._column.fit(symbol.name or self._stand_in(symbol), _NAME_WIDTH)
        text.write(encode(name + suffix if symbol.name else name))
        result = self._symbol_texts[symbol.index] = text.getvalue()
        return result

    def _stand_in(self, symbol: Symbol) -> str:
        if symbol.type != c.STT_SECTION:
            return "<null>"
        if symbol.section is not None and self._elf.header.section_count:
            return symbol.section.name
        special = naming(self._elf).special_sections.get(symbol.shndx)
        if special is not None:
            return _SPECIAL_SECTIONS.get(special, special)
        index = symbol.section_index
        return f"<section {index | 0xFFFF0000 if index >= c.SHN_LORESERVE else index:#x}>"


def entry_size(table: Section) -> int:
    words = 3 if table.type == c.SHT_RELA else 2 if table.type == c.SHT_REL else 1
    return words * table.image.layout.bits // 8


def show_addresses(addresses: list[int], digits: int, out: Output) -> None:
    text = BytesWriter()
    for address in addresses:
        write_hex(text, address, digits)
        text.append(0x0A)
        flush_if_full(text, out)
    out.write_bytes(text.getvalue())
