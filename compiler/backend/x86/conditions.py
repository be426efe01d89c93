"""Comparisons, and what uses the flags they set: branches, truth values and selections."""

from typing import Final

from compiler.backend.machine import EARLY, NONE, TAKES_MEMORY, TIED, Address
from compiler.backend.x86.operands import Forms, Operands
from compiler.ir import ops
from compiler.ir.builder import constant, is_zero
from compiler.ir.folding import is_comparison
from compiler.ir.model import Cases, Value
from compiler.ir.types import F32, F80, I32

# From ops.EQUAL on.
CODES: Final = ["e", "ne", "l", "le", "g", "ge", "b", "be", "a", "ae"]
MIRRORED: Final = ["e", "ne", "g", "ge", "l", "le", "a", "ae", "b", "be"]
# With a NaN the flags say "equal", "below" and "parity" at once.
FLOAT_EQUAL: Final = "e and np"
FLOAT_UNEQUAL: Final = "ne or p"
FLOAT_CODES: Final = [FLOAT_EQUAL, FLOAT_UNEQUAL, "a", "ae", "a", "ae"]
OPPOSITES: Final = {
    "e": "ne",
    "ne": "e",
    "l": "ge",
    "ge": "l",
    "le": "g",
    "g": "le",
    "b": "ae",
    "ae": "b",
    "be": "a",
    "a": "be",
    FLOAT_EQUAL: FLOAT_UNEQUAL,
    FLOAT_UNEQUAL: FLOAT_EQUAL,
}
COMPARE: Final = Forms("cmp{s}", ", {a}")
TEST: Final = Forms("test{s}", ", {a}")
SUBTRACT: Final = Forms("sub{s}")
QUIET_COMPARE: Final = Forms("ucomi{s}", ", {a}")
SIGNALLING_COMPARE: Final = Forms("comi{s}", ", {a}")


def compare(selector: Operands, value: Value) -> str:
    """Set the flags for a comparison, and give the condition that means it holds."""
    left, right, number = value.operands[0], value.operands[1], value.op - ops.EQUAL
    if left.type >= F32:
        compare_floats(selector, value)
        return FLOAT_CODES[number]
    codes = CODES
    if left.op == ops.CONSTANT:
        left, right, codes = right, left, MIRRORED
    immediate = selector.immediate(right)
    if immediate and selector.can_fold_load(left):
        address = selector.memory(left)
        selector.access("cmp{s}\t${i}, {m}", left.type, NONE, address).immediate = immediate
    elif is_zero(right):
        compare_with_zero(selector, left)
    else:
        selector.operate(COMPARE, left.type, NONE, selector.register(left), right)
    return codes[number]


def compare_with_zero(selector: Operands, value: Value) -> None:
    if selector.can_fold_load(value):
        selector.access("cmp{s}\t$0, {m}", value.type, NONE, selector.memory(value))
    elif value.op == ops.AND and selector.is_only_use(value):
        first = selector.register(value.operands[0])
        selector.operate(TEST, value.type, NONE, first, value.operands[1])
    else:
        selector.emit("test{s}\t{a}, {a}", value.type, NONE, selector.register(value))


def compare_floats(selector: Operands, value: Value) -> None:
    left, right = value.operands[0], value.operands[1]
    if value.op == ops.LESS or value.op == ops.LESS_EQUAL:
        left, right = right, left
    is_quiet = value.op <= ops.NOT_EQUAL
    if left.type == F80:
        selector.access("fldt\t{m}", F80, NONE, selector.memory(right))
        selector.access("fldt\t{m}", F80, NONE, selector.memory(left))
        selector.emit(("fucomip" if is_quiet else "fcomip") + "\t%st(1), %st\nfstp\t%st(0)", F80)
    else:
        forms = QUIET_COMPARE if is_quiet else SIGNALLING_COMPARE
        selector.operate(forms, left.type, NONE, selector.register(left), right)


def test(selector: Operands, value: Value) -> str:
    """Set the flags, and give the condition that means the value is not zero."""
    is_inverted = False
    while is_comparison(value.op) and selector.is_only_use(value):
        inner, right = value.operands
        if value.op > ops.NOT_EQUAL or not is_zero(right) or not is_comparison(inner.op):
            code = compare(selector, value)
            return OPPOSITES[code] if is_inverted else code
        is_inverted ^= value.op == ops.EQUAL
        value = inner
    compare_with_zero(selector, value)
    return "e" if is_inverted else "ne"


def set_truth(selector: Operands, code: str, result: int) -> None:
    register = selector.byte_result(result)
    if code in (FLOAT_EQUAL, FLOAT_UNEQUAL):
        first, combine, second = code.split()
        parity = selector.byte_temporary()
        selector.emit("set{i}\t{r1}", I32, parity, NONE, NONE, second)
        text = f"set{first}\t{{r1}}\n{combine}b\t{{a1}}, {{r1}}\nmovzbl\t{{r1}}, {{r}}"
        selector.emit(text, I32, register, parity).flags = EARLY
    else:
        selector.emit("set{i}\t{r1}\nmovzbl\t{r1}, {r}", I32, register, NONE, NONE, code)
    selector.finish_byte(result, register)


def select_branch(selector: Operands, value: Value) -> None:
    taken, other = selector.block.successors[0], selector.block.successors[1]
    code = test(selector, value.operands[0])
    if code == FLOAT_EQUAL or (taken is selector.following and code != FLOAT_UNEQUAL):
        code, taken, other = OPPOSITES[code], other, taken
    text = "jne\t{i}\njp\t{i}" if code == FLOAT_UNEQUAL else f"j{code}\t{{i}}"
    selector.emit(text, I32, NONE, NONE, NONE, selector.label(taken))
    selector.jump(other)


def select_choice(selector: Operands, value: Value) -> None:
    type, result = value.type, value.index
    if type == F80:  # Choose between the addresses.
        type = selector.word_type
        result = selector.temporary(type)
        chosen = selector.address_in_register(selector.memory(value.operands[1]))
        other = selector.address_in_register(selector.memory(value.operands[2]))
    else:
        chosen, other = selector.register(value.operands[1]), selector.register(value.operands[2])
    code = test(selector, value.operands[0])
    if code == FLOAT_EQUAL:
        code, chosen, other = FLOAT_UNEQUAL, other, chosen
    if type >= F32:
        label = selector.new_label()
        skip = f"jne\t{label}\njp" if code == FLOAT_UNEQUAL else f"j{code}"
        text = f"{skip}\t{label}\nmovaps\t{{b}}, {{r}}\n{label}:"
        selector.emit(text, type, result, chosen, other).flags = TIED
    else:
        text = "\n".join([f"cmov{each}\t{{b}}, {{r}}" for each in code.split(" or ")])
        selector.emit(text, type, result, other, chosen).flags = TIED | TAKES_MEMORY
    if value.type == F80:
        selector.copy(selector.room(value.index), Address(result), 10, 2)


def select_switch(selector: Operands, value: Value) -> None:
    cases, type = value.detail, value.operands[0].type
    assert isinstance(cases, Cases)
    default = selector.block.successors[0]
    if not cases.lows:
        selector.jump(default)
        return
    table, low, count = selector.jump_table(cases)
    first, index = selector.register(value.operands[0]), selector.temporary(type)
    if low:
        selector.operate(SUBTRACT, type, index, first, constant(type, low)).flags = TIED
    else:  # Not a MOVE: the upper half must be cleared, and the register is overwritten below.
        selector.emit("mov{s}\t{a}, {r}", type, index, first)
    check = f"cmp{{s}}\t${count - 1}, {{a}}\nja\t{selector.label(default)}\n"
    if selector.is_64:
        jump = "movslq\t({b8},{a8},4), {a8}\naddq\t{b8}, {a8}\njmp\t*{a8}"
    elif selector.pic:
        jump = "addl\t({b},{a},4), {b}\njmp\t*{b}"
    else:
        selector.emit(f"{check}jmp\t*{table}(,{{a}},4)", type, NONE, index)
        return
    base = selector.address_in_register(selector.nearby(table))
    selector.emit(check + jump, type, NONE, index, base)
