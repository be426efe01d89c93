"""The views of a file in objdump's order. Each is imported only when it is asked for."""

from typing import TYPE_CHECKING

from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.elf.archive import Archive, Member
from binutils.elf.file import ElfFile
from binutils.text import display
from binutils.views.archive_names import member_name, stored_member
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.target import apply_format, shown_format
from binutils.views.output import Output

if TYPE_CHECKING:
    from binutils.views.dwarf.report import DebugReport


def begin_file(elf: ElfFile, options: DumpOptions) -> None:
    apply_format(elf, options.format)
    if options.disassemble and options.sections:
        from binutils.views.objdump.sections import listed_sections

        options.found_section |= any(s.name in options.sections for s in listed_sections(elf))


def check_dynamic(elf: ElfFile, options: DumpOptions) -> None:
    """Where GNU ends the whole run for want of dynamic symbols, so does this."""
    if not options.dynamic_symbols or elf.section_of_type(c.SHT_DYNSYM):
        return
    if elf.header.e_type == c.ET_DYN:
        raise BinutilsError(f"{elf.path}: no section holds dynamic symbols")
    elf.image.warn("not a dynamic object")


class TextDump:
    def __init__(self, options: DumpOptions, out: Output) -> None:
        self._options = options
        self._out = out

    def begin_archive(self, archive: Archive) -> bool:
        self._out.line(f"In archive {display(archive.path)}:")
        return True

    def show(self, elf: ElfFile, archive: Archive | None, member: Member | None) -> None:
        begin_file(elf, self._options)
        name = elf.path
        if archive and member:
            name, member = member_name(archive, member), stored_member(archive, member)
        debug = self._begin_debug(elf, name)
        self._show_headers(elf, display(name), member)
        self._show_tables(elf, debug)
        if self._options.contents:
            from binutils.views.objdump.contents import show_contents

            show_contents(elf, self._options, self._out)
        if self._options.disassemble:
            from binutils.views.objdump.disassembly import show_disassembly

            show_disassembly(elf, self._options, self._out)

    def _begin_debug(self, elf: ElfFile, name: str) -> "DebugReport | None":
        """Linked files come before all else."""
        source = self._options.source
        if self._options.dwarf is None and not (source and source.text):
            return None
        from binutils.views.dwarf.options import DwarfOptions
        from binutils.views.dwarf.report import DebugReport

        debug = DebugReport(elf, self._options.dwarf or DwarfOptions(), name)
        debug.lend_symbols()
        self._out.write(debug.announcement)
        debug.show_linked(self._out)
        return debug

    def _show_headers(self, elf: ElfFile, name: str, member: Member | None) -> None:
        options, out = self._options, self._out
        is_excerpt = options.dwarf is not None and options.dwarf.start > 0
        if not is_excerpt:
            out.line(f"\n{name}:     file format {shown_format(elf)}")
        if options.archive_headers:
            from binutils.views.archive_names import member_summary

            out.line((member_summary(member) if member else "") + name)
        if options.file_headers:
            from binutils.views.objdump.file_header import show_file_header

            show_file_header(elf, options, out)
        if options.private_headers:
            from binutils.views.objdump.private_headers import show_private_headers

            show_private_headers(elf, out)
        if not is_excerpt:
            out.line()
        if options.section_headers:
            from binutils.views.objdump.section_table import show_section_table

            show_section_table(elf, options, out)

    def _show_tables(self, elf: ElfFile, debug: "DebugReport | None") -> None:
        options, out = self._options, self._out
        check_dynamic(elf, options)
        for wanted, dynamic in (options.symbols, False), (options.dynamic_symbols, True):
            if wanted:
                from binutils.views.objdump.symbols import show_symbols

                show_symbols(elf, options, out, dynamic)
        if debug:
            debug.show_main(out)
        if (options.relocations or options.dynamic_relocations) and not options.disassemble:
            from binutils.views.objdump import relocations

            if options.relocations:
                relocations.show_relocations(elf, options, out)
            if options.dynamic_relocations:
                relocations.show_dynamic_relocations(elf, options, out)
