"""Selecting the instructions that compute a value from others."""

from typing import Final

from compiler.backend.machine import NONE, TIED, Address
from compiler.backend.riscv.registers import ZERO, fits_immediate
from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.builder import is_zero
from compiler.ir.folding import is_commutative, is_shift
from compiler.ir.model import Value
from compiler.ir.types import F32, I8, I32, SIZES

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
FROM_FLOATS: Final = {
    ops.ADD: "fadd.{s}\t{r}, {a}, {b}",
    ops.SUBTRACT: "fsub.{s}\t{r}, {a}, {b}",
    ops.MULTIPLY: "fmul.{s}\t{r}, {a}, {b}",
    ops.DIVIDE: "fdiv.{s}\t{r}, {a}, {b}",
    ops.NEGATE: "fneg.{s}\t{r}, {a}",
    ops.EQUAL: "feq.{s}\t{r}, {a}, {b}",
    ops.NOT_EQUAL: "feq.{s}\t{r}, {a}, {b}\nseqz\t{r}, {r}",
    ops.LESS: "flt.{s}\t{r}, {a}, {b}",
    ops.LESS_EQUAL: "fle.{s}\t{r}, {a}, {b}",
    ops.GREATER: "flt.{s}\t{r}, {b}, {a}",
    ops.GREATER_EQUAL: "fle.{s}\t{r}, {b}, {a}",
    ops.FLOAT_TO_SIGNED: "fcvt.w.{s}\t{r}, {a}, rtz",
    ops.FLOAT_TO_UNSIGNED: "fcvt.wu.{s}\t{r}, {a}, rtz",
    ops.REINTERPRET: "fmv.x.w\t{r}, {a}",
}
TO_FLOAT: Final = {
    ops.SIGNED_TO_FLOAT: "fcvt.{s}.w\t{r}, {a}",
    ops.UNSIGNED_TO_FLOAT: "fcvt.{s}.wu\t{r}, {a}",
    ops.REINTERPRET: "fmv.w.x\t{r}, {a}",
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


def with_number(selector: Selector, op: int, result: int, first: int, number: int) -> int:
    """A `result` of NONE asks for a new register."""
    if result == NONE:
        result = selector.temporary(I32)
    if op == ops.SUBTRACT:
        op, number = ops.ADD, -number
    elif op == ops.MULTIPLY and number > 0 and number & number - 1 == 0:
        op, number = ops.SHIFT_LEFT, number.bit_length() - 1
    elif is_shift(op):
        number &= 31
    if op in WITH_IMMEDIATE and fits_immediate(number):
        selector.emit(WITH_IMMEDIATE[op], I32, result, first, NONE, str(number))
        return result
    second = ZERO
    if number:
        second = selector.temporary(I32)
        selector.put_number(second, number, I32)
    selector.emit(BINARY[op], I32, result, first, second)
    return result


def select_arithmetic(selector: Selector, value: Value) -> None:
    op, result, operands = value.op, value.index, value.operands
    left = operands[0]
    if op == ops.SELECT:
        select_choice(selector, value)
    elif left.type >= F32:
        first = selector.register(left)
        second = selector.register(operands[1]) if len(operands) > 1 else NONE
        text = (
            FROM_FLOATS.get(op) or ("fcvt.s.d" if value.type == F32 else "fcvt.d.s") + "\t{r}, {a}"
        )
        selector.emit(text, left.type, result, first, second)
    elif value.type >= F32:
        selector.emit(TO_FLOAT[op], value.type, result, source(selector, left))
    elif op == ops.EXTEND or op == ops.EXTEND_SIGNED or op == ops.TRUNCATE:
        select_extension(selector, value)
    elif len(operands) == 1:
        selector.emit(UNARY[op], I32, result, source(selector, left))
    elif op in BINARY:
        select_binary(selector, op, result, left, operands[1])
    else:
        select_comparison(selector, op, result, left, operands[1])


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


def select_comparison(selector: Selector, op: int, result: int, left: Value, right: Value) -> None:
    """Those that no single instruction makes."""
    is_equality = op == ops.EQUAL or op == ops.NOT_EQUAL
    if is_equality and is_zero(right):
        tested = source(selector, left)
    else:
        tested = selector.temporary(I32)
        select_binary(selector, ops.XOR if is_equality else OPPOSITES[op], tested, left, right)
    selector.emit(
        "snez\t{r}, {a}" if op == ops.NOT_EQUAL else "seqz\t{r}, {a}", I32, result, tested
    )


def select_extension(selector: Selector, value: Value) -> None:
    result, type = value.index, value.memory_type
    if value.op == ops.TRUNCATE or type == I32:
        selector.put(result, value.operands[0])
    elif value.op == ops.EXTEND and type == I8:
        with_number(selector, ops.AND, result, source(selector, value.operands[0]), 255)
    else:
        spare = 32 - 8 * SIZES[type]
        top = with_number(
            selector, ops.SHIFT_LEFT, NONE, source(selector, value.operands[0]), spare
        )
        back = ops.SHIFT_RIGHT if value.op == ops.EXTEND else ops.SHIFT_RIGHT_SIGNED
        with_number(selector, back, result, top, spare)


def select_choice(selector: Selector, value: Value) -> None:
    condition = Address()
    condition.index = selector.register(value.operands[0])
    first, second = selector.register(value.operands[1]), source(selector, value.operands[2])
    if value.type == I32:
        text = "bnez\t{m}, {i}\nmv\t{r}, {b}\n{i}:"
    else:
        text = "bnez\t{m}, {i}\nfmv.{s}\t{r}, {b}\n{i}:"
    choice = selector.access(text, value.type, value.index, condition, first)
    choice.second, choice.immediate, choice.flags = second, selector.new_label(), TIED
