"""nm's listing: the headings of files and archives, and the archive index."""

from collections.abc import Callable

from binutils.diagnostics import FormatError
from binutils.elf.archive import Archive, Member
from binutils.elf.constants import ET_CORE
from binutils.elf.file import ElfFile
from binutils.text import display
from binutils.views.archive_names import member_name
from binutils.views.nm.lines import Lines
from binutils.views.nm.options import ListOptions
from binutils.views.nm.selection import Selection
from binutils.views.output import Output
from binutils.views.symbol_names import printable_names

_SYSV_COLUMNS = {
    32: "Name                  Value   Class        Type         Size     Line  Section",
    64: "Name                  Value           Class        Type         Size             Line  "
    "Section",
}


def reject_core(elf: ElfFile) -> None:
    if elf.header.e_type == ET_CORE:
        raise FormatError(elf.path, "is a core file, which holds no symbols")


def indexed_symbols(archive: Archive) -> list[tuple[str, str]]:
    """Each symbol of the archive's index, with the name of the member that defines it."""
    found = []
    for entry in archive.index:
        if member := archive.member_at(entry.header_offset):
            found.append((entry.name, member_name(archive, member)))
        else:
            archive.diagnostics.warn(f"the index points at {entry.header_offset:#x}, no member")
    return found


class TextList:
    def __init__(self, options: ListOptions, out: Output, say: Callable[[str], None]) -> None:
        self._options = options
        self._out = out
        self._say = say

    def begin_archive(self, archive: Archive) -> bool:
        options = self._options
        if options.several_files and options.format == "bsd":
            self._out.line(f"\n{display(archive.path)}:")
        if options.archive_index and (index := indexed_symbols(archive)):
            names = printable_names([name for name, _ in index], options.demangling_style)
            self._out.line("\nArchive index:")
            for name, (_, member) in zip(names, index, strict=True):
                self._out.line(f"{name} in {display(member)}")
        return True

    def show(self, elf: ElfFile, archive: Archive | None, member: Member | None) -> None:
        reject_core(elf)
        options = self._options
        name = display(member_name(archive, member) if archive and member else elf.path)
        holder = display(archive.path) if archive else ""
        selection = Selection(elf, options)
        self._out.write(self._heading(holder, name, selection.bits))
        if selection.has_table:
            ending = None
            if options.line_numbers:
                from binutils.views.nm.sources import Sources

                ending = Sources(elf, options, as_gnu=True).text
            lines = Lines(selection, options, selection.bits)
            lines.write(self._out, self._prefix(holder, name), ending)
        elif not options.quiet:
            self._say(f"{elf.path}: no symbols")

    def _heading(self, holder: str, name: str, bits: int) -> str:
        options = self._options
        if options.format == "sysv":
            title = "Undefined symbols" if options.undefined_only else "Symbols"
            return f"\n\n{title} from {_bracketed(holder, name)}:\n\n{_SYSV_COLUMNS[bits]}\n\n"
        if options.file_names or options.format == "just-symbols":
            return ""
        if not holder and not options.several_files:
            return ""
        return f"\n{name}:\n" if options.format == "bsd" else f"{_bracketed(holder, name)}:\n"

    def _prefix(self, holder: str, name: str) -> str:
        options = self._options
        if not options.file_names or options.format == "just-symbols":
            return ""
        if options.format == "posix":
            return f"{_bracketed(holder, name)}: "
        return f"{holder}:{name}:" if holder else f"{name}:"


def _bracketed(holder: str, name: str) -> str:
    return f"{holder}[{name}]" if holder else name
