"""Turns the rows of one section into a sequence of the line number program."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.asm.assembler import Assembler
from binutils.asm.debug.emitting import emit_address, emit_distance
from binutils.asm.debug.rows import (
    BASIC_BLOCK,
    COUNTS_VIEW,
    EPILOGUE_BEGIN,
    IS_STMT,
    PROLOGUE_END,
    RESETS_VIEW,
    Row,
)
from binutils.asm.model import NAMELESS_LABEL, Symbol
from binutils.dwarf import constants as c
from binutils.dwarf import line_program
from binutils.leb128 import encode_unsigned

# A fixed advance has 16 bits. As GNU's does, it leaves room for code that the linker enlarges.
_LONGEST_FIXED_ADVANCE: Final = 50000


def count_views(rows: list[Row]) -> None:
    address, view = -1, 0
    for row in rows:
        is_same = row.fragment.address + row.offset == address and row.flags & COUNTS_VIEW != 0
        address = row.fragment.address + row.offset
        row.view = view = view + 1 if is_same else 0


def write_sequence(asm: Assembler, rows: list[Row], end: Symbol) -> None:
    program = asm.out
    is_relaxed = asm.target.links_relax
    old = Row(rows[0].fragment, 0, 1, 1, IS_STMT)
    address = -1
    for row in rows:
        _set_registers(program, old, row)
        lines = (row.line - old.line + 0x80000000 & 0xFFFFFFFF) - 0x80000000
        step = row.fragment.address + row.offset - address
        if address < 0 or (
            row.flags & RESETS_VIEW and (not step or _may_meet(old, row, is_relaxed))
        ):
            _set_address(asm, _label(row))
            line_program.add_row(program, lines, 0)
        elif is_relaxed:
            line_program.advance_line(program, lines)
            _relocated_advance(asm, _label(old), _label(row))
            program.append(c.DW_LNS_copy)
        else:
            line_program.add_row(program, lines, step)
        old, address = row, address + step
    if is_relaxed:
        _relocated_advance(asm, _label(old), end)
    line_program.end_sequence(program, 0 if is_relaxed else end.address - address)


def _may_meet(old: Row, new: Row, is_relaxed: bool) -> bool:
    """Only something of variable size lies between, so GNU as restarts the count of views."""
    tail = old.fragment.tail
    has_opcode = tail is not None and tail.is_branch and not is_relaxed
    return new.offset == 0 and old.offset == len(old.fragment.data) and not has_opcode


def _set_registers(program: BytesWriter, old: Row, new: Row) -> None:
    if new.file != old.file:
        line_program.add_unsigned(program, c.DW_LNS_set_file, new.file)
    if new.column != old.column:
        line_program.add_unsigned(program, c.DW_LNS_set_column, new.column)
    if new.discriminator:
        operand = encode_unsigned(new.discriminator)
        line_program.add_extended(program, c.DW_LNE_set_discriminator, operand)
    if new.isa != old.isa:
        line_program.add_unsigned(program, c.DW_LNS_set_isa, new.isa)
    if (new.flags ^ old.flags) & IS_STMT:
        program.append(c.DW_LNS_negate_stmt)
    if new.flags & BASIC_BLOCK:
        program.append(c.DW_LNS_set_basic_block)
    if new.flags & PROLOGUE_END:
        program.append(c.DW_LNS_set_prologue_end)
    if new.flags & EPILOGUE_BEGIN:
        program.append(c.DW_LNS_set_epilogue_begin)


def _label(row: Row) -> Symbol:
    label = row.label
    if label is None:
        label = row.label = Symbol(NAMELESS_LABEL, True)
        label.fragment, label.offset = row.fragment, row.offset
    return label


def _set_address(asm: Assembler, label: Symbol) -> None:
    asm.emit(bytes([0, asm.target.bits // 8 + 1, c.DW_LNE_set_address]))
    emit_address(asm, label)


def _relocated_advance(asm: Assembler, start: Symbol, end: Symbol) -> None:
    if end.address - start.address > _LONGEST_FIXED_ADVANCE:
        _set_address(asm, end)
    else:
        asm.out.append(c.DW_LNS_fixed_advance_pc)
        emit_distance(asm, start, end, 2)
