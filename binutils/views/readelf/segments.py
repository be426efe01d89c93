"""`readelf -l`: the program headers, and the sections in each segment."""

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import NO_STRINGS, Segment
from binutils.elf.mapping import SectionMap
from binutils.elf.names import MBIND_SEGMENT_TYPES
from binutils.text import c_string, display, unicode_text
from binutils.views.naming import Naming, naming
from binutils.views.output import Output
from binutils.views.readelf.header import file_type
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import c_hex, section_name, there_are

_PT_LOOS = 0x60000000
_PT_LOPROC = 0x70000000
_PT_HIPROC = 0x7FFFFFFF
_MAX_INTERPRETER = 4096

# A heading and a row for each shape: ELF32, ELF64 on one line, ELF64 on two.
_SHAPES = (
    (
        "  Type           Offset   VirtAddr   PhysAddr   FileSiz MemSiz  Flg Align",
        "0x{s.offset:06x} 0x{s.address:08x} 0x{s.physical_address:08x} "
        "0x{s.file_size:05x} 0x{s.memory_size:05x} {flags} {alignment}",
    ),
    (
        "  Type           Offset   VirtAddr           PhysAddr           "
        "FileSiz  MemSiz   Flg Align",
        "0x{s.offset:06x} 0x{s.address:016x} 0x{s.physical_address:016x} "
        "0x{s.file_size:06x} 0x{s.memory_size:06x} {flags} {alignment}",
    ),
    (
        "  Type           Offset             VirtAddr           PhysAddr\n"
        "                 FileSiz            MemSiz              Flags  Align",
        "0x{s.offset:016x} 0x{s.address:016x} 0x{s.physical_address:016x}\n"
        "                 0x{s.file_size:016x} 0x{s.memory_size:016x}  {flags}    {s.alignment:#x}",
    ),
)


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    header = elf.header
    if not header.segment_count:
        if header.e_phoff:
            elf.image.warn("the file header gives an offset for program headers but counts none")
        else:
            out.line("\nThere are no program headers in this file.")
        return
    if "header" not in options.views:
        count = there_are(header.segment_count, "program header")
        out.line(f"\nElf file type is {file_type(elf)}\nEntry point {header.e_entry:#x}")
        out.line(f"{count}, starting at offset {header.e_phoff}")
    if elf.segments:
        _show_table(elf, options.wide, out)
        if elf.written_sections and elf.written_sections[0].name != NO_STRINGS:
            _show_mapping(elf, out)


def _show_table(elf: ElfFile, wide: bool, out: Output) -> None:
    heading, row = _SHAPES[0 if elf.bits == 32 else 1 if wide else 2]
    out.line(f"\nProgram Headers:\n{heading}")
    for segment in elf.segments:
        letters = (c.PF_R, "R"), (c.PF_W, "W"), (c.PF_X, "E")
        flags = "".join(letter if segment.flags & bit else " " for bit, letter in letters)
        numbers = row.format(s=segment, flags=flags, alignment=c_hex(segment.alignment))
        out.line(f"  {_type_text(naming(elf), segment.type):14.14} {numbers}")
        if (path := _interpreter(segment)) is not None:
            out.line(f"      [Requesting program interpreter: {display(path)}]")


def _type_text(known: Naming, kind: int) -> str:
    if kind in known.segment_types:
        return known.segment_types[kind]
    if known.has_gnu_extensions and kind in MBIND_SEGMENT_TYPES:
        return f"GNU_MBIND+{c_hex(kind - MBIND_SEGMENT_TYPES.start)}"
    if _PT_LOPROC <= kind <= _PT_HIPROC:
        return f"LOPROC+{c_hex(kind - _PT_LOPROC)}"
    if _PT_LOOS <= kind < _PT_LOPROC:
        return f"LOOS+{c_hex(kind - _PT_LOOS)}"
    return f"<unknown>: {kind:x}"


def _interpreter(segment: Segment) -> str | None:
    if segment.type != c.PT_INTERP:
        return None
    data = segment.image.read(
        segment.offset, min(segment.file_size, _MAX_INTERPRETER), segment.label
    )
    return c_string(data) if data else None


def _show_mapping(elf: ElfFile, out: Output) -> None:
    out.line("\n Section to Segment mapping:\n  Segment Sections...")
    mapping = SectionMap(elf.written_sections)
    for segment in elf.segments:
        held = "".join(f"{section_name(s.name)} " for s in mapping.sections_in(segment))
        out.line(f"   {segment.index:02}     {held}")


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    from binutils.views.json_records import segment_json

    mapping = SectionMap(elf.written_sections)

    def record(segment: Segment) -> dict[str, object]:
        held, path = mapping.sections_in(segment), _interpreter(segment)
        return segment_json(elf, segment) | {
            "sections": [unicode_text(section.name) for section in held],
            "section_indexes": [section.index for section in held],
            "interpreter": path and unicode_text(path),
        }

    return map(record, elf.segments)
