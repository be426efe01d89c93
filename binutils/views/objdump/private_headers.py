"""`-p`: the program headers, the dynamic entries and the versions."""

from binutils.arch.describe import describer
from binutils.elf import constants as c
from binutils.elf import names, schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.text import display
from binutils.views.objdump.section_table import alignment_power
from binutils.views.output import Output

_SEGMENT_TYPES = {
    **{kind: names.SEGMENT_TYPES[kind] for kind in range(c.PT_TLS + 1)},
    **names.numbered(c.PT_GNU_EH_FRAME, "EH_FRAME STACK RELRO - SFRAME"),
}
_PERMISSIONS = (c.PF_R, "r"), (c.PF_W, "w"), (c.PF_X, "x")

# GNU shows these by number, though ordinary files hold some of them.
_NUMBERED_TAGS = {c.DT_SYMTAB_SHNDX, *range(0x6FFFFDF4, 0x6FFFFDF8), *range(0x6FFFFEF6, 0x6FFFFEFA)}


def show_private_headers(elf: ElfFile, out: Output) -> None:
    if elf.segments:
        out.line("\nProgram Header:")
        for segment in elf.segments:
            out.line(_segment_lines(segment, elf.bits // 4))
    if table := dynamic_section(elf):
        out.line("\nDynamic Section:")
        _show_dynamic_entries(elf, table, out)
    _show_versions(elf, out)
    _show_private_flags(elf, out)


def _show_private_flags(elf: ElfFile, out: Output) -> None:
    out.write(describer(elf).private_flags())
    if elf.machine == c.EM_MIPS:
        from binutils.arch.mips.records import read_abi_flags
        from binutils.views.mips_abi_flags import abi_flags_text

        if flags := read_abi_flags(elf):
            out.write(abi_flags_text(flags, for_objdump=True))


def _segment_lines(segment: Segment, digits: int) -> str:
    kind = _SEGMENT_TYPES.get(segment.type, hex(segment.type))
    flags = "".join(letter if segment.flags & bit else "-" for bit, letter in _PERMISSIONS)
    if other_flags := segment.flags & ~(c.PF_R | c.PF_W | c.PF_X):
        flags += f" {other_flags:x}"
    return (
        f"{kind:>8} off    0x{segment.offset:0{digits}x} vaddr 0x{segment.address:0{digits}x} "
        f"paddr 0x{segment.physical_address:0{digits}x} "
        f"align 2**{alignment_power(segment.alignment)}\n"
        f"         filesz 0x{segment.file_size:0{digits}x} "
        f"memsz 0x{segment.memory_size:0{digits}x} flags {flags}"
    )


def dynamic_section(elf: ElfFile) -> Section | None:
    return None if elf.header.e_type == c.ET_CORE else elf.section(".dynamic")


def dynamic_entries(table: Section) -> list[tuple[int, int]]:
    """Up to DT_NULL. They come from the section, which a file may have without the segment."""
    entries = []
    for tag, value in table.image.layout.record(schemas.dynamic_entry).rows(table.raw()):
        if tag == c.DT_NULL:
            break
        entries.append((tag, value))
    return entries


def _show_dynamic_entries(elf: ElfFile, table: Section, out: Output) -> None:
    machine = describer(elf)
    for tag, value in dynamic_entries(table):
        name = None if tag in _NUMBERED_TAGS else names.DYNAMIC_TAGS.get(tag)
        text = f"0x{value:0{elf.bits // 4}x}"
        if name in names.DYNAMIC_STRINGS and name != "USED":
            text = display(table.linked_strings().get(value))
        out.line(f"  {name or machine.objdump_dynamic_tag(tag) or hex(tag):20} {text}")


def _show_versions(elf: ElfFile, out: Output) -> None:
    if definitions := elf.versions.definitions:
        out.line("\nVersion definitions:")
    for version in sorted(definitions, key=lambda version: version.index):
        name = display(version.name)
        out.line(f"{version.index} {version.flags:#04x} {version.hash:#010x} {name}")
        if parents := version.names[1:]:
            out.line("\t" + "".join(f"{display(parent)} " for _, parent in parents))
    if elf.versions.needs:
        out.line("\nVersion References:")
    for need in elf.versions.needs:
        out.line(f"  required from {display(need.file)}:")
        for wanted in need.versions:
            name = display(wanted.name)
            out.line(f"    {wanted.hash:#010x} {wanted.flags:#04x} {wanted.index:02} {name}")
