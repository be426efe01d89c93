"""The default script: one template, filled in for a machine and a kind of output."""

import os
from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.files import read_source
from binutils.link.options import LinkOptions

if TYPE_CHECKING:
    from binutils.link.machines.machine import Machine

DEFAULT_PATH = "<default script>"


def has_separate_code(options: LinkOptions, machine: "Machine") -> bool:
    wanted = machine.separate_code if options.separate_code is None else options.separate_code
    return wanted and not options.magic


def default_script(options: LinkOptions, machine: "Machine") -> str:
    is_riscv, word = machine.elf_machine == c.EM_RISCV, machine.bits // 8
    conditions = {
        "relocatable": options.relocatable,
        "shared": options.shared,
        "fixed": not options.is_position_independent,
        "now": options.bind_now and options.relro,
        "omagic": options.magic == "N",
        "separate_code": has_separate_code(options, machine),
        "riscv": is_riscv,
        "x86_64": machine.elf_machine == c.EM_X86_64,
    }
    template = read_source(os.path.join(os.path.dirname(__file__), "default.ld"))
    text = "".join(_chosen_lines(template, conditions))
    for name, value in (
        ("$BASE", hex(0 if options.is_position_independent else machine.base_address)),
        ("$REL", "rela" if machine.has_addends else "rel"),
        ("$WORD", str(word)),
        # The loader fills the first words of .got.plt once, so RELRO can cover them.
        ("$RESERVED", str(word * machine.plt_got_header_slots)),
    ):
        text = text.replace(name, value)
    return text


def _chosen_lines(template: str, conditions: dict[str, bool]) -> list[str]:
    lines: list[str] = []
    for line in template.splitlines(keepends=True):
        counts = not line.startswith("@#")
        while counts and line.startswith("@"):
            if line == "@stop\n":
                return lines
            condition, _, line = line[1:].partition(" ")
            counts = conditions[condition.lstrip("!")] != condition.startswith("!")
        if counts:
            lines.append(line)
    return lines
