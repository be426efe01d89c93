"""Stores, changes to memory in place, and short copies."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import NONE, Address
from compiler.backend.x86.arithmetic import MNEMONICS
from compiler.backend.x86.bits import SHIFTS
from compiler.backend.x86.operands import Operands
from compiler.backend.x86.special import zero_large
from compiler.ir import ops
from compiler.ir.edges import are_same
from compiler.ir.folding import signed
from compiler.ir.model import Value
from compiler.ir.types import F32, F128, I8, I32, SIZES, integer_of_size

WIDEST: Final = 16
MOST_SMALL_STEPS: Final = 4  # More loads and stores than this are longer than `rep`.


def select_store(selector: Operands, value: Value) -> None:
    pointer, source, type = value.operands[0], value.operands[1], value.memory_type
    if selector.is_only_use(source):
        if source.op == ops.TRUNCATE:
            source = source.operands[0]
        elif source.op == ops.REINTERPRET and SIZES[type] == SIZES[source.type]:
            source = source.operands[0]
            type = source.type
        if source.type < F32 and select_update(selector, value, source):
            return
    write(selector, "mov", type, selector.address(pointer), source)


def write(selector: Operands, name: str, type: int, address: Address, source: Value) -> None:
    immediate = ""
    if source.op == ops.CONSTANT and SIZES[type] <= selector.word:
        bits = integer_of_size(SIZES[type])
        number = signed(source.number, bits)
        is_shorter_in_register = selector.for_size and number == 0 and I32 <= type < F32
        if number == signed(number, I32) and not is_shorter_in_register:
            type, immediate = bits, str(number)
    elif type == selector.word_type:
        immediate = selector.immediate(source)
    if immediate:
        selector.access(name + "{s}\t${i}, {m}", type, NONE, address).immediate = immediate
    else:
        first = selector.register(source)
        first = selector.as_byte(first) if type == I8 else first
        selector.access(name + "{s}\t{a}, {m}", type, NONE, address, first)


def select_update(selector: Operands, store: Value, new: Value) -> bool:
    """`*p += n` and its like, with no other use for the old value or the new."""
    op, type = new.op, store.memory_type
    if not (ops.ADD <= op <= ops.SHIFT_RIGHT_SIGNED and selector.is_only_use(new)):
        return False
    old, other = new.operands[0], new.operands[1]
    if op != ops.SUBTRACT and op <= ops.XOR and is_old(selector, other, store):
        old, other = other, old
    if not is_old(selector, old, store) or op == ops.MULTIPLY:
        return False
    if op in SHIFTS and (other.op != ops.CONSTANT or type != new.type or not 0 < other.number < 32):
        return False
    name = SHIFTS.get(op) or MNEMONICS[op]
    write(selector, name, type, selector.address(store.operands[0]), other)
    return True


def is_old(selector: Operands, load: Value, store: Value) -> bool:
    if not selector.can_fold_narrow(load) or load.memory_type != store.memory_type:
        return False
    one, other = load.operands[0], store.operands[0]
    is_same_sum = one.op == ops.ADD and patterns.has_operands(other, ops.ADD, *one.operands)
    return is_same_sum or are_same(one, other)


def overlapping_steps(bulk: Value) -> list[tuple[int, int]]:
    """Offsets and sizes. The last step goes back over the one before, if that saves any."""
    steps, offset, size = [], 0, bulk.number
    while offset < size:
        left = size - offset
        step = min(1 << left.bit_length() - 1, WIDEST)
        if offset and step < left < WIDEST and not bulk.flags & ops.VOLATILE:
            step *= 2
            offset = size - step
        steps.append((offset, step))
        offset += step
    return steps


def select_copy(selector: Operands, value: Value) -> None:
    to, source = selector.address(value.operands[0]), selector.address(value.operands[1])
    if selector.for_size and value.number > MOST_SMALL_STEPS * WIDEST // 2:
        selector.copy_large(to, source, value.number)
        return
    for offset, size in overlapping_steps(value):
        type = selector.machine.copy_types[size]
        register = selector.byte_temporary() if type == I8 else selector.temporary(max(type, I32))
        selector.load(type, register, source.plus(offset))
        selector.access(selector.machine.stores[type], type, NONE, to.plus(offset), register)


def select_zero(selector: Operands, value: Value) -> None:
    to, zero = selector.address(value.operands[0]), NONE
    if selector.for_size and value.number > MOST_SMALL_STEPS * WIDEST:
        zero_large(selector, to, value.number)
        return
    for offset, size in overlapping_steps(value):
        type = selector.machine.copy_types[size]
        if type < F32:
            selector.access("mov{s}\t${i}, {m}", type, NONE, to.plus(offset)).immediate = "0"
            continue
        if zero == NONE:
            zero = selector.temporary(F128)
            selector.put_number(zero, 0, F128)
        selector.store(type, to.plus(offset), zero)
