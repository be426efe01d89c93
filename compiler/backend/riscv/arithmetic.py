"""Selecting the instructions that compute an integer from others."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import NONE
from compiler.backend.riscv.extensions import select_extended
from compiler.backend.riscv.registers import ZERO, fits_immediate
from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.builder import constant, is_zero
from compiler.ir.folding import is_commutative, is_shift, signed
from compiler.ir.model import Value
from compiler.ir.relations import mirrored
from compiler.ir.types import I8, I16, I32, SIZES

BINARY: Final = {
    ops.ADD: "add\t{r}, {a}, {b}",
    ops.SUBTRACT: "sub\t{r}, {a}, {b}",
    ops.MULTIPLY: "mul\t{r}, {a}, {b}",
    ops.AND: "and\t{r}, {a}, {b}",
    ops.OR: "or\t{r}, {a}, {b}",
    ops.XOR: "xor\t{r}, {a}, {b}",
    ops.SHIFT_LEFT: "sll\t{r}, {a}, {b}",
    ops.SHIFT_RIGHT: "srl\t{r}, {a}, {b}",
    ops.SHIFT_RIGHT_SIGNED: "sra\t{r}, {a}, {b}",
    ops.ROTATE_LEFT: "rol\t{r}, {a}, {b}",
    ops.ROTATE_RIGHT: "ror\t{r}, {a}, {b}",
    ops.MULTIPLY_HIGH: "mulhu\t{r}, {a}, {b}",
    ops.MULTIPLY_HIGH_SIGNED: "mulh\t{r}, {a}, {b}",
    ops.LESS: "slt\t{r}, {a}, {b}",
    ops.BELOW: "sltu\t{r}, {a}, {b}",
    ops.GREATER: "slt\t{r}, {b}, {a}",
    ops.ABOVE: "sltu\t{r}, {b}, {a}",
    ops.DIVIDE: "div\t{r}, {a}, {b}",
    ops.DIVIDE_UNSIGNED: "divu\t{r}, {a}, {b}",
    ops.REMAINDER: "rem\t{r}, {a}, {b}",
    ops.REMAINDER_UNSIGNED: "remu\t{r}, {a}, {b}",
}
WITH_IMMEDIATE: Final = {
    ops.ADD: "addi\t{r}, {a}, {i}",
    ops.AND: "andi\t{r}, {a}, {i}",
    ops.OR: "ori\t{r}, {a}, {i}",
    ops.XOR: "xori\t{r}, {a}, {i}",
    ops.SHIFT_LEFT: "slli\t{r}, {a}, {i}",
    ops.SHIFT_RIGHT: "srli\t{r}, {a}, {i}",
    ops.SHIFT_RIGHT_SIGNED: "srai\t{r}, {a}, {i}",
    ops.ROTATE_RIGHT: "rori\t{r}, {a}, {i}",
    ops.LESS: "slti\t{r}, {a}, {i}",
    ops.BELOW: "sltiu\t{r}, {a}, {i}",
}
UNARY: Final = {
    ops.NEGATE: "neg\t{r}, {a}",
    ops.LEADING_ZEROS: "clz\t{r}, {a}",
    ops.TRAILING_ZEROS: "ctz\t{r}, {a}",
    ops.COUNT_ONES: "cpop\t{r}, {a}",
    ops.SWAP_BYTES: "rev8\t{r}, {a}",
}
OPPOSITES: Final = {
    ops.EQUAL: ops.NOT_EQUAL,
    ops.LESS: ops.GREATER_EQUAL,
    ops.GREATER: ops.LESS_EQUAL,
    ops.BELOW: ops.ABOVE_EQUAL,
    ops.ABOVE: ops.BELOW_EQUAL,
}
OPPOSITES.update({second: first for first, second in OPPOSITES.items()})


def source(selector: Selector, value: Value) -> int:
    if is_zero(value) and value.type == I32:
        return ZERO
    return selector.register(value)


def is_hot(selector: Selector) -> bool:
    """Is it likely that a loop keeps its constants in registers here?"""
    return selector.block.frequency > 2 and selector.options.optimisation != "s"


def with_number(selector: Selector, op: int, result: int, first: int, number: int) -> int:
    """A `result` of NONE asks for a new register."""
    if result == NONE:
        result = selector.temporary(I32)
    if op == ops.SUBTRACT:
        op, number = ops.ADD, signed(-number, I32)
    elif op == ops.MULTIPLY and number > 0 and number & number - 1 == 0:
        op, number = ops.SHIFT_LEFT, number.bit_length() - 1
    elif op == ops.ROTATE_LEFT:
        op, number = ops.ROTATE_RIGHT, -number & 31
    elif is_shift(op) or op == ops.ROTATE_RIGHT:
        number &= 31
    if op in WITH_IMMEDIATE and fits_immediate(number):
        selector.emit(WITH_IMMEDIATE[op], I32, result, first, NONE, str(number))
        return result
    if op == ops.ADD and -4096 <= number <= 4094 and not is_hot(selector):
        half = 2047 if number > 0 else -2048
        first = with_number(selector, op, NONE, first, half)
        return with_number(selector, op, result, first, number - half)
    second = ZERO
    if number:
        second = selector.temporary(I32)
        selector.put_number(second, number, I32)
    selector.emit(BINARY[op], I32, result, first, second)
    return result


def select_unary(selector: Selector, value: Value) -> None:
    selector.emit(UNARY[value.op], I32, value.index, source(selector, value.operands[0]))


def select_arithmetic(selector: Selector, value: Value) -> None:
    op, left, right = value.op, value.operands[0], value.operands[1]
    if op <= ops.XOR and select_extended(selector, value):
        return
    if right.op == ops.CONSTANT:
        if (op == ops.AND or op == ops.SHIFT_LEFT) and select_field(selector, value):
            return
    elif is_shift(op) or op == ops.ROTATE_LEFT or op == ops.ROTATE_RIGHT:
        right = patterns.shift_count(right, I32)
    select_binary(selector, op, value.index, left, right)


def select_binary(selector: Selector, op: int, result: int, left: Value, right: Value) -> None:
    if left.op == ops.CONSTANT and is_commutative(op):
        left, right = right, left
    if right.op != ops.CONSTANT:
        selector.emit(BINARY[op], I32, result, source(selector, left), source(selector, right))
    elif op == ops.ADD and left.op == ops.SLOT:
        address = selector.address(left).plus(right.number)
        selector.access(selector.machine.load_address, I32, result, address)
    else:
        with_number(selector, op, result, source(selector, left), right.number)


def kept_bits(value: Value) -> int:
    """How many low bits of its first operand it keeps, if that takes two shifts; else 0."""
    if value.op == ops.EXTEND:
        return 16 if value.memory_type == I16 else 0
    if value.op != ops.AND or value.operands[1].op != ops.CONSTANT:
        return 0
    count = patterns.single_bit(value.operands[1].number + 1)
    return count if count > 11 else 0


def select_field(selector: Selector, value: Value) -> bool:
    """Two shifts take out any run of bits, and put it anywhere."""
    field, place = value, 0
    if value.op == ops.SHIFT_LEFT:
        field, place = value.operands[0], value.operands[1].number & 31
    count = kept_bits(field)
    if not count or count + place > 32 or not (field is value or selector.is_only_use(field)):
        return False
    whole, start = field.operands[0], 0
    if whole.op == ops.SHIFT_RIGHT and selector.is_only_use(whole):
        distance = whole.operands[1]
        if distance.op == ops.CONSTANT and 0 < distance.number <= 32 - count and not place:
            whole, start = whole.operands[0], distance.number
    if field is value and not start and is_hot(selector):
        return False
    top = source(selector, whole)
    if count + start < 32:
        top = with_number(selector, ops.SHIFT_LEFT, NONE, top, 32 - count - start)
    with_number(selector, ops.SHIFT_RIGHT, value.index, top, 32 - count - place)
    return True


def select_comparison(selector: Selector, value: Value) -> None:
    op, result, left, right = value.op, value.index, value.operands[0], value.operands[1]
    if left.op == ops.CONSTANT:
        op, left, right = mirrored(op), right, left
    if op <= ops.NOT_EQUAL:
        tested = source(selector, left) if is_zero(right) else selector.temporary(I32)
        if not is_zero(right):
            is_near = right.op == ops.CONSTANT and fits_immediate(-right.number)
            select_binary(selector, ops.SUBTRACT if is_near else ops.XOR, tested, left, right)
        selector.emit(
            "seqz\t{r}, {a}" if op == ops.EQUAL else "snez\t{r}, {a}", I32, result, tested
        )
        return
    if right.op == ops.CONSTANT:
        op, right = strictly(op, right)
    if op == ops.LESS and is_zero(right):
        with_number(selector, ops.SHIFT_RIGHT, result, source(selector, left), 31)
    elif op in BINARY:
        select_binary(selector, op, result, left, right)
    else:
        opposite = selector.temporary(I32)
        select_binary(selector, OPPOSITES[op], opposite, left, right)
        with_number(selector, ops.XOR, result, opposite, 1)


def strictly(op: int, bound: Value) -> tuple[int, Value]:
    """`x <= n` as `x < n + 1`, which is one instruction."""
    if (op == ops.LESS_EQUAL and bound.number < (1 << 31) - 1) or (
        op == ops.BELOW_EQUAL and bound.number != -1
    ):
        return op - 1, constant(I32, bound.number + 1)
    return op, bound


def select_extension(selector: Selector, value: Value) -> None:
    result, type, operand = value.index, value.memory_type, value.operands[0]
    is_signed = value.op == ops.EXTEND_SIGNED
    if value.op == ops.TRUNCATE or type == I32:
        selector.put(result, operand)
    elif selector.can_fold_narrow(operand) and operand.memory_type >= type:
        loads = selector.machine.signed_loads if is_signed else selector.machine.loads
        selector.access(loads[type], I32, result, selector.address(operand.operands[0]))
    elif not is_signed and type == I8:
        with_number(selector, ops.AND, result, source(selector, operand), 255)
    elif "zbb" in selector.options.target.extensions:
        name = "zext.h" if not is_signed else "sext.b" if type == I8 else "sext.h"
        selector.emit(name + "\t{r}, {a}", I32, result, source(selector, operand))
    elif is_signed:
        spare = 32 - 8 * SIZES[type]
        top = with_number(selector, ops.SHIFT_LEFT, NONE, source(selector, operand), spare)
        with_number(selector, ops.SHIFT_RIGHT_SIGNED, result, top, spare)
    elif not select_field(selector, value):
        with_number(selector, ops.AND, result, source(selector, operand), 0xFFFF)
