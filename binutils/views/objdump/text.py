"""The order in which objdump shows the views of a file."""

from binutils.elf.archive import Archive, Member
from binutils.elf.file import ElfFile
from binutils.text import display
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.target import format_name
from binutils.views.output import Output


class TextDump:
    def __init__(self, options: DumpOptions, out: Output) -> None:
        self._options = options
        self._out = out

    def begin_archive(self, archive: Archive) -> bool:
        self._out.line(f"In archive {display(archive.path)}:")
        return True

    def show(self, elf: ElfFile, archive: Archive | None, member: Member | None) -> None:
        options, out = self._options, self._out
        name = member.name if member else elf.path
        kind = "binary" if options.raw_binary else format_name(elf)
        out.line(f"\n{display(name)}:     file format {kind}\n")
        if options.disassemble:
            from binutils.views.objdump.disassembly import show_disassembly

            show_disassembly(elf, options, out)
