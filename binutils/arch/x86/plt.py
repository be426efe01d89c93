"""Where the PLT stubs of x86 lie.

Lazy, `-z now` and IBT layouts differ, but every stub is an indirect jump through a GOT slot,
and that slot's relocation says whom it calls.
"""

from binutils.arch.plt import Stub
from binutils.elf.constants import DT_PLTGOT, EM_X86_64
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section

_SECTIONS = (".plt", ".plt.got", ".plt.sec", ".plt.bnd")
_LANDING_PADS = (b"\xf3\x0f\x1e\xfa", b"\xf3\x0f\x1e\xfb")
_BND_PREFIX = b"\xf2"
_PUSH_HEADERS = (b"\xff\x35", b"\xff\xb3")
_JUMP = b"\xff\x25"  # Relative to the next instruction in long mode, otherwise absolute.
_JUMP_FROM_EBX = b"\xff\xa3"
_JUMP_SIZE = 6

_GLOB_DAT, _JUMP_SLOT = 6, 7
_IRELATIVE_64, _IRELATIVE_32 = 37, 42


def find_stubs(elf: ElfFile) -> list[Stub]:
    long_mode = elf.machine == EM_X86_64
    kinds = (_GLOB_DAT, _JUMP_SLOT, _IRELATIVE_64 if long_mode else _IRELATIVE_32)
    slots = {r.offset: r for r in elf.dynamic_relocations if r.type in kinds}
    sections = [section for section in map(elf.section, _SECTIONS) if section]
    return [
        (section, address, slots[slot])
        for section in sections
        for address, slot in _jumps(section, long_mode, _got_address(elf))
        if slot in slots
    ]


def _got_address(elf: ElfFile) -> int:
    got = elf.section(".got.plt") or elf.section(".got")
    return got.address if got else (elf.dynamic and elf.dynamic.get(DT_PLTGOT)) or 0


def _jumps(section: Section, long_mode: bool, got: int) -> list[tuple[int, int]]:
    """The address of each stub and of its slot."""
    code = section.raw()
    step = 16 if code.startswith(_PUSH_HEADERS + _LANDING_PADS) else 8
    jumps = []
    for start in range(0, len(code) - step + 1, step):
        offset = start + 4 * code.startswith(_LANDING_PADS, start)
        offset += code.startswith(_BND_PREFIX, offset)
        end = offset + _JUMP_SIZE
        displacement = int.from_bytes(code[offset + 2 : end], "little", signed=True)
        if code.startswith(_JUMP, offset):
            slot = section.address + end + displacement if long_mode else displacement % 2**32
        elif code.startswith(_JUMP_FROM_EBX, offset) and not long_mode:
            slot = got + displacement
        else:
            continue
        jumps.append((section.address + start, slot))
    return jumps
