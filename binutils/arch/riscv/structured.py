"""Builds an `Instruction` from what the decoder has just read."""

from typing import TYPE_CHECKING, cast

from binutils.arch.instruction import (
    Address,
    Flow,
    Immediate,
    Instruction,
    Keyword,
    Memory,
    Operand,
    Register,
    data_instruction,
)
from binutils.arch.riscv import operands
from binutils.arch.riscv.dialect import Decoded
from binutils.arch.riscv.forms import Form
from binutils.arch.riscv.syntax import Printer, is_left_out

if TYPE_CHECKING:
    from binutils.arch.riscv.decode import RiscvDecoder


def describe(
    decoder: "RiscvDecoder", decoded: Decoded | None, raw: bytes, address: int
) -> Instruction:
    if decoded is None or decoded.form is None:
        return data_instruction(address, raw, decoder.text)
    target = decoder.target if decoder.has_target else None
    text = decoder.text.decode() + ("" if target is None else hex(target))
    found = _operands(decoded.form, decoded.word, decoder.dialect().printer, target or 0)
    flow = _flow(decoded.form, decoded.word)
    return Instruction(address, raw, text, text.partition("\t")[0], (), found, flow, target)


def _operands(form: Form, word: int, printer: Printer, target: int) -> tuple[Operand, ...]:
    found: list[Operand] = []
    for slot in form.slots:
        kind, value = slot.field.kind, slot.field.extract(word)
        if slot.is_base:
            has_offset = found and not slot.after_comma
            offset = cast(Immediate, found.pop()).value if has_offset else 0
            found.append(Memory(printer.operand(kind, value), displacement=offset, size=form.size))
        elif kind <= operands.VECTOR_REGISTER or kind == operands.CSR:
            found.append(Register(printer.operand(kind, value)))
        elif kind <= operands.UPPER:
            found.append(Immediate(value & 0xFFFFF if kind == operands.UPPER else value))
        elif kind == operands.RELATIVE:
            found.append(Address(target))
        elif not is_left_out(kind, value):
            found.append(Keyword(printer.operand(kind, value)))
    return tuple(found)


def _flow(form: Form, word: int) -> Flow:
    """The general forms of `jal` and `jalr` jump or return, depending on their registers."""
    if word in (0x00008067, 0x8082):
        return "return"
    if form.flow == "call" and form.length == 4 and not word >> 7 & 31:
        return "jump"
    return cast(Flow, form.flow)
