"""What each machine's `plt.find_stubs(elf)` returns, and the commonest layout."""

from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation

# A stub's section and address, then the relocation of the GOT slot that it jumps through or,
# for code that all the stubs share, its name.
Stub = tuple[Section, int, Relocation | str]


def jump_slot_relocations(elf: ElfFile) -> list[Relocation]:
    table = elf.section(".rela.plt") or elf.section(".rel.plt")
    return elf.relocations_in(table) if table in elf.relocation_tables and table else []


def evenly_spaced_stubs(elf: ElfFile, header_size: int, stub_size: int) -> list[Stub]:
    """Stubs of one size that follow a header, in the order of their relocations."""
    plt = elf.section(".plt")
    if plt is None:
        return []
    addresses = range(plt.address + header_size, plt.address + plt.size, stub_size)
    pairs = zip(addresses, jump_slot_relocations(elf), strict=False)
    return [(plt, address, relocation) for address, relocation in pairs]
