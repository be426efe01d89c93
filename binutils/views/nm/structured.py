"""nm's listing as JSON values."""

from binutils.elf.archive import Archive, Member
from binutils.elf.file import ElfFile
from binutils.text import unicode_text
from binutils.views.json_output import EncodedRows, members
from binutils.views.json_records import Json, demangled_fields
from binutils.views.nm.options import ListOptions
from binutils.views.nm.selection import Selection
from binutils.views.nm.text import indexed_symbols, reject_core
from binutils.views.symbol_json import shown_symbols


class JsonList:
    def __init__(self, options: ListOptions) -> None:
        self._options = options

    def describe_archive(self, archive: Archive) -> Json:
        if not self._options.archive_index:
            return {}
        index = indexed_symbols(archive)
        readable = demangled_fields([name for name, _ in index], self._options.demangling_style)
        entries = [
            {"name": unicode_text(name), "member": unicode_text(member), **demangled}
            for (name, member), demangled in zip(index, readable, strict=True)
        ]
        return {"index": entries}

    def describe(self, elf: ElfFile, member: Member | None) -> Json:
        reject_core(elf)
        selection = Selection(elf, self._options)
        style = self._options.demangling_style
        ending = "" if self._options.line_numbers else "}"
        rows = shown_symbols(elf, selection.symbols, style, 0, selection, ending)
        if not self._options.line_numbers:
            return {"symbols": EncodedRows(rows)}
        from binutils.views.nm.sources import Sources
        from binutils.views.source_json import locations_json

        places = map(Sources(elf, self._options, as_gnu=False).find, selection.symbols)
        located = (
            row + members({"locations": locations_json(found, style)}) + "}"
            for row, found in zip(rows, places, strict=True)
        )
        return {"symbols": EncodedRows(located)}
