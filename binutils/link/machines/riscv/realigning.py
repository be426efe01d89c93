"""Keeping code aligned through a partial link.

Assemblers may mark no padding at the start of a section, since the linker aligns that. Once it is
joined to code that a later link will shorten, only a mark can keep it aligned.
"""

from binutils.arch.riscv import relocation_types as r
from binutils.elf import constants as c
from binutils.link.machines.riscv.instructions import padding
from binutils.link.model import InputSection, Relocation, Symbol
from binutils.link.state import Link

_SHRINKING = (r.R_RISCV_RELAX, r.R_RISCV_ALIGN)


def mark_alignments(link: Link) -> None:
    step = 2 if link.flags & c.EF_RISCV_RVC else 4
    for statement in link.script.outputs():
        if not statement.output.header.flags & c.SHF_EXECINSTR:
            continue
        may_move = False
        for rule in statement.rules():
            sections = []
            for section in rule.sections:
                if may_move and section.alignment > step and not _is_marked(section, step):
                    sections.append(_padding_for(link, section, step))
                sections.append(section)
                may_move = may_move or any(it.type in _SHRINKING for it in section.relocations())
            rule.sections = sections
        statement.output.inputs = [it for rule in statement.rules() for it in rule.sections]


def _is_marked(section: InputSection, step: int) -> bool:
    return any(
        it.type == r.R_RISCV_ALIGN and it.offset == 0 and it.addend + step >= section.alignment
        for it in section.relocations()
    )


def _padding_for(link: Link, section: InputSection, step: int) -> InputSection:
    """It takes over the section's alignment."""
    pad = InputSection(link.internal, section.name, section.type, section.flags, step, 0)
    pad.set_data(padding(section.alignment - step))
    pad.set_relocations([Relocation(0, r.R_RISCV_ALIGN, Symbol("", link.internal), pad.size)])
    pad.output, section.alignment = section.output, step
    return pad
