"""The machine's own tail of `objdump -p`."""

from binutils.arch.describe import describer
from binutils.elf.file import ElfFile
from binutils.views.output import Output


def show_private_flags(elf: ElfFile, out: Output) -> None:
    out.write(describer(elf).private_flags())
