"""Where the PLT stubs of 32-bit Arm lie. They vary in size, so each is measured."""

from binutils.arch.plt import Stub, find_plt, jump_slot_relocations
from binutils.elf.constants import EF_ARM_BE8
from binutils.elf.file import ElfFile

_ARM_HEADER, _ARM_HEADER_SIZE = 0xE52DE004, 20  # push {lr}
_THUMB_HEADER, _THUMB_HEADER_SIZE = 0xF8DFB500, 16
_THUMB_STUB_SIZE = 16
_SWITCH_FROM_THUMB = 0x4778  # bx pc
# By the first instruction, `add ip, pc, #...`, without its immediate.
_ARM_STUB_SIZES = {0xE28FC600: 12, 0xE28FC200: 16}


def find_stubs(elf: ElfFile) -> list[Stub]:
    relocations = jump_slot_relocations(elf)
    found = find_plt(elf, relocations)
    if found is None:
        return []
    plt, start = found
    code = plt.raw()[start - plt.address :]
    big_endian = elf.big_endian and not elf.header.e_flags & EF_ARM_BE8

    def read(offset: int, size: int) -> int:
        return int.from_bytes(code[offset : offset + size], "big" if big_endian else "little")

    thumb_only = read(0, 4) == _THUMB_HEADER
    if not thumb_only and read(0, 4) != _ARM_HEADER:
        return []
    offset = _THUMB_HEADER_SIZE if thumb_only else _ARM_HEADER_SIZE
    stubs: list[Stub] = []
    for relocation in relocations:
        switch = 4 if read(offset, 2) == _SWITCH_FROM_THUMB else 0
        first = read(offset + switch, 4) & ~0xFF
        size = _THUMB_STUB_SIZE if thumb_only else _ARM_STUB_SIZES.get(first)
        if size is None or offset >= len(code):
            break
        stubs.append((plt, start + offset, relocation))
        offset += switch + size
    return stubs
