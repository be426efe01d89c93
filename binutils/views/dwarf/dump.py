"""What every debug view is given, and the spellings that they share."""

from functools import cached_property
from typing import TYPE_CHECKING

from binutils.dwarf.info import DebugInfo
from binutils.dwarf.sections import DebugSection
from binutils.text import decode, display, unicode_text
from binutils.views.dwarf.options import DwarfOptions
from binutils.views.output import Output

if TYPE_CHECKING:
    from binutils.views.dwarf.expressions import ExpressionText


class Dump:
    """The debug sections of one file: the one that was asked for, or one that it links to."""

    def __init__(self, info: DebugInfo, options: DwarfOptions, out: Output) -> None:
        self.info = info
        self.program = info  # The file that has the addresses, if this one is split off.
        self.elf = info.elf
        self.options = options
        self.out = out
        self.has_addresses = True  # objdump forgets `.debug_addr` once it has shown it.
        self.names_file = False  # There are linked files, so headings say which is meant.

    def heading(self, section: DebugSection, raw: bool = False) -> None:
        name = display(section.name)
        title = f"Contents of the {name} section"
        if raw:
            title = f"Raw dump of debug contents of section {name}"
        source = f" (loaded from {display(self.elf.path)})" if self.names_file else ""
        self.out.line(f"{title}{source}:\n")

    @cached_property
    def expressions(self) -> "ExpressionText":
        from binutils.views.dwarf.expressions import ExpressionText

        return ExpressionText(self.elf)


def number(value: int) -> str:
    """As C's `%#x`, which leaves the prefix off zero."""
    return hex(value) if value else "0"


def shown(raw: bytes) -> str:
    return display(decode(raw))


def json_text(raw: bytes) -> str:
    return unicode_text(decode(raw))


def string_at(table: DebugSection | None, name: str, offset: int) -> str:
    """A string for a listing, or GNU's words for why there is none."""
    if table is None:
        return f"<no {name} section>"
    found = table.string(offset)
    if found is None:
        table.warn("string", offset, "lies outside the section")
        return "<offset is too big>"
    return shown(found)
