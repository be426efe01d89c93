"""Long double. The x87's stack is empty between operations."""

from compiler.backend.calls import load_scalar
from compiler.backend.machine import NONE, Address
from compiler.backend.x86.floats import join_words
from compiler.backend.x86.operands import Operands
from compiler.ir import ops
from compiler.ir.matching import base_of
from compiler.ir.model import Value
from compiler.ir.types import F32, F64, F80, I16, I32, I64

LOADS = {I32: "fildl", I64: "fildll", F32: "flds", F64: "fldl", F80: "fldt"}
STORES = {I32: "fistpl", I64: "fistpll", F32: "fstps", F64: "fstpl", F80: "fstpt"}
# The left operand is on top. In AT&T syntax these leave "top OP second".
OPERATIONS = {ops.ADD: "faddp", ops.SUBTRACT: "fsubp", ops.MULTIPLY: "fmulp", ops.DIVIDE: "fdivp"}
UNARY = {ops.NEGATE: "fchs", ops.ABSOLUTE: "fabs", ops.SQUARE_ROOT: "fsqrt"}
ROUND_TO_ZERO = 0xC00


def push(selector: Operands, type: int, address: Address) -> None:
    selector.access(LOADS[type] + "\t{m}", F80, NONE, address)


def pop(selector: Operands, type: int, address: Address) -> None:
    selector.access(STORES[type] + "\t{m}", F80, NONE, address)


def select_load(selector: Operands, value: Value) -> None:
    push(selector, F80, selector.address(value.operands[0]))
    pop(selector, F80, selector.room(value.index))


def select_arithmetic(selector: Operands, value: Value) -> None:
    for operand in reversed(value.operands):
        push(selector, F80, selector.memory(operand))
    text = UNARY.get(value.op) or OPERATIONS[value.op] + "\t%st, %st(1)"
    selector.emit(text, F80)
    pop(selector, F80, selector.room(value.index))


def pair_in_memory(selector: Operands, pair: Value) -> Address:
    """A load of both words would stall on two stores, so use their source or one store."""
    low, high = pair.operands
    if selector.can_fold_load(low) and selector.can_fold_load(high):
        base, offset = base_of(low.operands[0])
        other_base, other_offset = base_of(high.operands[0])
        if base is other_base and other_offset == offset + 4:
            return selector.memory(low)
    room, whole = selector.scratch(8, 8), selector.temporary(F64)
    join_words(selector, whole, selector.register(low), selector.register(high))
    selector.store(F64, room, whole)
    return room


def select_conversion(selector: Operands, value: Value) -> None:
    operand = value.operands[0]
    is_pair = operand.op == ops.JOIN
    address = pair_in_memory(selector, operand) if is_pair else selector.memory(operand)
    push(selector, operand.type, address)
    if value.type == F80:
        pop(selector, F80, selector.room(value.index))
        return
    room = selector.scratch(8, 8)
    if value.type >= F32:
        pop(selector, value.type, room)
    else:
        pop_truncated(selector, value.type, room)
    load_scalar(selector, value, room)


def pop_truncated(selector: Operands, type: int, room: Address) -> None:
    usual, control = selector.scratch(4, 2), selector.temporary(I32)
    selector.access("fnstcw\t{m}", F80, NONE, usual)
    selector.load(I16, control, usual)
    selector.update("orl\t${i}, {r}", I32, control, hex(ROUND_TO_ZERO))
    selector.store(I16, usual.plus(2), control)
    selector.access("fldcw\t{m}", F80, NONE, usual.plus(2))
    pop(selector, type, room)
    selector.access("fldcw\t{m}", F80, NONE, usual)
