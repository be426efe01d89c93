"""`-h`."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import display
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.sections import (
    LoadAddresses,
    listed_sections,
    static_relocation_tables,
)
from binutils.views.objdump.target import address_bits
from binutils.views.output import Output
from binutils.views.section_traits import DWARF_PREFIXES, SectionTraits

_SHF_ARM_PURECODE = 0x20000000
_SHT_PPC_ORDERED = 0x7FFFFFFF
_MIPS_SAME_SIZE_TYPES = (0x70000006, 0x7000002A)  # .reginfo and .MIPS.abiflags
_NOTE_PREFIXES = (".note.gnu", ".gnu.build.attributes")
# Names that say nothing of a section beyond its type and flags.
_PLAIN_PREFIXES = (".text", ".data", ".rodata", ".bss", ".group", ".gcc_except_table")
_NAME_WIDTH = 13


class SectionRow(NamedTuple):
    number: int
    section: Section
    size: int
    address: int
    load_address: int
    alignment_power: int
    traits: list[str]


def section_rows(elf: ElfFile, options: DumpOptions) -> Iterator[SectionRow]:
    traits, loads = SectionTraits(elf), LoadAddresses(elf)
    tables = static_relocation_tables(elf)
    limit = 1 << address_bits(elf)
    known: dict[tuple[int, int, bool], list[str]] = {}
    for number, section in enumerate(listed_sections(elf)):
        if not options.wants_section(section.name):
            continue
        size, alignment = _extent(section, options)
        shift = traits.shift(section, options.adjust_vma)
        # A linked file has fixed where it is loaded.
        load_address = loads.of(section) + (shift if tables else 0)
        # Nearly all of an object's thousands of sections share a few kinds.
        is_relocated = section in tables
        kind = (section.type, section.flags, is_relocated)
        is_plain = section.name.startswith(_PLAIN_PREFIXES) and section.index >= 0
        if section.type == c.SHT_GROUP:
            kind, is_plain = (*kind[:2], _is_comdat(section)), is_plain and not is_relocated
        words = known.get(kind) if is_plain else None
        if words is None:
            words = _loading_words(section, is_relocated) + _kind_words(elf, traits, section)
            if is_plain:
                known[kind] = words
        words = (
            words[:-1] if elf.raw_format in ("ihex", "srec") else words
        )  # Neither code nor data.
        address, power = (section.address + shift) % limit, alignment_power(alignment)
        yield SectionRow(number, section, size, address, load_address % limit, power, words)


def alignment_power(alignment: int) -> int:
    return max(0, (alignment & -alignment).bit_length() - 1)


def _extent(section: Section, options: DumpOptions) -> tuple[int, int]:
    """Size and alignment once expanded, unless `-s` shows the bytes as they are stored."""
    if section.is_compressed and not options.contents and section.name.startswith(DWARF_PREFIXES):
        from binutils.elf.compression import compression_header

        if header := compression_header(section):
            return header.size, header.alignment
    return section.size, section.alignment


def _loading_words(section: Section, is_relocated: bool) -> list[str]:
    flags, is_stored = section.flags, section.type != c.SHT_NOBITS
    is_loaded = is_stored and flags & c.SHF_ALLOC
    words = {
        "CONTENTS": is_stored,
        "ALLOC": flags & c.SHF_ALLOC,
        "LOAD": is_loaded,
        "RELOC": is_relocated,
        "READONLY": not flags & c.SHF_WRITE,
        "CODE": flags & c.SHF_EXECINSTR,
        "DATA": is_loaded and not flags & c.SHF_EXECINSTR and section.index >= 0,
    }
    return [word for word, applies in words.items() if applies]


def _kind_words(elf: ElfFile, traits: SectionTraits, section: Section) -> list[str]:
    flags, name, is_group = section.flags, section.name, section.type == c.SHT_GROUP
    is_link_once = name.startswith(".gnu.linkonce") and not flags & c.SHF_GROUP
    words = {
        "DEBUGGING": traits.is_debugging(section),
        "EXCLUDE": flags & c.SHF_EXCLUDE,
        "SORT_ENTRIES": elf.machine == c.EM_PPC and section.type == _SHT_PPC_ORDERED,
        "SMALL_DATA": traits.is_small_data(section),
        "THREAD_LOCAL": flags & c.SHF_TLS,
        "GROUP": is_group,
        "OCTETS": not flags & c.SHF_ALLOC and name.startswith(DWARF_PREFIXES + _NOTE_PREFIXES),
        "PURECODE": elf.machine == c.EM_ARM and flags & _SHF_ARM_PURECODE,
        "LINK_ONCE_DISCARD": is_link_once or (is_group and _is_comdat(section)),
        "LINK_ONCE_SAME_SIZE": elf.machine == c.EM_MIPS and section.type in _MIPS_SAME_SIZE_TYPES,
    }
    return [word for word, applies in words.items() if applies]


def _is_comdat(group: Section) -> bool:
    first = group.image.read(group.offset, min(group.size, 4), group.label)
    words = group.image.layout.record(schemas.word).values(first)
    return len(words) > 0 and words[0] & c.GRP_COMDAT != 0


def show_section_table(elf: ElfFile, options: DumpOptions, out: Output) -> None:
    rows = list(section_rows(elf, options))
    digits, width = address_bits(elf) // 4, _NAME_WIDTH
    if options.wide:
        width = max([width, *(len(display(row.section.name)) for row in rows)])
    heading = f"Idx {'Name':{width}} Size      {'VMA':{digits}}  {'LMA':{digits}}  File off  Algn"
    out.line(f"Sections:\n{heading}{'  Flags' if options.wide else ''}")
    gap = "  " if options.wide else "\n" + " " * 18
    for number, section, size, address, load_address, power, words in rows:
        offset = section.info if elf.raw_format else section.offset
        out.line(
            f"{number:3} {display(section.name):{width}} {size:08x}  {address:0{digits}x}  "
            f"{load_address:0{digits}x}  {offset:08x}  2**{power}{gap}{', '.join(words)}"
        )
