"""`readelf -V`: the symbol version sections."""

from binutils.elf import constants as c
from binutils.elf import names, schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.strings import CORRUPT
from binutils.elf.versions import read_definitions, read_needs
from binutils.text import display
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import counted, section_name

_CELL = 18
_CELLS_IN_ROW = 4
_RESERVED = {c.VER_NDX_LOCAL: "   0 (*local*)    ", c.VER_NDX_GLOBAL: "   1 (*global*)   "}


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    sections = [section for section in elf.sections if section.type in _SHOW]
    for section in sections:
        _SHOW[section.type](elf, section, out)
    if not sections:
        out.line("\nNo version information found in this file.")


def _heading(elf: ElfFile, section: Section, title: str, count: int) -> str:
    sections = elf.sections
    link = sections[section.link].name if section.link < len(sections) else CORRUPT
    return (
        f"\nVersion {title} section '{section_name(section.name)}' contains {counted(count)}:\n"
        f" Addr: 0x{section.address:016x}  Offset: 0x{section.offset:08x}"
        f"  Link: {section.link} ({section_name(link)})"
    )


def _place(offset: int) -> str:
    return f"  {offset:#06x}:" if offset else "  000000:"


def _flags(flags: int) -> str:
    words, rest = names.split_flags(flags, names.VERSION_FLAGS)
    return " | ".join([*words, "<unknown>"] if rest else words) or "none"


def _show_definitions(elf: ElfFile, section: Section, out: Output) -> None:
    out.line(_heading(elf, section, "definition", section.info))
    for version in read_definitions(section):
        out.line(
            f"{_place(version.offset)} Rev: {version.revision}  Flags: {_flags(version.flags)}"
            f"  Index: {version.index}  Cnt: {version.count}  Name: {display(version.name)}"
        )
        for number, (offset, name) in enumerate(version.names[1:], 1):
            out.line(f"{_place(offset)} Parent {number}: {display(name)}")


def _show_needs(elf: ElfFile, section: Section, out: Output) -> None:
    out.line(_heading(elf, section, "needs", section.info))
    for need in read_needs(section):
        out.line(
            f"{_place(need.offset)} Version: {need.revision}  File: {display(need.file)}"
            f"  Cnt: {need.count}"
        )
        for version in need.versions:
            out.line(
                f"{_place(version.offset)}   Name: {display(version.name)}"
                f"  Flags: {_flags(version.flags)}  Version: {version.index}"
            )


def _show_indexes(elf: ElfFile, section: Section, out: Output) -> None:
    indexes = elf.layout.record(schemas.half).values(section.table(2))
    out.line(_heading(elf, section, "symbols", len(indexes)))
    texts = {index: _cell(elf, index) for index in set(indexes)}
    cells = [texts[index] for index in indexes]
    for first in range(0, len(cells), _CELLS_IN_ROW):
        out.write(f"  {first:03x}:{''.join(cells[first : first + _CELLS_IN_ROW])}\n")


def _cell(elf: ElfFile, entry: int) -> str:
    if entry in _RESERVED:
        return _RESERVED[entry]
    index, versions = entry & ~c.VERSYM_HIDDEN, elf.versions
    text = f"{index:4x}{' ' if index == entry else 'h'}"
    name = versions.needed_names.get(entry)
    if name is None and index > c.VER_NDX_GLOBAL:
        name = versions.defined_names.get(index)
    if name is not None:
        # A name that overflows its cell is followed by as many spaces as it is over.
        name = display(name)
        text += f"({name}" + ")".ljust(abs(12 - len(name)))
    return text.ljust(_CELL)


_SHOW = {
    c.SHT_GNU_VERDEF: _show_definitions,
    c.SHT_GNU_VERNEED: _show_needs,
    c.SHT_GNU_VERSYM: _show_indexes,
}


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    from binutils.views.json_records import versions_json

    return versions_json(elf) | {"symbol_versions": elf.versions.indexes}
