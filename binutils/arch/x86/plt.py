"""Where the PLT stubs of x86 lie.

Lazy, `-z now` and IBT layouts differ, but every stub is an indirect jump through a GOT slot,
and that slot's relocation says whom it calls.
"""

import re
from collections.abc import Iterable, Iterator

from binutils.arch.plt import Stub
from binutils.elf.constants import DT_PLTGOT, EM_X86_64, SHF_EXECINSTR
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section

_SECTIONS = (".plt", ".plt.got", ".plt.sec", ".plt.bnd")
_LANDING_PADS = (b"\xf3\x0f\x1e\xfa", b"\xf3\x0f\x1e\xfb")
_BND_PREFIX = b"\xf2"
_PUSH_HEADERS = (b"\xff\x35", b"\xff\xb3")
_JUMP = b"\xff\x25"  # Relative to the next instruction in long mode, otherwise absolute.
_JUMP_FROM_EBX = b"\xff\xa3"
_JUMP_SIZE = 6
# The jump, then the push of a lazy stub or the padding of another.
_ANY_STUB = rb"(?:\xf3\x0f\x1e[\xfa\xfb])?\xf2?\xff[\x25\xa3].{4}(?:\x68|\x66?\x90|\x66?\x0f\x1f)"

_GLOB_DAT, _JUMP_SLOT = 6, 7
_IRELATIVE_64, _IRELATIVE_32 = 37, 42


def find_stubs(elf: ElfFile) -> list[Stub]:
    long_mode = elf.machine == EM_X86_64
    kinds = (_GLOB_DAT, _JUMP_SLOT, _IRELATIVE_64 if long_mode else _IRELATIVE_32)
    slots = {r.offset: r for r in elf.dynamic_relocations if r.type in kinds}
    got = _got_address(elf)
    return [
        (section, section.address + start, slots[slot])
        for section, code, starts in _candidates(elf)
        for start in starts
        if (slot := _slot(code, start, section.address, long_mode, got)) in slots
    ]


def _candidates(elf: ElfFile) -> Iterator[tuple[Section, bytes, Iterable[int]]]:
    """Sections, their contents and the offsets at which a stub may start."""
    named = [section for section in map(elf.section, _SECTIONS) if section]
    for section in named:
        code = section.raw()
        step = 16 if code.startswith(_PUSH_HEADERS + _LANDING_PADS) else 8
        yield section, code, range(0, len(code) - step + 1, step)
    if named or not elf.has_corrected_sections:
        return
    for section in elf.sections:
        if section.flags & SHF_EXECINSTR:
            code = section.raw()
            starts = (match.start() for match in re.finditer(_ANY_STUB, code, re.DOTALL))
            yield section, code, (at for at in starts if (section.address + at) % 8 == 0)


def _got_address(elf: ElfFile) -> int:
    if address := elf.dynamic and elf.dynamic.get(DT_PLTGOT):
        return address
    got = elf.section(".got.plt") or elf.section(".got")
    return got.address if got else 0


def _slot(code: bytes, start: int, base: int, long_mode: bool, got: int) -> int:
    """The address that the stub at `start` jumps through, or -1 if it is no stub."""
    offset = start + 4 * code.startswith(_LANDING_PADS, start)
    offset += code.startswith(_BND_PREFIX, offset)
    end = offset + _JUMP_SIZE
    displacement = int.from_bytes(code[offset + 2 : end], "little", signed=True)
    if code.startswith(_JUMP, offset):
        return base + end + displacement if long_mode else displacement % 2**32
    return got + displacement if code.startswith(_JUMP_FROM_EBX, offset) and not long_mode else -1
