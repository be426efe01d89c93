"""Settling which machine the link is for, and holding each input to it."""

from binutils.diagnostics import FormatError
from binutils.elf.file import ElfFile
from binutils.elf.layout import layout_for
from binutils.link.machines import EMULATIONS, emulation_of, machine_named
from binutils.link.state import Link


def _adopt(link: Link, emulation: str) -> None:
    link.machine = machine_named(emulation)
    link.layout = layout_for(link.machine.bits, False)


def choose_machine(link: Link) -> None:
    if link.options.emulation:
        _adopt(link, link.options.emulation)


def check_machine(link: Link, elf: ElfFile) -> None:
    emulation = emulation_of(elf)
    if not emulation:
        from binutils.elf.machine_names import MACHINES

        order = "big" if elf.big_endian else "little"
        what = f"{elf.bits}-bit {order}-endian {MACHINES.get(elf.machine, elf.machine)}"
        raise FormatError(elf.path, f"is for {what}, which the linker does not support")
    if not link.has_machine:
        _adopt(link, emulation)
    elif emulation != link.machine.emulation:
        why = "-m asks for" if link.options.emulation else "the first input is for"
        cause = f"is for {emulation}, which is incompatible: {why} {link.machine.emulation}"
        raise FormatError(elf.path, cause)


def default_machine(link: Link) -> None:
    """Settle it where no ELF input has, and hold it against what options and scripts ask."""
    asked = link.options.output_format or link.script.output_format
    if not link.has_machine:
        fitting = (name for name in EMULATIONS if machine_named(name).format_name == asked)
        _adopt(link, next(fitting, "elf_x86_64"))
    if asked not in ("", "binary", link.machine.format_name):
        link.report.error(
            f"output format {asked} is not supported for {link.machine.emulation} inputs",
            f"the choices are {link.machine.format_name} and binary",
        )
    architecture, known = link.script.output_arch, link.machine.architectures
    if architecture and architecture.lower() not in known:
        link.report.error(
            f"OUTPUT_ARCH({architecture}) does not suit {link.machine.emulation} inputs",
            f"the choices are {', '.join(known)}",
        )
