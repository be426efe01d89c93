"""The three tables of symbol versions."""

import os

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.table_writers import StringWriter
from binutils.link.dynamic.hashing import sysv_hash
from binutils.link.model import IMPORTED, InputFile, Symbol
from binutils.link.state import Link

_MAX_INDEX = 0x7FFF
# glibc defines this, so that one too old for packed relocations refuses to load them.
_PACKED_RELOCATIONS = "GLIBC_ABI_DT_RELR"


class VersionTables:
    def __init__(self, link: Link, strings: StringWriter, symbols: list[Symbol]) -> None:
        self._link = link
        self._strings = strings
        self._symbols = symbols
        word = link.machine.bits // 8
        self.indexes = link.add_section(".gnu.version", c.SHT_GNU_VERSYM, c.SHF_ALLOC, 2, 2)
        self.definitions = link.add_section(".gnu.version_d", c.SHT_GNU_VERDEF, c.SHF_ALLOC, word)
        self.needs = link.add_section(".gnu.version_r", c.SHT_GNU_VERNEED, c.SHF_ALLOC, word)

    def build(self, has_packed_relocations: bool) -> None:
        self._build_definitions()
        self._build_needs(self._number_needs(has_packed_relocations))
        if self.definitions.size or self.needs.size:
            indexes = [0, *map(_entry, self._symbols)]
            self.indexes.set_data(self._link.layout.record(schemas.half).build_table(value=indexes))

    def _row(self, schema: schemas.Schema, **fields: int) -> bytes:
        columns = {name: [value] for name, value in fields.items()}
        return self._link.layout.record(schema).build_table(**columns)

    def _size(self, schema: schemas.Schema) -> int:
        return self._link.layout.record(schema).size

    def _build_definitions(self) -> None:
        link = self._link
        nodes = link.script.version_nodes
        if not nodes:
            return
        used = {s.version_index for s in self._symbols if s.file is not link.internal}
        versions = [([own_name(link)], c.VER_FLG_BASE)]
        for node in nodes:
            is_empty = not (node.globals or node.locals or len(versions) + 1 in used)
            versions.append(([node.name, *node.parents[::-1]], c.VER_FLG_WEAK if is_empty else 0))
        self._check_count(len(versions))
        size, parts = self._size(schemas.version_definition), []
        for index, (names, flags) in enumerate(versions, 1):
            rest = self._definition_names(names)
            head = self._row(
                schemas.version_definition,
                vd_version=1,
                vd_flags=flags,
                vd_ndx=index,
                vd_cnt=len(names),
                vd_hash=sysv_hash(names[0]),
                vd_aux=size,
                vd_next=size + len(rest) if index < len(versions) else 0,
            )
            parts += [head, rest]
        self.definitions.set_data(b"".join(parts))
        self.definitions.info = len(versions)

    def _definition_names(self, names: list[str]) -> bytes:
        record = self._link.layout.record(schemas.version_definition_name)
        return record.build_table(
            vda_name=[self._strings.add(name) for name in names],
            vda_next=[record.size] * (len(names) - 1) + [0],
        )

    def _number_needs(self, has_packed_relocations: bool) -> dict[InputFile, dict[str, int]]:
        needs: dict[InputFile, dict[str, int]] = {library: {} for library in self._link.libraries}
        last = max(self.definitions.info, c.VER_NDX_GLOBAL)
        for symbol in self._symbols:
            if symbol.kind == IMPORTED and symbol.version:
                symbol.version_index = needs[symbol.file].setdefault(symbol.version, last + 1)
                last = max(last, symbol.version_index)
        for library, versions in needs.items() if has_packed_relocations else ():
            is_glibc = any(version.startswith("GLIBC_2.") for version in versions)
            if is_glibc and library.soname.startswith("libc.so."):
                last = versions[_PACKED_RELOCATIONS] = last + 1
        self._check_count(last)
        return {library: versions for library, versions in needs.items() if versions}

    def _check_count(self, count: int) -> None:
        if count > _MAX_INDEX:
            raise self._link.report.fatal(f"there are {count} versions; the limit is {_MAX_INDEX}")

    def _build_needs(self, needs: dict[InputFile, dict[str, int]]) -> None:
        record = self._link.layout.record(schemas.version_need_entry)
        size, parts = self._size(schemas.version_need), []
        for number, (library, versions) in enumerate(needs.items(), 1):
            rest = record.build_table(
                vna_hash=[sysv_hash(name) for name in versions],
                vna_flags=[0] * len(versions),
                vna_other=list(versions.values()),
                vna_name=[self._strings.add(name) for name in versions],
                vna_next=[record.size] * (len(versions) - 1) + [0],
            )
            head = self._row(
                schemas.version_need,
                vn_version=1,
                vn_cnt=len(versions),
                vn_file=self._strings.add(library.soname),
                vn_aux=size,
                vn_next=size + len(rest) if number < len(needs) else 0,
            )
            parts += [head, rest]
        self.needs.set_data(b"".join(parts))
        self.needs.info = len(needs)


def own_name(link: Link) -> str:
    return link.options.soname or os.path.basename(link.output_path)


def _entry(symbol: Symbol) -> int:
    is_hidden = symbol.is_version_hidden and symbol.kind != IMPORTED
    return symbol.version_index | (c.VERSYM_HIDDEN if is_hidden else 0)
