"""`readelf -A`: a prelinked file's library list, and what is particular to the machine."""

from typing import Any

from binutils.arch.machines import family_of
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.machine_names import MACHINES
from binutils.text import display, unicode_text
from binutils.views.output import Output
from binutils.views.readelf.attributes import attributes_json, show_attributes
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import counted, section_name

# ARC (three numbers), TI C6000 and C-SKY have attribute sections of their own kinds.
_UNDECODED_ATTRIBUTES = (45, 93, 195, 140, 252)


def _libraries(section: Section) -> list[tuple[Any, ...]]:
    record, strings = section.image.layout.record(schemas.library), section.linked_strings()
    return [(strings.get(row[0]), *row[1:]) for row in record.rows(section.raw())]


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    for section in elf.sections:
        if section.type == c.SHT_GNU_LIBLIST:
            _show_libraries(section, options.wide, out)
    if elf.machine in _UNDECODED_ATTRIBUTES:
        name = MACHINES[elf.machine]
        options.remark(f"{elf.path}: the attributes of machine type {name} are not supported")
    show_attributes(elf, out)
    if family_of(elf.machine) == "mips":
        from binutils.views.readelf.mips import show_mips

        show_mips(elf, options, out)


def _show_libraries(section: Section, wide: bool, out: Output) -> None:
    from binutils.views.readelf.dynamic import time_text

    libraries = _libraries(section)
    name = section_name(section.name)
    out.line(f"\nLibrary list section '{name}' contains {counted(len(libraries))}:")
    out.line("     Library              Time Stamp          Checksum   Version Flags")
    for number, (name, time, checksum, version, flags) in enumerate(libraries):
        name = display(name) if wide else display(name)[:20]
        total = f"{checksum:#010x}" if checksum else "0" * 10
        out.line(f"{number:3}: {name:20} {time_text(time)} {total} {version:<7} {flags:<7}")


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    keys = "name", "time_stamp", "checksum", "version", "flags"
    libraries = [
        dict(zip(keys, (unicode_text(name), *numbers), strict=True))
        for section in elf.sections
        if section.type == c.SHT_GNU_LIBLIST
        for name, *numbers in _libraries(section)
    ]
    record: dict[str, object] = {"attributes": attributes_json(elf)}
    if family_of(elf.machine) == "mips":
        from binutils.views.readelf.mips import mips_json

        record["mips"] = mips_json(elf)
    return record | ({"libraries": libraries} if libraries else {})
