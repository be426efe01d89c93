"""Setting the flags. Each function gives the condition code that means "true"."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import NONE
from compiler.backend.x86.bits import MASKS
from compiler.backend.x86.operands import Forms, Operands
from compiler.backend.x86.pairs import COMPARE, compare_pairs
from compiler.ir import ops
from compiler.ir.builder import constant, is_zero
from compiler.ir.folding import is_comparison, signed
from compiler.ir.matching import is_number
from compiler.ir.model import Value
from compiler.ir.types import F32, F80, I8, I16, I32, SIZES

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
    "s": "ns",
    "ns": "s",
    "p": "np",
    "np": "p",
    FLOAT_EQUAL: FLOAT_UNEQUAL,
    FLOAT_UNEQUAL: FLOAT_EQUAL,
}
UNSIGNED: Final = {"l": "b", "le": "be", "g": "a", "ge": "ae"}
# After `test`, these need only the flags that arithmetic sets as well.
AGAINST_ZERO: Final = {"l": "s", "ge": "ns", "a": "ne", "be": "e"}
TEST_ITSELF: Final = "test{s}\t{a}, {a}"
TEST: Final = Forms("test{s}", ", {a}")
QUIET_COMPARE: Final = Forms("ucomi{s}", ", {a}")
SIGNALLING_COMPARE: Final = Forms("comi{s}", ", {a}")


def compare(selector: Operands, value: Value) -> str:
    """Set the flags for a comparison, and give the condition that means it holds."""
    left, right, number = value.operands[0], value.operands[1], value.op - ops.EQUAL
    if left.type >= F32:
        compare_floats(selector, value)
        is_nan_test = left is right and value.op <= ops.NOT_EQUAL
        return ("np", "p")[number] if is_nan_test else FLOAT_CODES[number]
    code = CODES[number]
    if left.op < ops.SLOT or (left.op == ops.GLOBAL and right.op > ops.GLOBAL):
        left, right, code = right, left, MIRRORED[number]
    if right.op == ops.CONSTANT:
        return compare_with_number(selector, left, right, code)
    if selector.can_fold_load(left) and not selector.can_fold_load(right):
        immediate = selector.immediate(right)
        if immediate:
            compare_memory(selector, left.type, left, immediate)
            return code
        left, right, code = right, left, MIRRORED[CODES.index(code)]
    narrow = left.memory_type
    if is_like(left, right) and selector.can_fold_narrow(right) and selector.is_64:
        first, address = selector.register(left), selector.address(right.operands[0])
        selector.access(COMPARE.memory, narrow, NONE, address, first)
        return code if left.flags & ops.SIGNED else UNSIGNED.get(code, code)
    selector.operate(COMPARE, left.type, NONE, selector.register(left), right)
    return code


def is_like(left: Value, right: Value) -> bool:
    """Do both load a byte or two, and extend in the same way?"""
    return (
        left.op == right.op == ops.LOAD
        and left.memory_type == right.memory_type < I32
        and left.flags == right.flags
    )


def compare_memory(selector: Operands, type: int, load: Value, immediate: str) -> None:
    address = selector.address(load.operands[0])
    selector.access("cmp{s}\t${i}, {m}", type, NONE, address).immediate = immediate


def narrow_source(selector: Operands, value: Value) -> int:
    """The type that it extends, if a comparison can be of that instead; else its own."""
    if selector.can_fold_narrow(value):
        return value.memory_type
    if (value.op == ops.EXTEND or value.op == ops.EXTEND_SIGNED) and selector.is_only_use(value):
        return value.memory_type if selector.is_64 or value.memory_type > I8 else value.type
    return value.type


def compare_with_number(selector: Operands, left: Value, right: Value, code: str) -> str:
    number, type = right.number, narrow_source(selector, left)
    if type < left.type:
        is_signed = left.op == ops.EXTEND_SIGNED or (
            left.op == ops.LOAD and left.flags & ops.SIGNED
        )
        short = signed(number, type)
        fits = short == number if is_signed else 0 <= number < 1 << 8 * SIZES[type]
        # Two bytes of immediate stall the decoders of some processors.
        if fits and (type != I16 or selector.for_size or short == signed(short, I8)):
            if left.op == ops.LOAD:
                compare_memory(selector, type, left, str(short))
            else:
                first = selector.register(left.operands[0])
                text = COMPARE.immediate if number else TEST_ITSELF
                selector.emit(text, type, NONE, first, NONE, str(short))
            return code if is_signed else UNSIGNED.get(code, code)
    if (
        128 <= number < 256 and selector.is_64 and 0 <= patterns.largest_of(left) < 256
    ):  # Three bytes shorter.
        selector.emit(COMPARE.immediate, I8, NONE, selector.register(left), NONE, str(number - 256))
        return UNSIGNED.get(code, code)
    if selector.can_fold_load(left) and (immediate := selector.immediate(right)):
        compare_memory(selector, left.type, left, immediate)
    elif number == -1 and (code == "g" or code == "le"):
        return compare_with_zero(selector, left, "ge" if code == "g" else "l")
    elif number == 0:
        return compare_with_zero(selector, left, code)
    else:
        selector.operate(COMPARE, left.type, NONE, selector.register(left), right)
    return code


def compare_with_zero(selector: Operands, value: Value, code: str) -> str:
    code = AGAINST_ZERO.get(code, code)
    if value.op == ops.AND and (selector.is_only_use(value) or is_idle_mask(selector, value)):
        if code == "e" or code == "ne":
            is_set = test_bits(selector, value)
            return is_set if code == "ne" else OPPOSITES[is_set]
        first = selector.register(value.operands[0])
        selector.operate(TEST, value.type, NONE, first, value.operands[1])
    else:
        selector.emit(TEST_ITSELF, value.type, NONE, selector.register(value))
    return code


def is_idle_mask(selector: Operands, value: Value) -> bool:
    """Is it an AND with a number, for which nothing further on needs a register?"""
    source, mask = value.operands
    is_simple = mask.op == ops.CONSTANT and source.op != ops.LOAD
    return is_simple and selector.is_near(value) and not selector.wanted[value.index]


def test_bits(selector: Operands, value: Value) -> str:
    """Of an AND. Gives the condition that means it is not zero."""
    type, left, right = value.type, value.operands[0], value.operands[1]
    for one, other in ((left, right), (right, left)):
        if (one.op == ops.SHIFT_LEFT or one.op == ops.SHIFT_RIGHT) and selector.is_only_use(one):
            tested, unit = other, one.operands[0]
            if one.op == ops.SHIFT_RIGHT:
                tested, unit = unit, tested
            if is_number(unit, 1) and one.operands[1].op != ops.CONSTANT:
                count = selector.register(patterns.shift_count(one.operands[1], type))
                selector.emit("bt{s}\t{b}, {a}", type, NONE, selector.register(tested), count)
                return "b"
    if right.op == ops.CONSTANT:
        return test_mask(selector, left, right)
    if selector.can_fold_load(left):
        left, right = right, left
    selector.operate(TEST, type, NONE, selector.register(left), right)
    return "ne"


def test_mask(selector: Operands, tested: Value, mask: Value) -> str:
    type, bits = tested.type, mask.number & (1 << 8 * SIZES[tested.type]) - 1
    if selector.can_fold_narrow(tested) and 0 < bits < 1 << 8 * SIZES[tested.memory_type]:
        skipped = ((bits & -bits).bit_length() - 1) // 8
        if bits >> 8 * skipped < 256:
            type, bits = I8, bits >> 8 * skipped
        else:
            type, skipped = tested.memory_type, 0
        if type <= I32 or bits < 1 << 31:
            address = selector.address(tested.operands[0]).plus(skipped)
            test = selector.access("test{s}\t${i}, {m}", type, NONE, address)
            test.immediate = str(signed(bits, type))
            return "ne"
    first = selector.register(tested)
    if bits < 1 << 32:
        type = I8 if bits < 256 and selector.is_64 else I32
        text = TEST_ITSELF if MASKS.get(bits) == type else TEST.immediate
        selector.emit(text, type, NONE, first, NONE, str(signed(bits, type)))
    elif patterns.single_bit(bits) >= 0:
        selector.emit("bt{s}\t${i}, {a}", type, NONE, first, NONE, str(patterns.single_bit(bits)))
        return "b"
    else:
        selector.operate(TEST, type, NONE, first, mask)
    return "ne"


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


def is_worth_repeating(selector: Operands, comparison: Value) -> bool:
    """Is comparing here no dearer than testing a truth value that was made before?"""
    if selector.is_near(comparison):
        return selector.uses[comparison.index] == 1 or comparison.operands[0].type < F80
    right = comparison.operands[1]
    return right.op == ops.CONSTANT and right.type == I32 and not selector.wanted[comparison.index]


def test(selector: Operands, value: Value) -> str:
    """Set the flags, and give the condition that means the value is not zero."""
    is_inverted = False
    while is_comparison(value.op) and is_worth_repeating(selector, value):
        inner, right = value.operands
        is_truth = is_comparison(inner.op) or inner.op == ops.SELECT
        if value.op > ops.NOT_EQUAL or not is_zero(right) or not is_truth or inner.type != I32:
            code = compare(selector, value)
            return OPPOSITES[code] if is_inverted else code
        is_inverted ^= value.op == ops.EQUAL
        value = inner
    halves = patterns.pair_comparison(selector, value)
    if halves:
        code = compare_pairs(selector, *halves)
    else:
        code = compare_with_number(selector, value, constant(value.type, 0), "ne")
    return OPPOSITES[code] if is_inverted else code
