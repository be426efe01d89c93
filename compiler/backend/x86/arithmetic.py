"""Integer sums, products and bitwise operations."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import COMMUTES, NONE, TIED, Address
from compiler.backend.x86 import bits, pairs
from compiler.backend.x86.operands import Forms, Operands, small_constant
from compiler.ir import ops
from compiler.ir.matching import is_number
from compiler.ir.model import Value
from compiler.ir.types import I32

MNEMONICS: Final = {
    ops.ADD: "add",
    ops.SUBTRACT: "sub",
    ops.AND: "and",
    ops.OR: "or",
    ops.XOR: "xor",
}
BINARY: Final = {op: Forms(name + "{s}") for op, name in MNEMONICS.items()}
BINARY[ops.MULTIPLY] = Forms("imul{s}")
LEA: Final = "lea{s}\t{m}, {r}"
MOST_TERMS: Final = 6
LEA_FACTORS: Final = (9, 5, 3)


def operate(selector: Operands, forms: Forms, value: Value, commutes: bool) -> None:
    """An instruction that overwrites its first operand."""
    left, right = value.operands[0], value.operands[1]
    if commutes and folds(selector, left) and not folds(selector, right):
        left, right = right, left
    instruction = selector.operate(forms, value.type, value.index, selector.register(left), right)
    instruction.flags |= TIED | COMMUTES if commutes else TIED


def folds(selector: Operands, value: Value) -> bool:
    return value.op == ops.CONSTANT or value.op == ops.GLOBAL or selector.can_fold_load(value)


def select_add(selector: Operands, value: Value) -> None:
    terms = terms_of(selector, value)
    if terms:
        add_in_order(selector, value, terms)
    elif is_worth_lea(selector, value):
        selector.access(LEA, value.type, value.index, selector.sum_address(value, False))
    else:
        operate(selector, BINARY[ops.ADD], value, True)


def terms_of(selector: Operands, value: Value) -> list[Value]:
    """Those of a long sum, or nothing."""
    left, right = value.operands
    if (left.op != ops.ADD and right.op != ops.ADD) or selector.options.optimisation != "2":
        return []
    terms: list[Value] = []
    waiting = [left, right]
    while waiting:
        each = waiting.pop()
        has_room = len(terms) + len(waiting) + 2 <= MOST_TERMS
        if each.op == ops.ADD and has_room and selector.is_only_use(each):
            waiting += each.operands
        elif ops.SLOT <= each.op <= ops.GLOBAL or is_scaled(selector, each):
            return []
        elif each.op == ops.LOAD and selector.is_only_use(each) and not folds(selector, each):
            return []  # It would have to wait in a register.
        else:
            terms.append(each)
    return terms if len(terms) > 3 else []


def add_in_order(selector: Operands, value: Value, terms: list[Value]) -> None:
    """What is likely to be ready last is added last, so that the rest need not wait for it."""
    computed = sorted([each for each in terms if not folds(selector, each)], key=patterns.index_of)
    ready = [each for each in terms if folds(selector, each)]
    first, *rest = computed[:1] + ready + computed[1:] if len(computed) > 1 else ready + computed
    total = selector.register(first)
    for number, term in enumerate(rest, 1):
        result = value.index if number == len(rest) else selector.temporary(value.type)
        selector.operate(BINARY[ops.ADD], value.type, result, total, term).flags |= TIED | COMMUTES
        total = result


def is_worth_lea(selector: Operands, value: Value) -> bool:
    """Does it do the work of two instructions? A peephole finds those that save a move."""
    left, right = value.operands[0], value.operands[1]
    if left.op == ops.SLOT or right.op == ops.SLOT:
        return True
    if is_scaled(selector, left) or is_scaled(selector, right):
        return True
    if right.op == ops.CONSTANT:
        return selector.is_displacement(right) and is_plain_sum(selector, left)
    if selector.can_fold_load(left) or selector.can_fold_load(right):
        return False
    for each in value.operands:
        if is_plain_sum(selector, each) and small_constant(each.operands[1]):
            return True
    return False


def is_scaled(selector: Operands, value: Value) -> bool:
    return selector.scale_of(value) > 1 and not selector.wanted[value.index]


def is_plain_sum(selector: Operands, value: Value) -> bool:
    if value.op != ops.ADD or not selector.is_only_use(value):
        return False
    return not (
        selector.can_fold_load(value.operands[0]) or selector.can_fold_load(value.operands[1])
    )


def select_subtract(selector: Operands, value: Value) -> None:
    operate(selector, BINARY[ops.SUBTRACT], value, False)


def select_multiply(selector: Operands, value: Value) -> None:
    left, right = value.operands[0], value.operands[1]
    if left.op == ops.CONSTANT:
        left, right = right, left
    if value in selector.twins:
        pairs.select_double_width(selector, value)
    elif not small_constant(right, 1 << 31):
        operate(selector, BINARY[ops.MULTIPLY], value, True)
    elif not multiply_in_steps(selector, value, left, right.number):
        if selector.can_fold_load(left):
            text, address = "imul{s}\t${i}, {m}, {r}", selector.memory(left)
            product = selector.access(text, value.type, value.index, address)
        else:
            text, first = "imul{s}\t${i}, {a}, {r}", selector.register(left)
            product = selector.emit(text, value.type, value.index, first)
        product.immediate = str(right.number)


def steps_of(factor: int) -> list[int]:
    """At most two numbers of which it is the product, each a job for `lea` or a shift."""
    if factor in LEA_FACTORS or patterns.single_bit(factor) > 0:
        return [factor]
    for first in LEA_FACTORS:
        rest = factor // first
        if factor % first == 0 and (rest in LEA_FACTORS or patterns.single_bit(rest) > 0):
            return [first, rest]
    return []


def multiply_in_steps(selector: Operands, value: Value, left: Value, factor: int) -> bool:
    type, steps = value.type, steps_of(factor)
    if not steps or (selector.for_size and len(steps) > 1):
        return False
    source = selector.register(left)
    for number, step in enumerate(steps):
        result = value.index if number == len(steps) - 1 else selector.temporary(type)
        if step in LEA_FACTORS:
            address = Address(source)
            address.index, address.scale = source, step - 1
            selector.access(LEA, type, result, address)
        else:
            bits.shift_left(selector, type, result, source, patterns.single_bit(step))
        source = result
    return True


def select_and(selector: Operands, value: Value) -> None:
    type, left, right = value.type, value.operands[0], value.operands[1]
    if right.op == ops.CONSTANT:
        narrow = bits.MASKS.get(right.number)
        if narrow is not None and (selector.is_64 or right.number > 255 or folds(selector, left)):
            bits.extend(selector, value, left, narrow, False)
            return
        if type > I32 and 0 <= right.number < 1 << 32:  # The shorter form clears the upper half.
            first, mask = selector.register(left), str(right.number)
            selector.emit("andl\t${i}, {r4}", type, value.index, first, NONE, mask).flags = TIED
            return
    elif "bmi" in selector.extensions and bits.select_with_bmi(selector, value):
        return
    operate(selector, BINARY[ops.AND], value, True)


def select_or(selector: Operands, value: Value) -> None:
    operate(selector, BINARY[ops.OR], value, True)


def select_xor(selector: Operands, value: Value) -> None:
    if is_number(value.operands[1], -1):
        first = selector.register(value.operands[0])
        selector.emit("not{s}\t{r}", value.type, value.index, first).flags = TIED
    else:
        operate(selector, BINARY[ops.XOR], value, True)


def select_negate(selector: Operands, value: Value) -> None:
    first = selector.register(value.operands[0])
    selector.emit("neg{s}\t{r}", value.type, value.index, first).flags = TIED
