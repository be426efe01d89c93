"""The dynamic section, and the tables that only the loader reads."""

import os
from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.link.dynamic.symbols import DynamicSymbols
from binutils.link.dynamic.version_tables import VersionTables
from binutils.link.model import DEFINED, InputSection
from binutils.link.options import DYNAMIC_FLAGS
from binutils.link.relocations.values import Values
from binutils.link.state import Link
from binutils.text import encode

if TYPE_CHECKING:
    from binutils.link.dynamic.tables import DynamicTables

_ONLY_FOR_LIBRARIES = ("nodelete", "initfirst", "nodlopen")
_SPARE_ENTRIES = 4  # For tools that add one to a finished file.

_Entries = list[tuple[int, int]]


class DynamicSection:
    def __init__(self, link: Link, tables: "DynamicTables") -> None:
        self._link = link
        self._tables = tables
        options, word = link.options, link.machine.bits // 8
        path = link.machine.interpreter if options.interpreter is None else options.interpreter
        if path and not options.shared:
            link.add_section(".interp", c.SHT_PROGBITS, c.SHF_ALLOC, 1).set_data(
                encode(path) + b"\0"
            )
        self.symbols = symbols = DynamicSymbols(link)
        self._versions = versions = VersionTables(link, symbols.strings, symbols.symbols)
        flags = c.SHF_ALLOC | c.SHF_WRITE
        self.section = link.add_section(".dynamic", c.SHT_DYNAMIC, flags, word, 2 * word)
        self.section.link = versions.definitions.link = versions.needs.link = symbols.string_table
        versions.indexes.link = symbols.table
        self._names = [(tag, symbols.strings.add(name)) for tag, name in self._named_entries()]

    def _named_entries(self) -> list[tuple[int, str]]:
        options = self._link.options
        entries = [(c.DT_NEEDED, library.soname) for library in self._link.libraries]
        if not options.shared and (options.filters or options.auxiliary_filters):
            self._link.report.error("--filter (-F) and --auxiliary (-f) need -shared")
        entries += [(c.DT_AUXILIARY, name) for name in options.auxiliary_filters]
        for tag, parts in (
            (c.DT_SONAME, [options.soname]),
            (
                c.DT_RUNPATH if options.new_dtags else c.DT_RPATH,
                options.rpath or [os.environ.get("LD_RUN_PATH", "")],
            ),
            (c.DT_FILTER, options.filters[-1:]),
            (c.DT_AUDIT, options.auditors),
            (c.DT_DEPAUDIT, options.dependency_auditors),
        ):
            if any(parts):
                entries.append((tag, ":".join(dict.fromkeys(parts))))
        return entries

    def build_tables(self) -> None:
        """Make those whose contents do not depend on the layout."""
        self._versions.build(self._tables.packed.size > 0)
        self.symbols.seal()
        for section in self._link.live_sections() if self._link.options.shared else ():
            if section.type == c.SHT_PREINIT_ARRAY and section.size:
                self._link.report.error(
                    f"{section.file.label}: only a program can have {section.name}; "
                    "the loader does not run a library's"
                )

    def sections(self) -> list[InputSection]:
        symbols, versions = self.symbols, self._versions
        return [
            *(self.section, symbols.table, symbols.string_table),
            *(symbols.sysv_hash, symbols.gnu_hash),
            *(versions.indexes, versions.definitions, versions.needs),
        ]

    def resize(self) -> bool:
        """Which entries there are is sure only once the inputs have their output sections."""
        size = (len(self._entries()) + 1 + _SPARE_ENTRIES) * self.section.entry_size
        has_grown = size > self.section.size
        self.section.size = max(size, self.section.size)
        return has_grown

    def fill(self, values: Values) -> None:
        self.symbols.fill(self._tables.slots, values)
        entries, mask = self._entries(), (1 << self._link.machine.bits) - 1
        self.section.data = self._link.layout.record(schemas.dynamic_entry).build_table(
            d_tag=[tag for tag, _ in entries], d_val=[value & mask for _, value in entries]
        )

    def _entries(self) -> _Entries:
        options = self._link.options
        entries = list(self._names)
        if self._is_symbolic():
            entries.append((c.DT_SYMBOLIC, 0))
        entries += self._start_and_exit()
        entries += self._symbol_tables()
        if not options.shared:
            entries.append((c.DT_DEBUG, 0))
        entries += self._relocation_tables()
        entries += self._link.machine.dynamic_entries(self._tables.slots.stubs)
        entries += self._flags()
        return entries + self._version_tables()

    def _is_symbolic(self) -> bool:
        """The flag has the loader bind every reference locally, so none may be excepted."""
        options = self._link.options
        return options.shared and options.symbolic == "all" and not options.lists_symbols

    def _start_and_exit(self) -> _Entries:
        link, entries = self._link, []
        for tag, name in ((c.DT_INIT, link.options.init), (c.DT_FINI, link.options.fini)):
            symbol = link.symbols.get(name)
            if symbol is not None and symbol.kind == DEFINED and not symbol.is_discarded:
                entries.append((tag, symbol.address))
        headers = {output.header.name: output.header for output in link.outputs}
        # Before the placing, a good guess saves a second layout.
        types = () if headers else {section.type for section in link.live_sections()}
        for name, type, tag, size_tag in c.ARRAY_SECTIONS:
            header = headers.get(name)
            if header is not None and header.size:
                entries += [(tag, header.address), (size_tag, header.size)]
            elif type in types:
                entries += [(tag, 0), (size_tag, 0)]
        return entries

    def _symbol_tables(self) -> _Entries:
        symbols = self.symbols
        hashes = ((c.DT_HASH, symbols.sysv_hash), (c.DT_GNU_HASH, symbols.gnu_hash))
        return [
            *((tag, section.address) for tag, section in hashes if _is_present(section)),
            (c.DT_STRTAB, symbols.string_table.address),
            (c.DT_SYMTAB, symbols.table.address),
            (c.DT_STRSZ, symbols.string_table.size),
            (c.DT_SYMENT, symbols.table.entry_size),
        ]

    def _relocation_tables(self) -> _Entries:
        tables, entries = self._tables, []
        tags = (c.DT_REL, c.DT_RELSZ, c.DT_RELENT, c.DT_RELCOUNT)
        if self._link.machine.has_addends:
            tags = (c.DT_RELA, c.DT_RELASZ, c.DT_RELAENT, c.DT_RELACOUNT)
        if tables.jumps.size:
            entries += [
                (c.DT_PLTGOT, tables.slots.plt_got.address),
                (c.DT_PLTRELSZ, tables.jumps.size),
                (c.DT_PLTREL, tags[0]),
                (c.DT_JMPREL, tables.jumps.address),
            ]
        elif tables.slots.base_section is tables.slots.plt_got:
            entries.append((c.DT_PLTGOT, tables.slots.plt_got.address))
        packed_tags = (c.DT_RELR, c.DT_RELRSZ, c.DT_RELRENT)
        for table, names in ((tables.general, tags[:3]), (tables.packed, packed_tags)):
            if table.size:
                entries += zip(names, (table.address, table.size, table.entry_size), strict=True)
        if tables.relative_count:
            entries.append((tags[3], tables.relative_count))
        return entries

    def _flags(self) -> _Entries:
        options, tables, entries = self._link.options, self._tables, []
        flags = c.DF_ORIGIN if "origin" in options.dynamic_flags else 0
        flags |= c.DF_SYMBOLIC if self._is_symbolic() else 0
        flags |= c.DF_STATIC_TLS if options.shared and tables.slots.has_static_tls else 0
        more = c.DF_1_PIE if options.pie and not options.shared else 0
        for word in options.dynamic_flags:
            more |= DYNAMIC_FLAGS[word] if options.shared or word not in _ONLY_FOR_LIBRARIES else 0
        if tables.text_relocations():
            entries.append((c.DT_TEXTREL, 0))
            flags |= c.DF_TEXTREL
        if options.bind_now:
            entries += [] if options.new_dtags else [(c.DT_BIND_NOW, 0)]
            flags, more = flags | c.DF_BIND_NOW, more | c.DF_1_NOW
        if flags and (options.new_dtags or flags & c.DF_STATIC_TLS):
            entries.append((c.DT_FLAGS, flags))
        return entries + ([(c.DT_FLAGS_1, more)] if more else [])

    def _version_tables(self) -> _Entries:
        versions, entries = self._versions, []
        for table, tag, count_tag in (
            (versions.definitions, c.DT_VERDEF, c.DT_VERDEFNUM),
            (versions.needs, c.DT_VERNEED, c.DT_VERNEEDNUM),
        ):
            if _is_present(table):
                entries += [(tag, table.address), (count_tag, table.info)]
        if _is_present(versions.indexes):
            entries.append((c.DT_VERSYM, versions.indexes.address))
        return entries


def _is_present(section: InputSection) -> bool:
    """A script may discard a table that the output can do without."""
    return section.is_live and section.size > 0
