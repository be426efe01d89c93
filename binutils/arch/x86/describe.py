"""The names that i386 and x86-64 give to their own numbers."""

from binutils.arch.describe import Describer
from binutils.arch.numbering import numbered
from binutils.elf import constants as c


class I386(Describer):
    section_flag_names = {0x40000000: "ORDERED"}


class Amd64(I386):
    section_types = {c.SHT_X86_64_UNWIND: "X86_64_UNWIND"}
    section_flag_letters = {c.SHF_X86_64_LARGE: "l"}
    section_flag_key = "l (large), "
    dynamic_tags = numbered("X86_64_", "PLT PLTSZ 3:PLTENT", c.SHT_LOPROC)
    section_indexes = {c.SHN_X86_64_LCOMMON: "LARGE_COM"}


DESCRIBERS = {c.EM_386: I386, c.EM_IAMCU: I386, c.EM_X86_64: Amd64}
