"""The names that s390 and s390x give to their own numbers."""

from binutils.arch.describe import Describer
from binutils.arch.numbering import set_bits
from binutils.elf.constants import EM_S390


class S390(Describer):
    segment_types = {0x70000000: "S390_PGSTE"}

    def flag_names(self) -> list[str]:
        return set_bits(self.elf.header.e_flags, {0x1: "highgprs"})


DESCRIBERS = {EM_S390: S390}
