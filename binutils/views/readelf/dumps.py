"""`readelf -x` and `-p`: the contents of sections, in hexadecimal or as strings."""

from collections.abc import Iterator

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import RELOCATION_TABLES
from binutils.text import decode, unicode_text
from binutils.views.output import Output
from binutils.views.readelf.dump_rows import find_strings, show_hex, show_strings
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import section_name

_UNRELOCATED = (
    "This section has relocations against it, but these have NOT been applied to this dump."
)


def _chosen(elf: ElfFile, requests: list[int | str], options: ReadelfOptions) -> set[int]:
    chosen: set[int] = set()
    for request in requests:
        if isinstance(request, str):
            named = {section.index for section in elf.written_sections if section.name == request}
            if not named:
                options.remark(f"warning: {elf.path}: has no section '{request}' to dump")
            chosen |= named
        elif request < len(elf.written_sections):
            chosen.add(request)
        else:
            elf.image.warn(f"has no section {request} to dump")
    return chosen


def chosen_dumps(elf: ElfFile, options: ReadelfOptions) -> Iterator[tuple[Section, bool, bool]]:
    """Each section asked for, whether it is as hex, and whether relocations apply to it."""
    as_hex = _chosen(elf, options.hex_dumps, options)
    as_strings = _chosen(elf, options.string_dumps, options)
    tables = [s for s in elf.written_sections if s.type in RELOCATION_TABLES and s.size]
    relocated = {table.info for table in tables if table.link < len(elf.written_sections)}
    for index in sorted(as_hex | as_strings):
        for is_hex, chosen in (True, as_hex), (False, as_strings):
            if index in chosen:
                yield elf.written_sections[index], is_hex, index in relocated


def _contents(section: Section, options: ReadelfOptions) -> bytes:
    return section.data() if options.decompress else section.raw()


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    # Debug views take turns with these, in the order of the sections.
    for dump in () if options.dwarf else chosen_dumps(elf, options):
        show_dump(*dump, options, out)


def show_dump(
    section: Section, is_hex: bool, relocated: bool, options: ReadelfOptions, out: Output
) -> None:
    name = section_name(section.name)
    if not section.size or section.type == c.SHT_NOBITS:
        out.line(f"Section '{name}' has no data to dump.")
        return
    data = _contents(section, options)
    out.line(f"\n{'Hex' if is_hex else 'String'} dump of section '{name}':")
    if relocated:
        out.line(f"{' NOTE' if is_hex else '  Note'}: {_UNRELOCATED}")
    if is_hex:
        show_hex(data, section.address, out)
    elif not show_strings(data, out):
        out.write("  No strings found in this section.")
    out.line()


def describe(elf: ElfFile, options: ReadelfOptions) -> Iterator[object]:
    from binutils.views.json_output import Rows

    for section, is_hex, relocated in chosen_dumps(elf, options):
        data = _contents(section, options)
        record = {
            "section_index": section.index,
            "section": unicode_text(section.name),
            "address": section.address,
            "size": len(data),
            "has_relocations": relocated,
        }
        if is_hex:
            yield record | {"hex": data.hex()}
        else:
            found = find_strings(data)
            strings = ({"offset": at, "text": unicode_text(decode(raw))} for at, raw in found)
            yield record | {"strings": Rows(strings)}
