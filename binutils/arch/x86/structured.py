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
)
from binutils.arch.x86 import forms, registers, values
from binutils.arch.x86.values import Value

if TYPE_CHECKING:
    from binutils.arch.x86.decode import X86Decoder

_WORD_MASK = (1 << 64) - 1
_REGISTERS = [Register(name) for name in registers.NAMES]


def describe(decoder: "X86Decoder", raw: bytes, address: int) -> Instruction:
    text = decoder.text.decode()
    target = decoder.target if decoder.has_target else None
    if target is not None:
        text += hex(target)
    flow = cast(Flow, decoder.fields.form.flow)
    if flow == "data" or "(bad)" in text or "{ba" in text or "-bad}" in text:
        return Instruction(address, raw, text, text, (), (), "data", None)
    prefixes = decoder.printer.prefixes(raw, 0)
    start = sum(map(len, prefixes)) + len(prefixes)
    mnemonic = text[start : start + decoder.printer.mnemonic_length]
    operands = _operands(decoder, target)
    return Instruction(address, raw, text, mnemonic, tuple(prefixes), operands, flow, target)


def _operands(decoder: "X86Decoder", target: int | None) -> tuple[Operand, ...]:
    fields = decoder.fields
    intel = fields.options.intel
    items = decoder.operands.items[: decoder.operands.count]
    groups = [_convert(value, target) for value in items if intel or value.kind != values.ONE]
    if fields.evex:
        _decorate(decoder, groups)
    if not intel and not fields.form.flags & forms.UNREVERSED:
        groups.reverse()
    return tuple([operand for group in groups for operand in group])


def _decorate(decoder: "X86Decoder", groups: list[list[Operand]]) -> None:
    fields = decoder.fields
    if fields.mask:
        groups[0].append(Keyword(f"{{k{fields.mask}}}"))
    if fields.zeroing:
        groups[0].append(Keyword("{z}"))
    if rounding := decoder.printer.rounding():
        groups.insert(decoder.printer.rounding_position(), [Keyword(rounding)])


def _convert(value: Value, target: int | None) -> list[Operand]:
    kind = value.kind
    if kind == values.REGISTER:
        return [_REGISTERS[value.register]]
    if kind == values.TARGET:
        return [Address(target or 0)]
    if kind == values.FAR_POINTER:
        return [Immediate(value.selector), Immediate(value.number)]
    if kind != values.MEMORY:
        return [Immediate(value.number & _WORD_MASK)]
    base, index = _name(value.register), _name(value.index)
    displacement = value.number if base or index else value.number & _WORD_MASK
    scale = value.scale if index and value.scale else 1
    memory = Memory(base, index, scale, displacement, _name(value.segment), value.size)
    return [memory, Keyword(f"{{1to{value.broadcast}}}")] if value.broadcast else [memory]


def _name(register: int) -> str | None:
    absent = register in (registers.NO_REGISTER, registers.RIZ, registers.EIZ)
    return None if absent else registers.NAMES[register]
