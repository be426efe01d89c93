"""Selecting what depends on a condition: branches, and choices between two values."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import EARLY, NONE, TIED, Address
from compiler.backend.riscv.arithmetic import OPPOSITES, is_hot, source, with_number
from compiler.backend.riscv.extensions import select_extreme
from compiler.backend.riscv.registers import ZERO, fits_immediate
from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.builder import is_zero
from compiler.ir.folding import unsigned
from compiler.ir.model import Value
from compiler.ir.relations import mirrored
from compiler.ir.types import I32

BRANCHES: Final = {
    ops.EQUAL: "beq\t{a}, {b}, {i}",
    ops.NOT_EQUAL: "bne\t{a}, {b}, {i}",
    ops.LESS: "blt\t{a}, {b}, {i}",
    ops.LESS_EQUAL: "ble\t{a}, {b}, {i}",
    ops.GREATER: "bgt\t{a}, {b}, {i}",
    ops.GREATER_EQUAL: "bge\t{a}, {b}, {i}",
    ops.BELOW: "bltu\t{a}, {b}, {i}",
    ops.BELOW_EQUAL: "bleu\t{a}, {b}, {i}",
    ops.ABOVE: "bgtu\t{a}, {b}, {i}",
    ops.ABOVE_EQUAL: "bgeu\t{a}, {b}, {i}",
}
# Comparisons with a number that are as good as one with zero.
WITH_ZERO: Final = {
    (ops.LESS, 1): ops.LESS_EQUAL,
    (ops.GREATER_EQUAL, 1): ops.GREATER,
    (ops.GREATER, -1): ops.GREATER_EQUAL,
    (ops.LESS_EQUAL, -1): ops.LESS,
    (ops.BELOW, 1): ops.EQUAL,
    (ops.ABOVE_EQUAL, 1): ops.NOT_EQUAL,
    (ops.ABOVE, 0): ops.NOT_EQUAL,
    (ops.BELOW_EQUAL, 0): ops.EQUAL,
}


def condition(selector: Selector, test: Value) -> tuple[int, int, int]:
    """A comparison and two registers, of which it holds if the value is not zero."""
    if test.op not in BRANCHES or not is_worth_repeating(selector, test):
        return not_zero(selector, test)
    op, left, right = test.op, test.operands[0], test.operands[1]
    if left.type != I32:
        if op != ops.NOT_EQUAL:
            return not_zero(selector, test)
        same, first = selector.temporary(I32), selector.register(left)
        selector.emit("feq.{s}\t{r}, {a}, {b}", left.type, same, first, selector.register(right))
        return ops.EQUAL, same, ZERO
    if left.op == ops.CONSTANT:
        op, left, right = mirrored(op), right, left
    if right.op == ops.CONSTANT and (op, right.number) in WITH_ZERO:
        return WITH_ZERO[op, right.number], source(selector, left), ZERO
    if is_zero(right) and op <= ops.NOT_EQUAL:
        holds, first, second = not_zero(selector, left)
        return holds if op == ops.NOT_EQUAL else OPPOSITES[holds], first, second
    return op, source(selector, left), source(selector, right)


def is_worth_repeating(selector: Selector, test: Value) -> bool:
    """A branch compares two integers for nothing, but a number takes a register."""
    if selector.is_only_use(test):
        return True
    return test.operands[0].type == I32 and not selector.wanted[test.index]


def not_zero(selector: Selector, value: Value) -> tuple[int, int, int]:
    if value.op == ops.AND and value.operands[1].op == ops.CONSTANT:
        mask = unsigned(value.operands[1].number, I32)
        if not fits_immediate(value.operands[1].number) and selector.is_only_use(value):
            op, shift, count = shift_for(mask)
            if count >= 0:
                first = source(selector, value.operands[0])
                return (
                    op,
                    with_number(selector, shift, NONE, first, count) if count else first,
                    ZERO,
                )
    halves = patterns.pair_comparison(selector, value)
    if halves and not selector.wanted[value.index]:
        result = selector.temporary(I32)
        is_opposite = compare_pairs(selector, result, halves[0], halves[1])
        return ops.EQUAL if is_opposite else ops.NOT_EQUAL, result, ZERO
    return ops.NOT_EQUAL, source(selector, value), ZERO


def shift_for(mask: int) -> tuple[int, int, int]:
    """A comparison with zero, a shift and its count that test the same bits; or a count of -1."""
    if patterns.single_bit(mask) >= 0:
        return ops.LESS, ops.SHIFT_LEFT, 32 - mask.bit_length()
    if patterns.single_bit(mask + 1) >= 0:
        return ops.NOT_EQUAL, ops.SHIFT_LEFT, 32 - mask.bit_length()
    return ops.NOT_EQUAL, ops.SHIFT_RIGHT, patterns.single_bit((1 << 32) - mask)


def two_more(first: int, second: int) -> Address:
    """Two registers as the operand {m}."""
    pair = Address(first)
    pair.index = second
    return pair


def compare_pairs(selector: Selector, result: int, low: Value, high: Value) -> bool:
    """Says whether the result is the opposite of the comparison."""
    lows = [source(selector, each) for each in low.operands]
    highs = [source(selector, each) for each in high.operands]
    if low.op == ops.ABOVE or low.op == ops.BELOW_EQUAL:
        lows, highs = lows[::-1], highs[::-1]
    less = "sltu" if high.op >= ops.BELOW else "slt"
    text = less + "\t{r}, {a}, {b}\nbne\t{a}, {b}, {i}\nsltu\t{r}, {m}\n{i}:"
    comparison = selector.access(text, I32, result, two_more(lows[0], lows[1]), highs[0])
    comparison.second, comparison.immediate = highs[1], selector.new_label()
    comparison.flags = EARLY
    return low.op == ops.BELOW_EQUAL or low.op == ops.ABOVE_EQUAL


def select_branch(selector: Selector, value: Value) -> None:
    stepped = patterns.after_step(selector, value.operands[0]) if is_hot(selector) else None
    if stepped is None:
        op, first, second = condition(selector, value.operands[0])
    else:
        op, (first, second) = stepped.op, (source(selector, each) for each in stepped.operands)
    taken, other = selector.block.successors[0], selector.block.successors[1]
    if taken is selector.following:
        op, taken, other = OPPOSITES[op], other, taken
    selector.emit(BRANCHES[op], I32, NONE, first, second, selector.label(taken))
    selector.jump(other)


def select_choice(selector: Selector, value: Value) -> None:
    """A branch over one instruction, which is shorter than any masking."""
    if select_extreme(selector, value):
        return
    halves = patterns.pair_comparison(selector, value)
    if halves:
        result = selector.temporary(I32)
        if compare_pairs(selector, result, halves[0], halves[1]):
            with_number(selector, ops.XOR, value.index, result, 1)
        else:
            selector.move(value.index, result, I32)
        return
    test, kept, other = value.operands
    op, left, right = condition(selector, test)
    is_integer = value.type == I32
    if is_integer and (kept.op == ops.CONSTANT or frees_register(selector, other, kept)):
        op, kept, other = OPPOSITES[op], other, kept
    second = NONE
    if is_integer and other.op == ops.CONSTANT:
        change = f"li\t{{r}}, {other.number}"
    else:
        change, second = (
            "mv\t{r}, {b}" if is_integer else "fmv.{s}\t{r}, {b}",
            selector.register(other),
        )
    text = BRANCHES[op].replace("{a}, {b}", "{m}") + f"\n{change}\n{{i}}:"
    first = selector.register(kept)
    choice = selector.access(text, value.type, value.index, two_more(left, right), first)
    choice.second, choice.immediate, choice.flags = second, selector.new_label(), TIED


def frees_register(selector: Selector, one: Value, other: Value) -> bool:
    """Is the first dead after the choice while the other lives on, so its register may serve?"""
    if one.op < ops.PARAMETER or other.op < ops.PARAMETER:
        return False
    return selector.wanted[other.index] and not selector.wanted[one.index]
