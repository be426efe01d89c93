"""The names that PowerPC gives to its own numbers."""

from binutils.arch.describe import Describer, bracketed
from binutils.arch.numbering import numbered, set_bits
from binutils.elf.constants import EM_PPC, EM_PPC64, SHT_LOPROC

_FLAGS = {0x80000000: "emb", 0x10000: "relocatable", 0x8000: "relocatable-lib"}
# The distance between a function's two entry points, by `st_other`.
_LOCAL_ENTRIES = {0x20: 1, 0x40: 4, 0x60: 8, 0x80: 16, 0xA0: 32, 0xC0: 64}


class PowerPc(Describer):
    section_flag_letters = {0x10000000: "v"}
    section_flag_names = {0x10000000: "VLE"}
    section_flag_key = "v (VLE), "
    dynamic_tags = numbered("PPC_", "GOT OPT", SHT_LOPROC)

    def flag_names(self) -> list[str]:
        return set_bits(self.elf.header.e_flags, _FLAGS)


class PowerPc64(Describer):
    dynamic_tags = numbered("PPC64_", "GLINK OPD OPDSZ OPT", SHT_LOPROC)

    def flag_names(self) -> list[str]:
        version = self.elf.header.e_flags & 3
        return [f"abiv{version}"] if version else []

    def symbol_other(self, other: int) -> str | None:
        return f"<localentry>: {_LOCAL_ENTRIES[other]}" if other in _LOCAL_ENTRIES else None

    def private_flags(self) -> str:
        flags = self.elf.header.e_flags
        return f"private flags = {flags:#x}:{bracketed(self.flag_names())}\n" if flags else ""


DESCRIBERS = {EM_PPC: PowerPc, EM_PPC64: PowerPc64}
