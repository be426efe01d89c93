"""`readelf -g`: section groups."""

from collections.abc import Iterator

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.strings import CORRUPT
from binutils.text import display, unicode_text
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import section_name

_FLAG_RANGES = {0x0FF00000: "<OS specific>", 0xF0000000: "<PROC specific>", 0xFFFFE: "<unknown>"}


class _Group:
    def __init__(self, elf: ElfFile, section: Section) -> None:
        words = elf.layout.record(schemas.word).values(section.table(4))
        sections = elf.written_sections
        self.section = section
        self.flags = words[0] if words else 0
        self.count = max(0, len(words) - 1)
        self.members = [sections[index] for index in words[1:] if index < len(sections)]
        if len(self.members) < self.count:
            elf.image.warn(f"{section.label} lists a section that the file does not have")
        self.signature = _signature(elf, section)


def _signature(elf: ElfFile, group: Section) -> str:
    symbols = elf.symbols_in(group.linked)
    if group.info >= len(symbols):
        elf.image.warn(f"{group.label} is named by missing symbol {group.info}")
        return CORRUPT
    symbol = symbols[group.info]
    return symbol.section.name if symbol.type == c.STT_SECTION and symbol.section else symbol.name


def _groups(elf: ElfFile) -> Iterator[_Group]:
    return (_Group(elf, section) for section in elf.written_sections if section.type == c.SHT_GROUP)


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    if c.SHT_GROUP not in [section.type for section in elf.written_sections]:
        out.line("\nThere are no section groups in this file.")
        return
    for group in _groups(elf):
        section = group.section
        rows = [
            f"   [{member.index:5}]   {section_name(member.name)}\n" for member in group.members
        ]
        out.write(
            f"\n{_flags_text(group.flags)}group section [{section.index:5}] "
            f"`{display(section.name)}' [{display(group.signature)}] "
            f"contains {group.count} sections:\n   [Index]    Name\n{''.join(rows)}"
        )


def _flags_text(flags: int) -> str:
    if flags <= c.GRP_COMDAT:
        return "COMDAT " if flags else ""
    return f"[{flags:#x}: {''.join(text for mask, text in _FLAG_RANGES.items() if flags & mask)}]"


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    from binutils.views.json_output import Rows

    return Rows(
        {
            "section_index": group.section.index,
            "section": unicode_text(group.section.name),
            "signature": unicode_text(group.signature),
            "flags": group.flags,
            "comdat": bool(group.flags & c.GRP_COMDAT),
            "members": [{"index": s.index, "name": unicode_text(s.name)} for s in group.members],
        }
        for group in _groups(elf)
    )
