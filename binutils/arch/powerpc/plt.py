"""Where the PLT stubs of PowerPC lie."""

from binutils.arch.plt import Stub, jump_slot_relocations
from binutils.elf.constants import EM_PPC64, SHF_EXECINSTR
from binutils.elf.file import ElfFile

_DT_PPC64_GLINK = 0x70000000
_GLINK_BIAS = 32  # The dynamic entry points this far before the first stub.
_ABI_MASK = 3
_BRANCH, _DISTANCE_MASK = 0x48000000, 0x03FFFFFC
_LONG_STUBS_FROM = 0x8000  # From this index on, loading it takes two instructions.


def find_stubs(elf: ElfFile) -> list[Stub]:
    if elf.machine == EM_PPC64:
        return _glink_stubs(elf)
    # In the original 32-bit ABI the loader writes code into the relocated slots themselves.
    plt = elf.section(".plt")
    if plt is None or not plt.flags & SHF_EXECINSTR:
        return []
    return [(plt, relocation.offset, relocation) for relocation in jump_slot_relocations(elf)]


def _glink_stubs(elf: ElfFile) -> list[Stub]:
    glink = elf.dynamic.get(_DT_PPC64_GLINK) if elf.dynamic else None
    if glink is None:
        return []
    address = glink + _GLINK_BIAS
    section = elf.section_at(address)
    if section is None:
        return []
    stubs: list[Stub] = []
    for place in address, address + 4:
        raw = elf.image.read(section.offset + place - section.address, 4, "a PLT stub")
        word = int.from_bytes(raw, "big" if elf.big_endian else "little")
        if word & ~_DISTANCE_MASK == _BRANCH:
            distance = ((word & _DISTANCE_MASK) ^ 0x2000000) - 0x2000000
            stubs.append((section, max(0, place + distance), "__glink_PLTresolve"))
            break
    loads_index = elf.header.e_flags & _ABI_MASK < 2
    for index, relocation in enumerate(jump_slot_relocations(elf)):
        stubs.append((section, address, relocation))
        address += 4 + (4 + 4 * (index >= _LONG_STUBS_FROM)) * loads_index
    return stubs
