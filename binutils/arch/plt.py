"""What each machine's `plt.find_stubs(elf)` returns, and the commonest layout."""

from binutils.elf import schemas
from binutils.elf.constants import DT_JMPREL
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation

# A stub's section and address, then the relocation of the GOT slot that it jumps through or,
# for code that all the stubs share, its name.
Stub = tuple[Section, int, Relocation | str]


def jump_slot_relocations(elf: ElfFile) -> list[Relocation]:
    address = elf.dynamic.get(DT_JMPREL) if elf.dynamic else None
    tables = [t for t in elf.relocation_tables if t.address == address and t.size]
    return elf.relocations_in(tables[0]) if tables else []


def find_plt(elf: ElfFile, relocations: list[Relocation]) -> tuple[Section, int] | None:
    """The section that holds the PLT, and the PLT's address."""
    if plt := elf.section(".plt"):
        return plt, plt.address
    if not relocations or not elf.has_corrected_sections:
        return None
    # Until it is resolved, a slot holds the address of the PLT's header.
    offset = elf.offset_of(relocations[0].offset)
    record = elf.layout.record(schemas.wide)
    values = [] if offset is None else record.values(elf.image.read(offset, record.size, "the GOT"))
    section = elf.section_at(values[0]) if values else None
    return (section, values[0]) if section else None


def evenly_spaced_stubs(elf: ElfFile, header_size: int, stub_size: int) -> list[Stub]:
    """Stubs of one size that follow a header, in the order of their relocations."""
    relocations = jump_slot_relocations(elf)
    found = find_plt(elf, relocations)
    if found is None:
        return []
    section, start = found
    addresses = range(start + header_size, section.address + section.size, stub_size)
    pairs = zip(addresses, relocations, strict=False)
    return [(section, address, relocation) for address, relocation in pairs]
