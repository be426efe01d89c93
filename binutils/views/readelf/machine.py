"""`readelf -u` and `-A`: what only some machines have. Each part is imported when needed."""

from collections.abc import Iterator

from binutils.arch.machines import family_of
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.machine_names import MACHINES
from binutils.views.output import Output
from binutils.views.readelf.attributes import attributes_json, show_attributes
from binutils.views.readelf.options import ReadelfOptions

# ARC (three numbers), TI C6000 and C-SKY have attribute sections of their own kinds.
_UNDECODED_ATTRIBUTES = (45, 93, 195, 140, 252)


def show_unwind(elf: ElfFile, out: Output) -> None:
    if elf.machine == c.EM_ARM:
        from binutils.views.readelf.unwind import show_arm_unwind

        show_arm_unwind(elf, out)
    elif elf.machine in (c.EM_386, c.EM_X86_64):
        out.line("No processor specific unwind information to decode")
    else:
        name = MACHINES.get(elf.machine) or f"<unknown>: {elf.machine:#x}"
        out.line(
            f"\nThe decoding of unwind sections for machine type {name} is not currently supported."
        )


def unwind_json(elf: ElfFile) -> Iterator[dict[str, object]]:
    if elf.machine == c.EM_ARM:
        from binutils.views.readelf.unwind import arm_unwind_json

        yield from arm_unwind_json(elf)


def show_arch_specific(elf: ElfFile, out: Output, options: ReadelfOptions) -> None:
    if elf.machine in _UNDECODED_ATTRIBUTES:
        name = MACHINES[elf.machine]
        options.remark(f"{elf.path}: the attributes of machine type {name} are not supported")
    show_attributes(elf, out)
    if family_of(elf.machine) == "mips":
        from binutils.views.readelf.mips import show_mips

        show_mips(elf, options, out)


def arch_specific_json(elf: ElfFile) -> dict[str, object]:
    record: dict[str, object] = {"attributes": attributes_json(elf)}
    if family_of(elf.machine) == "mips":
        from binutils.views.readelf.mips import mips_json

        record["mips"] = mips_json(elf)
    return record
