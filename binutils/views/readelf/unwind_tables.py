"""`readelf -u`: the unwind tables of the machines that have their own."""

from binutils.elf.file import ElfFile
from binutils.views.output import Output
from binutils.views.readelf import machine
from binutils.views.readelf.options import ReadelfOptions


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    machine.show_unwind(elf, out)


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    return machine.unwind_json(elf)
