"""Where the PLT stubs of MIPS lie. Only fixed-address programs have any."""

from binutils.arch.plt import Stub, evenly_spaced_stubs
from binutils.elf.file import ElfFile


def find_stubs(elf: ElfFile) -> list[Stub]:
    stubs = evenly_spaced_stubs(elf, header_size=32, stub_size=16)
    if not stubs:
        return []
    plt = stubs[0][0]
    # MIPS16 and microMIPS stubs have other sizes, and would all be named wrongly.
    standard = stubs if plt.size == 32 + 16 * len(stubs) else []
    return [(plt, plt.address, "_PROCEDURE_LINKAGE_TABLE_"), *standard]
