"""The machine's own tail of `objdump -p`."""

from binutils.arch.describe import describer
from binutils.elf.constants import EM_MIPS
from binutils.elf.file import ElfFile
from binutils.views.output import Output


def show_private_flags(elf: ElfFile, out: Output) -> None:
    out.write(describer(elf).private_flags())
    if elf.machine == EM_MIPS:
        from binutils.arch.mips.records import read_abi_flags
        from binutils.views.mips_abi_flags import abi_flags_text

        if flags := read_abi_flags(elf):
            out.write(abi_flags_text(flags, for_objdump=True))
