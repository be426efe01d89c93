"""objdump's views as JSON values."""

from collections.abc import Iterator
from itertools import chain

from binutils.elf.archive import Archive, Member
from binutils.elf.file import ElfFile
from binutils.elf.symbols import symbol_name
from binutils.text import unicode_text
from binutils.views import json_records as records
from binutils.views.json_output import EncodedRows, Rows
from binutils.views.json_records import Json, demangled_fields
from binutils.views.objdump import relocations
from binutils.views.objdump.contents import chosen_spans
from binutils.views.objdump.file_header import file_flags
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.private_headers import dynamic_entries, dynamic_section
from binutils.views.objdump.section_table import section_rows
from binutils.views.objdump.symbols import chosen_symbols
from binutils.views.objdump.target import UNKNOWN_MACHINE, machine_name, shown_format
from binutils.views.objdump.text import begin_file, check_dynamic
from binutils.views.symbol_json import shown_symbols


class JsonDump:
    def __init__(self, options: DumpOptions) -> None:
        self._options = options

    def describe_archive(self, archive: Archive) -> Json:
        return {}

    def describe(self, elf: ElfFile, member: Member | None) -> Json:
        options = self._options
        begin_file(elf, options)
        check_dynamic(elf, options)
        views: Json = {"format": shown_format(elf)}
        views |= self._headers(elf, member) | self._tables(elf)
        if options.dwarf:
            from binutils.views.dwarf.report import DebugReport

            views["debug"] = DebugReport(elf, options.dwarf, as_gnu=False).describe()
        if options.contents:
            views["contents"] = _contents(elf, options)
        if options.disassemble:
            from binutils.views.objdump.disassembly import describe_disassembly

            views["disassembly"] = describe_disassembly(elf, options)
        return views

    def _headers(self, elf: ElfFile, member: Member | None) -> Json:
        options = self._options
        views: Json = {}
        if options.archive_headers:
            views["archive_header"] = _member_header(member) if member else None
        if options.file_headers:
            machine = machine_name(elf)
            views["architecture"] = None if machine == UNKNOWN_MACHINE else machine
            views["file_flags"] = list(file_flags(elf))
            views["header"] = None if elf.raw_format else records.header_json(elf)
        if options.private_headers:
            table = dynamic_section(elf)
            entries = dynamic_entries(table) if table else []
            views["segments"] = [records.segment_json(elf, segment) for segment in elf.segments]
            views["dynamic"] = [records.dynamic_entry_json(elf, *entry) for entry in entries]
            views["versions"] = records.versions_json(elf)
        if options.section_headers:
            views["sections"] = Rows(_sections(elf, options))
        return views

    def _tables(self, elf: ElfFile) -> Json:
        options = self._options
        views: Json = {}
        if options.symbols:
            views["symbols"] = self._symbols(elf, dynamic=False)
        if options.dynamic_symbols:
            views["dynamic_symbols"] = self._symbols(elf, dynamic=True)
        if options.relocations and not options.disassemble:
            views["relocations"] = (
                {"section": unicode_text(section.name), "entries": self._relocations(elf, group)}
                for group in relocations.static_groups(elf, options)
                if (section := group.section)
            )
        if options.dynamic_relocations and not options.disassemble:
            views["dynamic_relocations"] = self._relocations(elf, relocations.dynamic_group(elf))
        return views

    def _symbols(self, elf: ElfFile, dynamic: bool) -> EncodedRows:
        options = self._options
        symbols = chosen_symbols(elf, options, dynamic)
        rows = shown_symbols(elf, symbols, options.demangling_style, options.adjust_vma)
        return EncodedRows(rows)

    def _relocations(self, elf: ElfFile, group: relocations.Group) -> Rows:
        entries = relocations.in_range(list(chain.from_iterable(group.batches())), self._options)
        names = [symbol_name(entry.symbol) if entry.symbol else "" for entry in entries]
        readable = demangled_fields(names, self._options.demangling_style)
        return Rows(
            records.relocation_json(elf, entry) | (demangled if entry.symbol else {})
            for entry, demangled in zip(entries, readable, strict=True)
        )


def _member_header(member: Member) -> Json:
    return {field: getattr(member, field) for field in ("mode", "uid", "gid", "size", "date")}


def _sections(elf: ElfFile, options: DumpOptions) -> Iterator[Json]:
    for row in section_rows(elf, options):
        record = records.section_json(elf, row.section)
        if row.section.index < 0:
            record |= {"index": None, "info": 0}
        yield record | {
            "number": row.number,
            "address": row.address,
            "load_address": row.load_address,
            "traits": row.traits,
        }


def _contents(elf: ElfFile, options: DumpOptions) -> Iterator[Json]:
    for span in chosen_spans(elf, options):
        yield {
            "section": unicode_text(span.section.name),
            "address": span.address,
            "offset": span.offset,
            "bytes": span.read(0, span.size).hex(),
        }
