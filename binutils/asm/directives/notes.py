"""Directives that write elsewhere than at the present position: notes and relocations."""

from binutils.asm.actions import Directive
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Section
from binutils.elf import constants as c
from binutils.elf.layout import layout_for
from binutils.elf.table_writers import build_note


def _append(asm: Assembler, section: Section, data: bytes) -> None:
    position = asm.section, asm.subsection
    asm.switch(section)
    asm.emit(data)
    asm.switch(*position)


def _ident(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    data = parser.data() + b"\0"
    while parser.accept(","):
        data += parser.data() + b"\0"
    parser.finish()
    section = asm.own_section(".comment", c.SHT_PROGBITS)
    if not section.entry_size:
        section.flags |= c.SHF_MERGE | c.SHF_STRINGS
        section.entry_size = 1
        data = b"\0" + data
    _append(asm, section, data)


def _version(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    name = parser.string()
    parser.finish()
    section = asm.own_section(".note", c.SHT_NOTE)
    section.alignment = max(section.alignment, 4)
    _append(asm, section, build_note(layout_for(asm.target.bits, False), name, c.NT_VERSION, b""))


def _reloc(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    where = parser.expression()
    if where.is_constant:
        where = Expr(where.number, asm.section.symbol)
    parser.expect(",")
    name = parser.word()
    type = asm.target.relocation_type(name.upper())
    if type is None:
        raise SourceError(f"unknown relocation type '{name}'")
    value = parser.expression() if parser.accept(",") else Expr(0)
    parser.finish()
    asm.explicit_relocations.append((where, type, value, asm.place))


def _unsupported(asm: Assembler, operands: str) -> None:
    raise SourceError("this directive is not supported")


_UNSUPPORTED = (
    ".stabs .stabn .stabd .mri .vtable_entry .vtable_inherit .linkonce .gnu_attribute"
    " .bundle_align_mode .bundle_lock .bundle_unlock"
)

DIRECTIVES: dict[str, Directive] = {
    ".ident": _ident,
    ".version": _version,
    ".reloc": _reloc,
    **dict.fromkeys(_UNSUPPORTED.split(), _unsupported),
}
