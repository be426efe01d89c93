"""Where the PLT stubs of PowerPC lie."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.arch.numbering import signed
from binutils.arch.plt import Stub, jump_slot_relocations
from binutils.elf.constants import EM_PPC64, SHF_EXECINSTR
from binutils.elf.file import ElfFile

_DT_PPC64_GLINK = 0x70000000
_GLINK_BIAS = 32  # The dynamic entry points this far before the first stub.
_ABI_MASK = 3
_BRANCH, _DISTANCE_MASK = 0x48000000, 0x03FFFFFC
_LONG_STUBS_FROM = 0x8000  # From this index on, loading it takes two instructions.
_NOP = 0x60000000
# The upper halves of `lis r11`, `addis r11,r30`, `lwz r11,(r11)` and `lwz r11,(r30)`.
_UPPER, _UPPER_BY_R30, _LOAD, _LOAD_BY_R30 = 0x3D60, 0x3D7E, 0x816B, 0x817E
_JUMP = [0x7D6903A6, 0x4E800420]  # mtctr r11; bctr
_STUB_SIZE = 16
_WIDEST_STUB = 32  # With the padding of `--plt-align`.
_TLS_SHORTCUT, _TLS_SHORTCUT_SIZE = 0x81630000, 32  # It opens with `lwz r11,0(r3)`.


class CallStub(NamedTuple):
    address: int
    size: int
    slot: int
    is_relative: bool  # To the caller's r30.


def find_stubs(elf: ElfFile) -> list[Stub]:
    if elf.machine == EM_PPC64:
        return _glink_stubs(elf)
    # In the original 32-bit ABI the loader writes code into the relocated slots themselves.
    plt = elf.section(".plt")
    if plt is None or not plt.flags & SHF_EXECINSTR:
        return _secure_stubs(elf)
    return [(plt, relocation.offset, relocation) for relocation in jump_slot_relocations(elf)]


def word_at(elf: ElfFile, address: int) -> int:
    offset = elf.offset_of(address)
    raw = b"" if offset is None else elf.image.data[offset : offset + 4]
    return int.from_bytes(raw, elf.byte_order)


def _branch_target(elf: ElfFile, address: int) -> int | None:
    word = word_at(elf, address)
    if word & ~_DISTANCE_MASK != _BRANCH:
        return None
    return max(0, address + ((word & _DISTANCE_MASK) ^ 0x2000000) - 0x2000000)


def lazy_branches(elf: ElfFile) -> range:
    """The addresses from where the slots first lead, up to the resolver."""
    slots = [relocation.offset for relocation in jump_slot_relocations(elf)]
    start = word_at(elf, min(slots)) if slots else 0
    if not start or elf.section_at(start) is None:
        return range(0)
    resolver = _branch_target(elf, start) or start
    while word_at(elf, resolver) == _NOP:
        resolver += 4
    return range(start, resolver)


def call_stubs(elf: ElfFile) -> Iterator[CallStub]:
    """From the last to the first. They end where the lazy branches start."""
    reached = address = lazy_branches(elf).start
    while address > 0 and reached - (address := address - 4) <= _WIDEST_STUB:
        if reached - address >= _STUB_SIZE and (found := _slot_of(elf, address)):
            if word_at(elf, address - _TLS_SHORTCUT_SIZE) == _TLS_SHORTCUT:
                address -= _TLS_SHORTCUT_SIZE
            yield CallStub(address, reached - address, *found)
            reached = address


def _slot_of(elf: ElfFile, address: int) -> tuple[int, bool] | None:
    """What the stub here jumps through, and whether that counts from r30."""
    first, *rest = (word_at(elf, address + step) for step in range(0, _STUB_SIZE, 4))
    if first >> 16 == _LOAD_BY_R30 and rest[:2] == _JUMP:
        return signed(first, 16), True
    if first >> 16 in (_UPPER, _UPPER_BY_R30) and rest[0] >> 16 == _LOAD and rest[1:] == _JUMP:
        return (first << 16) + signed(rest[0], 16) & 0xFFFFFFFF, first >> 16 == _UPPER_BY_R30
    return None


def _secure_stubs(elf: ElfFile) -> list[Stub]:
    """Only those with absolute addresses can be named."""
    slots = {relocation.offset: relocation for relocation in jump_slot_relocations(elf)}
    lazy = lazy_branches(elf)
    section = elf.section_at(lazy.start)
    named = [it for it in call_stubs(elf) if not it.is_relative and it.slot in slots]
    if section is None or not named:
        return []
    stubs: list[Stub] = [(section, stub.address, slots[stub.slot]) for stub in named]
    return [*stubs, (section, lazy.start, "__glink"), (section, lazy.stop, "__glink_PLTresolve")]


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
        if (resolver := _branch_target(elf, place)) is not None:
            stubs.append((section, resolver, "__glink_PLTresolve"))
            break
    loads_index = elf.header.e_flags & _ABI_MASK < 2
    for index, relocation in enumerate(jump_slot_relocations(elf)):
        stubs.append((section, address, relocation))
        address += 4 + (4 + 4 * (index >= _LONG_STUBS_FROM)) * loads_index
    return stubs
