"""`readelf -u`: the unwind tables of the machines that have their own."""

from collections.abc import Iterator

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.machine_names import MACHINES
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    if elf.machine == c.EM_ARM and not elf.header.section_count:
        elf.image.warn("ARM unwind tables cannot be shown without section headers")
    elif elf.machine == c.EM_ARM:
        from binutils.views.readelf.arm_unwind import show_arm_unwind

        show_arm_unwind(elf, out)
    elif elf.machine in (c.EM_386, c.EM_X86_64):
        out.line("No processor specific unwind information to decode")
    else:
        name = MACHINES.get(elf.machine) or f"<unknown>: {elf.machine:#x}"
        out.line(
            f"\nThe decoding of unwind sections for machine type {name} is not currently supported."
        )


def describe(elf: ElfFile, options: ReadelfOptions) -> Iterator[dict[str, object]]:
    if elf.machine == c.EM_ARM:
        from binutils.views.readelf.arm_unwind import arm_unwind_json

        yield from arm_unwind_json(elf)
