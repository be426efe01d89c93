"""Directives that write elsewhere than at the present position: comments, notes, relocations."""

from binutils.asm.actions import Directive
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Section
from binutils.elf import constants as c
from binutils.elf.layout import layout_for
from binutils.elf.table_writers import build_note

_PORTABLE_TYPES = [f"BFD_RELOC_{size}" for size in ("NONE", 8, 16, 32, 64)]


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


def _relocation_type(asm: Assembler, name: str) -> int | None:
    from binutils.arch.relocation_names import relocation_names

    names = relocation_names(asm.target.machine, asm.target.bits)
    if name in _PORTABLE_TYPES:
        name = name.replace("BFD_RELOC_", names[0].removesuffix("NONE"))
    return next((number for number, known in names.items() if known == name), None)


def _reloc(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    where = parser.expression()
    if where.is_constant:
        where = Expr(where.number, asm.section.symbol)
    parser.expect(",")
    name = parser.word()
    type = _relocation_type(asm, name.upper())
    if type is None:
        raise SourceError(f"unknown relocation type '{name}'")
    value = parser.expression() if parser.accept(",") else Expr(0)
    parser.finish()
    asm.explicit_relocations.append((where, type, value, asm.place))


DIRECTIVES: dict[str, Directive] = {
    ".ident": _ident,
    ".version": _version,
    ".reloc": _reloc,
}
