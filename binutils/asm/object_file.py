"""Writes the finished sections and symbols as a relocatable ELF file, in GNU's order."""

# Compiled by mypyc.

from typing import final

from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.model import NAMELESS_LABEL, Section, Symbol
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.layout import layout_for
from binutils.elf.table_writers import (
    ABSOLUTE,
    COMMON,
    UNDEFINED,
    RelocationWriter,
    StringWriter,
    SymbolWriter,
)
from binutils.elf.writer import ElfWriter, NewSection, Part


@final
class Group:
    def __init__(self, header: NewSection, signature: Symbol) -> None:
        self.header = header
        self.signature = signature
        self.flags = 0
        self.members: list[int] = []


@final
class ObjectFile:
    def __init__(self, asm: Assembler) -> None:
        target = asm.target
        self.asm = asm
        self.layout = layout_for(target.bits, False)
        self.writer = ElfWriter(self.layout, target.machine, c.ET_REL, target.flags)
        self.has_symbols = asm.target.lists_all_sections
        self.groups: dict[str, Group] = {}
        self.headers: dict[Section, NewSection] = {}
        self.tables: dict[Section, NewSection] = {}
        self.indexes: dict[Symbol, int] = {}  # For symbols that lie in a group's own section.

    def parts(self) -> list[Part]:
        asm = self.asm
        for section in asm.sections:
            if section.group and section.group not in self.groups:
                self._add_group(section.group)
        for section in asm.sections:
            self._add_section(section)
        asm.symbols.by_name.clear()  # The tables can use the memory.
        symbols = self._symbol_table()
        for section in asm.sections:
            self._link(section)
        for group in self.groups.values():
            group.header.info = group.signature.index
            words = [group.flags, *group.members]
            group.header.data = self.layout.record(schemas.word).build_table(value=words)
        if self.has_symbols or self.tables:
            self.writer.add_symbols(symbols)
        return self.writer.parts()

    def _add_group(self, name: str) -> None:
        header = self.writer.add(NewSection(".group", c.SHT_GROUP, 0, b"", 4, 4))
        signature = self.asm.symbols.by_name.get(name)
        if signature is None or signature.is_dropped or not signature.rank:
            signature = Symbol(name, False)
            self.indexes[signature] = header.index
            self.asm.symbols.enlist(signature)
        signature.is_relocated = True
        self.groups[name] = Group(header, signature)

    def _add_section(self, section: Section) -> None:
        word = self.layout.bits // 8
        header = NewSection(section.name, section.type, section.flags, section.contents)
        header.size, header.alignment, header.info = section.size, section.alignment, section.info
        header.entry_size = word if section.type in c.ARRAY_SECTION_TYPES else section.entry_size
        if self.asm.options.compression and section.name.startswith(".debug_"):
            from binutils.elf.compression_writer import compress

            compress(header, self.layout, self.asm.options.compression)
        if section.flags & (c.SHF_GNU_RETAIN | c.SHF_GNU_MBIND):
            self.writer.os_abi = c.ELFOSABI_GNU
        section.index = self.writer.add(header).index
        members = [section.index]
        self.headers[section] = header
        if section.relocations:
            entries = RelocationWriter(self.layout, self.asm.target.uses_rela)
            flags = c.SHF_INFO_LINK | section.flags & c.SHF_GROUP
            table = NewSection(entries.prefix + header.name, entries.section_type, flags)
            table.alignment, table.entry_size, table.info = word, entries.entry_size, header.index
            members.append(self.writer.add(table).index)
            self.tables[section] = table
        if section.group:
            self.groups[section.group].members += members
            self.groups[section.group].flags |= c.GRP_COMDAT if section.is_comdat else 0

    def _link(self, section: Section) -> None:
        if section.linked_to is not None:
            home = section.linked_to.section
            if home is None:
                self.asm.place = section.linked_to.place
                self.asm.error(
                    f"{section.name} is linked to the undefined '{section.linked_to.name}'"
                )
            else:
                self.headers[section].link = home.index
        if section.relocations:
            entries = RelocationWriter(self.layout, self.asm.target.uses_rela)
            for entry in section.relocations:
                index = 0 if entry.symbol is None else entry.symbol.index
                entries.add(entry.offset, entry.type, index, entry.addend)
            self.tables[section].data = entries.build()

    def _symbol_table(self) -> SymbolWriter:
        symbols = self.asm.symbols
        first = symbols.files[0] if symbols.files else None
        written = [s for s in symbols.listed if s is not first and self._is_written(s)]
        table = SymbolWriter(self.layout, StringWriter(True))
        if first is not None:
            self._add_symbol(table, first)
        for symbol in written:
            if symbol.binding == c.STB_LOCAL:
                self._add_symbol(table, symbol)
        if self.asm.target.lists_all_sections:
            self._add_late_section_symbols(table)
        for symbol in written:
            if symbol.binding != c.STB_LOCAL:
                self._add_symbol(table, symbol)
        return table

    def _add_late_section_symbols(self, table: SymbolWriter) -> None:
        indexes = [s.index for s in self.asm.sections if not s.symbol.index]
        for index in indexes + [group.header.index for group in self.groups.values()]:
            table.add("", 0, 0, c.STT_SECTION, c.STB_LOCAL, 0, index)

    def _is_written(self, symbol: Symbol) -> bool:
        if symbol.is_relocated:
            return True
        if symbol.is_dropped:
            return False
        if symbol.type == c.STT_SECTION:
            return self.asm.target.lists_all_sections
        value = symbol.definition
        if value is not None and not value.is_constant:
            return False
        if symbol.binding != c.STB_LOCAL:
            return symbol.binding != c.STB_WEAK or symbol.is_defined or symbol.is_referenced
        if symbol.is_temporary:
            name = symbol.name
            return self.asm.options.keep_locals and name.isprintable() and name != NAMELESS_LABEL
        return True

    def _add_symbol(self, table: SymbolWriter, symbol: Symbol) -> None:
        kind, value, section = symbol.type, symbol.address, symbol.section
        if section is not None:
            index = section.index
            if section.flags & c.SHF_TLS and kind != c.STT_SECTION:
                kind = c.STT_TLS
        elif symbol.definition is not None:
            index, value = ABSOLUTE, symbol.definition.number
        elif symbol.common_alignment:
            index = -c.SHN_X86_64_LCOMMON if symbol.is_large_common else COMMON
            value = symbol.common_alignment
            kind = c.STT_COMMON if self.asm.options.common_type and kind == c.STT_OBJECT else kind
        else:
            index = self.indexes.get(symbol, UNDEFINED)
        if kind == c.STT_GNU_IFUNC or symbol.binding == c.STB_GNU_UNIQUE:
            self.writer.os_abi = c.ELFOSABI_GNU
        name = "" if kind == c.STT_SECTION else symbol.name
        size = self._size(symbol)
        self.has_symbols = True
        symbol.index = table.add(name, value, size, kind, symbol.binding, symbol.other, index)

    def _size(self, symbol: Symbol) -> int:
        if symbol.size is None:
            return 0
        try:
            return self.asm.constant(symbol.size)
        except SourceError as error:
            self.asm.place = symbol.size_place or symbol.place
            self.asm.error(f"the size of '{symbol.name}' is wrong: {error}")
            return 0
