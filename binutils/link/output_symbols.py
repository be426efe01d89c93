"""The output's `.symtab`."""

# Compiled by mypyc.

import os
from typing import TYPE_CHECKING, final

from binutils.elf import constants as c
from binutils.elf import table_writers
from binutils.elf.table_writers import StringWriter, SymbolWriter
from binutils.files import read_source
from binutils.link.model import COMMON, DEFINED, IMPORTED, InputFile, Symbol

if TYPE_CHECKING:
    from binutils.link.state import Link


def symbol_fields(link: "Link", symbol: Symbol) -> tuple[int, int, int]:
    """Its value, size and section index, as both symbol tables write them."""
    if symbol.kind == COMMON:
        return symbol.value, symbol.size, table_writers.COMMON
    section, home = symbol.section, symbol.home()
    if symbol.kind != DEFINED and section is None:
        return 0, 0, table_writers.UNDEFINED
    value, size = symbol.address, symbol.size
    if section is not None and section.offsets is not None and section.flags & c.SHF_EXECINSTR:
        size = max(section.address_of(symbol.value + size) - value, 0)
    if symbol.type == c.STT_TLS:
        tls = link.tls
        value -= 0 if tls is None else tls.address
    index = 0 if home is None else home.header.index
    if (
        section is None
        and symbol.file is link.internal
        and symbol.name == link.machine.pointer_name
    ):
        # The default script may put it past the end of its section, even in a PIE.
        index = index if link.script.replaces_default else 0
    return value, size, index or table_writers.ABSOLUTE


@final
class SymbolTableBuilder:
    """`build` sets the `output_index` of each symbol that it writes.

    If the output keeps relocations, `needed` holds the symbols that they name, which are never
    left out. Each output section then has a symbol, whose index is the section's own.
    """

    def __init__(self, link: "Link", needed: set[Symbol] | None = None) -> None:
        self._link = link
        self._writer = SymbolWriter(link.layout, StringWriter())
        self._for_relocations = needed is not None
        self._needed = needed or set()
        self._is_final = not link.options.relocatable
        self._is_shared = link.options.shared
        default = "merged" if self._is_final else "none"
        if link.machine.shrinks_code:
            default = "temporary"  # Its objects are full of labels that only relaxation needs.
        self._discard = link.options.discard or default
        if link.options.strip == "all":
            self._discard = "all"
        path = link.options.retained_symbols_path
        self._retained = set(read_source(path).split()) if path else None

    def build(self) -> SymbolWriter:
        link, writer = self._link, self._writer
        for output in link.outputs if self._for_relocations else []:
            header = output.header
            writer.add("", header.address, 0, c.STT_SECTION, c.STB_LOCAL, 0, header.index)
        if self._discard != "all" or self._for_relocations:
            for file in link.objects:
                self._add_locals(file)
        symbols = [s for s in link.symbols.all() if s.is_used and not s.is_discarded]
        if self._retained is not None:
            symbols = [symbol for symbol in symbols if self._is_retained(symbol)]
        localised = [symbol for symbol in symbols if self._becomes_local(symbol)]
        if localised and writer.local_count > 1:
            writer.add("", 0, 0, c.STT_FILE, c.STB_LOCAL, 0, table_writers.ABSOLUTE)
        for symbol in localised:
            self._add(symbol, symbol.name, c.STB_LOCAL, symbol.other)
        for symbol in symbols:
            if not self._becomes_local(symbol):
                other = symbol.other | symbol.visibility
                self._add(symbol, self._global_name(symbol), symbol.binding, other)
        return writer

    def _add_locals(self, file: InputFile) -> None:
        is_named = False
        for symbol in file.symbols[1 : file.first_global]:
            if symbol is file.symbols[0]:
                continue
            if symbol.binding != c.STB_LOCAL or not self._keeps_local(symbol):
                continue
            # A local symbol belongs to the last file symbol before it.
            if not is_named and symbol.type != c.STT_FILE:
                name = os.path.basename(file.name)
                self._writer.add(name, 0, 0, c.STT_FILE, c.STB_LOCAL, 0, table_writers.ABSOLUTE)
            is_named = True
            self._add(symbol, symbol.name, c.STB_LOCAL, symbol.other | symbol.visibility)

    def _is_retained(self, symbol: Symbol) -> bool:
        return self._retained is None or symbol.name in self._retained or symbol in self._needed

    def _keeps_local(self, symbol: Symbol) -> bool:
        section = symbol.section
        if symbol.type == c.STT_SECTION or symbol.is_discarded or not self._is_retained(symbol):
            return False
        if self._for_relocations and (symbol in self._needed or self._discard == "all"):
            return symbol in self._needed
        if self._discard == "none" or not symbol.name.startswith(".L"):
            return True
        return self._discard == "merged" and (section is None or not section.flags & c.SHF_MERGE)

    def _becomes_local(self, symbol: Symbol) -> bool:
        """As with GNU ld, a program keeps the binding of its objects' hidden symbols."""
        if not self._is_final or symbol.kind != DEFINED or not symbol.is_localised:
            return False
        return self._is_shared or not symbol.visibility or symbol.file is self._link.internal

    def _global_name(self, symbol: Symbol) -> str:
        if not symbol.version:
            return symbol.name
        if symbol.is_version_hidden or symbol.kind == IMPORTED or symbol.original is not None:
            return f"{symbol.name}@{symbol.version}"
        return symbol.name if self._is_final else f"{symbol.name}@@{symbol.version}"

    def _add(self, symbol: Symbol, name: str, binding: int, other: int) -> None:
        value, size, index = symbol_fields(self._link, symbol)
        symbol.output_index = self._writer.add(
            name, value, size, symbol.type, binding, other, index
        )
