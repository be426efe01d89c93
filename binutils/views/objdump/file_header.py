"""`-a` and `-f`."""

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.sections import static_relocation_tables
from binutils.views.objdump.target import address_bits, is_known_target, machine_name
from binutils.views.output import Output

_PAGE_SIZE = 0x1000


def file_flags(elf: ElfFile) -> dict[str, int]:
    """The bit of each flag that applies."""
    kind = elf.header.e_type
    if kind == c.ET_CORE:
        return {}
    flags = {
        ("HAS_RELOC", 0x1): static_relocation_tables(elf),
        ("EXEC_P", 0x2): kind == c.ET_EXEC,
        ("HAS_SYMS", 0x10): any(
            s.size and s.type in (c.SHT_SYMTAB, c.SHT_DYNSYM) for s in elf.sections
        ),
        ("DYNAMIC", 0x40): kind == c.ET_DYN,
        ("D_PAGED", 0x100): _can_be_paged(elf),
    }
    return dict(flag for flag, applies in flags.items() if applies)


def _can_be_paged(elf: ElfFile) -> bool:
    """Whether every loaded section has the same place in its page in the file as in memory."""
    if not elf.segments:
        return False
    return not is_known_target(elf) or not any(
        (section.address - section.offset) % _PAGE_SIZE
        for section in elf.sections
        if section.size and section.flags & c.SHF_ALLOC and section.type != c.SHT_NOBITS
    )


def show_file_header(elf: ElfFile, options: DumpOptions, out: Output) -> None:
    flags = file_flags(elf)
    out.line(f"architecture: {machine_name(elf)}, flags {sum(flags.values()):#010x}:")
    out.line(", ".join(flags))
    out.line(f"start address 0x{elf.header.e_entry:0{address_bits(elf) // 4}x}")
