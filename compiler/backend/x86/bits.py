"""Shifts, rotations, extensions and the counting of bits."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import NONE, TIED, Instruction
from compiler.backend.x86.operands import Operands, is_clean
from compiler.backend.x86.registers import CX, SUFFIXES
from compiler.ir import ops
from compiler.ir.matching import is_number
from compiler.ir.model import Value
from compiler.ir.types import I8, I16, I32, SIZES

SHIFTS: Final = {ops.SHIFT_LEFT: "shl", ops.SHIFT_RIGHT: "shr", ops.SHIFT_RIGHT_SIGNED: "sar"}
MASKS: Final = {0xFF: I8, 0xFFFF: I16, 0xFFFFFFFF: I32}
DOUBLE: Final = "add{s}\t{r}, {r}"
SHIFT_LEFT: Final = "shl{s}\t${i}, {r}"
CLEAR_UPPER_HALF: Final = "movl\t{a4}, {r4}"
# For each count, the extension that has an instruction for it, and that instruction.
COUNTS: Final = {
    ops.LEADING_ZEROS: ("lzcnt", "lzcnt"),
    ops.TRAILING_ZEROS: ("bmi", "tzcnt"),
    ops.COUNT_ONES: ("popcnt", "popcnt"),
}


def select_shift(selector: Operands, value: Value) -> None:
    type, count, name = value.type, value.operands[1], SHIFTS[value.op]
    first = selector.register(value.operands[0])
    if count.op == ops.CONSTANT and value.op == ops.SHIFT_LEFT:
        shift_left(selector, type, value.index, first, count.number % width_of(value))
    elif count.op != ops.CONSTANT and "bmi2" in selector.extensions:
        second = selector.register(patterns.shift_count(count, type))
        selector.emit(name + "x\t{b}, {a}, {r}", type, value.index, first, second)
    else:
        shift(selector, name, value, first, count)


def shift_left(selector: Operands, type: int, result: int, first: int, count: int) -> None:
    text = DOUBLE if count == 1 else SHIFT_LEFT
    selector.emit(text, type, result, first, NONE, str(count)).flags = TIED


def width_of(value: Value) -> int:
    return 8 * SIZES[value.type]


def shift(
    selector: Operands, name: str, value: Value, first: int, count: Value, second: int = NONE
) -> None:
    type, rest = value.type, ", {r}" if second == NONE else ", {b}, {r}"
    if count.op == ops.CONSTANT:
        instruction = selector.emit(f"{name}{{s}}\t${{i}}{rest}", type, value.index, first, second)
        instruction.immediate = str(count.number % width_of(value))
    else:
        selector.move(CX, selector.register(patterns.shift_count(count, type)), I32)
        instruction = selector.emit(f"{name}{{s}}\t%cl{rest}", type, value.index, first, second)
        instruction.reads = 1 << CX
    instruction.flags = TIED


def select_rotate(selector: Operands, value: Value) -> None:
    first, count = selector.register(value.operands[0]), value.operands[1]
    if count.op == ops.CONSTANT and "bmi2" in selector.extensions and not selector.for_size:
        number = (-count.number if value.op == ops.ROTATE_LEFT else count.number) % width_of(value)
        selector.emit("rorx\t${i}, {a}, {r}", value.type, value.index, first, NONE, str(number))
    else:
        shift(selector, "rol" if value.op == ops.ROTATE_LEFT else "ror", value, first, count)


def select_funnel(selector: Operands, value: Value) -> None:
    first, second = selector.register(value.operands[0]), selector.register(value.operands[1])
    name = "shld" if value.op == ops.FUNNEL_LEFT else "shrd"
    shift(selector, name, value, first, value.operands[2], second)


def select_with_bmi(selector: Operands, value: Value) -> bool:
    """Of an AND: `~x & y`, `x & x - 1` and `x & -x`."""
    for one, other in (value.operands, value.operands[::-1]):
        inverse = patterns.inverted(selector, one)
        if inverse is not None:
            first, second = selector.register(inverse), selector.register(other)
            selector.emit("andn\t{b}, {a}, {r}", value.type, value.index, first, second)
            return True
        is_before = one.op == ops.ADD and is_number(one.operands[1], -1)
        if (is_before or one.op == ops.NEGATE) and one.operands[0] is other:
            text = "blsr\t{a}, {r}" if is_before else "blsi\t{a}, {r}"
            selector.emit(text, value.type, value.index, selector.register(other))
            return True
    return False


def select_swap(selector: Operands, value: Value) -> None:
    first = selector.register(value.operands[0])
    selector.emit("bswap\t{r}", value.type, value.index, first).flags = TIED


def select_count(selector: Operands, value: Value) -> None:
    type, first = value.operands[0].type, selector.register(value.operands[0])
    extension, name = COUNTS[value.op]
    if extension in selector.extensions:
        text = name + "{s}\t{a}, {r}"
    elif value.op == ops.LEADING_ZEROS:
        text = f"bsr{{s}}\t{{a}}, {{r}}\nxorl\t${8 * SIZES[type] - 1}, {{r4}}"
    else:  # Newer processors take this for their quicker `tzcnt`.
        text = "bsf{s}\t{a}, {r}" if selector.for_size else "rep bsf{s}\t{a}, {r}"
    selector.emit(text, type, value.index, first)


def select_truncate(selector: Operands, value: Value) -> None:
    operand = value.operands[0]
    if selector.can_fold_load(operand):
        selector.load(I32, value.index, selector.memory(operand))
    else:
        selector.move(value.index, selector.register(operand), I32)


def select_extend(selector: Operands, value: Value) -> None:
    if value.memory_type == value.type:
        selector.put(value.index, value.operands[0])
    else:
        is_signed = value.op == ops.EXTEND_SIGNED
        extend(selector, value, value.operands[0], value.memory_type, is_signed)


def extend(selector: Operands, value: Value, operand: Value, narrow: int, is_signed: bool) -> None:
    if selector.can_fold_narrow(operand):
        was_signed = operand.flags & ops.SIGNED != 0
        if operand.memory_type >= narrow:
            load_extended(selector, value, operand.operands[0], narrow, is_signed)
            return
        if is_signed or not was_signed:
            load_extended(selector, value, operand.operands[0], operand.memory_type, was_signed)
            return
    if narrow == I32 and selector.is_only_use(operand):
        if operand.op == ops.EXTEND or (operand.op == ops.EXTEND_SIGNED and is_signed):
            narrow, is_signed = operand.memory_type, operand.op == ops.EXTEND_SIGNED
            operand = operand.operands[0]
        elif operand.op == ops.AND and operand.operands[1].op == ops.CONSTANT:
            mask = operand.operands[1].number
            if mask in MASKS:
                operand, narrow, is_signed = operand.operands[0], MASKS[mask], False
    if operand.op == ops.TRUNCATE and selector.is_only_use(operand):
        operand = operand.operands[0]
    first = selector.register(operand)
    if narrow == I32 and not is_signed and is_clean(operand):
        selector.move(value.index, first, I32 if selector.for_size else value.type)
        return
    first = selector.as_byte(first) if narrow == I8 else first
    selector.emit(extension_text(narrow, is_signed), value.type, value.index, first)


def extension_text(narrow: int, is_signed: bool) -> str:
    source = f"{{a{SIZES[narrow]}}}"
    if is_signed:
        return f"movs{SUFFIXES[narrow]}{{s}}\t{source}, {{r}}"
    return CLEAR_UPPER_HALF if narrow == I32 else f"movz{SUFFIXES[narrow]}l\t{source}, {{r4}}"


def load_extended(
    selector: Operands, value: Value, pointer: Value, stored: int, is_signed: bool
) -> Instruction:
    machine = selector.machine
    texts = machine.signed_loads if is_signed and stored < value.type else machine.loads
    return selector.access(texts[stored], value.type, value.index, selector.address(pointer))
