"""The instructions of a line number program as bytes, with the parameters that GNU's tools use."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.dwarf import constants as c
from binutils.leb128 import encode_signed, encode_unsigned

LINE_BASE: Final = -5
LINE_RANGE: Final = 14
OPCODE_BASE: Final = 13
_OPERAND_COUNTS: Final = bytes([0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1])
_CONSTANT_STEP: Final = (255 - OPCODE_BASE) // LINE_RANGE  # Of DW_LNS_const_add_pc.
END_SEQUENCE: Final = bytes([0, 1, c.DW_LNE_end_sequence])


def parameters(version: int) -> bytes:
    """The header from the minimum instruction length up to the directories."""
    lengths = b"\1\1" if version >= 4 else b"\1"
    return lengths + bytes([1, LINE_BASE & 0xFF, LINE_RANGE, OPCODE_BASE]) + _OPERAND_COUNTS


def add_unsigned(program: BytesWriter, opcode: int, operand: int) -> None:
    program.append(opcode)
    if operand < 0x80:
        program.append(operand)
    else:
        program.write(encode_unsigned(operand))


def advance_line(program: BytesWriter, lines: int) -> None:
    program.append(c.DW_LNS_advance_line)
    if -0x40 <= lines < 0x40:
        program.append(lines & 0x7F)
    else:
        program.write(encode_signed(lines))


def add_extended(program: BytesWriter, opcode: int, operand: bytes) -> None:
    program.append(0)
    add_unsigned(program, len(operand) + 1, opcode)
    program.write(operand)


def add_row(program: BytesWriter, lines: int, step: int) -> None:
    """Move on by so many lines and bytes, and append a row to the table."""
    is_far = not LINE_BASE <= lines < LINE_BASE + LINE_RANGE
    if is_far:
        advance_line(program, lines)
        lines = 0
    special = lines - LINE_BASE + OPCODE_BASE
    if not lines and not step:
        program.append(c.DW_LNS_copy)
    elif special + step * LINE_RANGE <= 255:
        program.append(special + step * LINE_RANGE)
    elif special + (step - _CONSTANT_STEP) * LINE_RANGE <= 255:
        program.append(c.DW_LNS_const_add_pc)
        program.append(special + (step - _CONSTANT_STEP) * LINE_RANGE)
    else:
        add_unsigned(program, c.DW_LNS_advance_pc, step)
        program.append(c.DW_LNS_copy if is_far else special)


def end_sequence(program: BytesWriter, step: int) -> None:
    if step == _CONSTANT_STEP:
        program.append(c.DW_LNS_const_add_pc)
    elif step:
        add_unsigned(program, c.DW_LNS_advance_pc, step)
    program.write(END_SEQUENCE)
