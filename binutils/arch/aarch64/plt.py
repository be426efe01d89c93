"""Where the PLT stubs of 64-bit Arm lie."""

from binutils.arch.plt import Stub, evenly_spaced_stubs
from binutils.elf.constants import ET_EXEC
from binutils.elf.file import ElfFile

_DT_AARCH64_BTI_PLT = 0x70000001
_DT_AARCH64_PAC_PLT = 0x70000003


def find_stubs(elf: ElfFile) -> list[Stub]:
    tags = dict(elf.dynamic.entries) if elf.dynamic else {}
    # Only a fixed-address program's stubs can be reached indirectly and need a landing pad.
    has_landing_pad = _DT_AARCH64_BTI_PLT in tags and elf.header.e_type == ET_EXEC
    is_long = has_landing_pad or _DT_AARCH64_PAC_PLT in tags
    return evenly_spaced_stubs(elf, header_size=32, stub_size=24 if is_long else 16)
