"""`readelf -u`: the unwind tables of the machines that have their own."""

from binutils.elf.constants import EM_ARM
from binutils.elf.file import ElfFile
from binutils.views.output import Output
from binutils.views.readelf import machine
from binutils.views.readelf.options import ReadelfOptions


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    if elf.machine == EM_ARM and not elf.header.section_count:
        elf.image.warn("ARM unwind tables cannot be shown without section headers")
    else:
        machine.show_unwind(elf, out)


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    return machine.unwind_json(elf)
