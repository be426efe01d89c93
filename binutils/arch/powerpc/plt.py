"""Where the PLT stubs of PowerPC lie."""

from binutils.arch.plt import Stub, jump_slot_relocations
from binutils.elf.constants import EM_PPC64, SHF_EXECINSTR
from binutils.elf.file import ElfFile

_DT_PPC64_GLINK = 0x70000000
_GLINK_BIAS = 32  # The dynamic entry points this far before the first stub.
_ABI_MASK = 3
_BRANCH, _DISTANCE_MASK = 0x48000000, 0x03FFFFFC
_LONG_STUBS_FROM = 0x8000  # From this index on, loading it takes two instructions.
_NOP = 0x60000000
_SECURE_STUB = (0x3D60, 0x816B, 0x7D6903A6, 0x4E800420)  # lis r11; lwz r11; mtctr r11; bctr
_STUB_SIZE = 16
_WIDEST_STUB = 32  # With the padding of `--plt-align`.
_TLS_SHORTCUT_SIZE = 32


def find_stubs(elf: ElfFile) -> list[Stub]:
    if elf.machine == EM_PPC64:
        return _glink_stubs(elf)
    # In the original 32-bit ABI the loader writes code into the relocated slots themselves.
    plt = elf.section(".plt")
    if plt is None or not plt.flags & SHF_EXECINSTR:
        return _secure_stubs(elf)
    return [(plt, relocation.offset, relocation) for relocation in jump_slot_relocations(elf)]


def _word_at(elf: ElfFile, address: int) -> int:
    offset = elf.offset_of(address)
    raw = b"" if offset is None else elf.image.data[offset : offset + 4]
    return int.from_bytes(raw, elf.byte_order)


def _branch_target(elf: ElfFile, address: int) -> int | None:
    word = _word_at(elf, address)
    if word & ~_DISTANCE_MASK != _BRANCH:
        return None
    return max(0, address + ((word & _DISTANCE_MASK) ^ 0x2000000) - 0x2000000)


def _secure_stubs(elf: ElfFile) -> list[Stub]:
    """They end where the lazy branches start. Only those with absolute addresses can be named."""
    slots = {relocation.offset: relocation for relocation in jump_slot_relocations(elf)}
    glink = _word_at(elf, min(slots)) if slots else 0
    section = elf.section_at(glink)
    if section is None or not slots:
        return []
    stubs: list[Stub] = []
    reached = glink
    for address in range(glink - _STUB_SIZE, section.address - 1, -4):
        if not slots or reached - address > _WIDEST_STUB:
            break
        if relocation := slots.pop(_slot_of(elf, address), None):
            is_longer = relocation.symbol and relocation.symbol.name == "__tls_get_addr_opt"
            reached = address - _TLS_SHORTCUT_SIZE if is_longer else address
            stubs.append((section, reached, relocation))
    if not stubs:
        return []
    resolver = _branch_target(elf, glink) or glink
    while _word_at(elf, resolver) == _NOP:
        resolver += 4
    return [*stubs, (section, glink, "__glink"), (section, resolver, "__glink_PLTresolve")]


def _slot_of(elf: ElfFile, address: int) -> int:
    """The address that the stub here jumps through, or -1 if it is no stub."""
    high, low, move, jump = (_word_at(elf, address + step) for step in range(0, _STUB_SIZE, 4))
    if (high >> 16, low >> 16, move, jump) != _SECURE_STUB:
        return -1
    return ((high << 16) + ((low & 0xFFFF) ^ 0x8000) - 0x8000) & 0xFFFFFFFF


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
