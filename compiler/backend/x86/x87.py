"""Long double, and the conversions that SSE lacks. The x87's stack is empty between operations."""

from compiler.backend.calls import load_scalar
from compiler.backend.machine import NONE, Address
from compiler.backend.x86.conditions import set_truth
from compiler.backend.x86.operands import Operands
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import F32, F64, F80, I16, I32, I64

LOADS = {I32: "fildl", I64: "fildll", F32: "flds", F64: "fldl", F80: "fldt"}
STORES = {I32: "fistpl", I64: "fistpll", F32: "fstps", F64: "fstpl", F80: "fstpt"}
# The left operand is on top. In AT&T syntax these leave "top OP second".
OPERATIONS = {ops.ADD: "faddp", ops.SUBTRACT: "fsubp", ops.MULTIPLY: "fmulp", ops.DIVIDE: "fdivp"}
TWO_TO_63 = 0x5F000000  # As floats.
TWO_TO_64 = 0x5F800000
ROUND_TO_ZERO = 0xC00


def push(selector: Operands, type: int, address: Address) -> None:
    selector.access(LOADS[type] + "\t{m}", F80, NONE, address)


def pop(selector: Operands, type: int, address: Address) -> None:
    selector.access(STORES[type] + "\t{m}", F80, NONE, address)


def select_arithmetic(selector: Operands, value: Value) -> None:
    for operand in reversed(value.operands):
        push(selector, F80, selector.memory(operand))
    text = "fchs" if value.op == ops.NEGATE else OPERATIONS[value.op] + "\t%st, %st(1)"
    selector.emit(text, F80)
    pop(selector, F80, selector.room(value.index))


def select_conversion(selector: Operands, value: Value) -> None:
    operand = value.operands[0]
    if value.op == ops.REINTERPRET:
        load_scalar(selector, value, selector.memory(operand))
        return
    if value.op == ops.UNSIGNED_TO_FLOAT:
        push_unsigned(selector, operand)
    else:
        push(selector, operand.type, selector.memory(operand))
    if value.type == F80:
        pop(selector, F80, selector.room(value.index))
        return
    room = selector.scratch(8, 8)
    if value.type >= F32:
        pop(selector, value.type, room)
    elif value.op == ops.FLOAT_TO_SIGNED:
        pop_truncated(selector, value.type, room)
    elif value.type == I32:
        pop_truncated(selector, I64, room)
    else:
        pop_unsigned(selector, room)
    load_scalar(selector, value, room)


def push_unsigned(selector: Operands, value: Value) -> None:
    room, high = selector.scratch(8, 8), selector.temporary(I32)
    selector.store_value(room, value)
    if value.type == I32:
        selector.access("movl\t$0, {m}", I32, NONE, room.plus(4))
    push(selector, I64, room)
    if value.type == I64:  # If that read it as negative, add 2**64, which is exact.
        selector.load(I32, high, room.plus(4))
        selector.update("sarl\t$31, {r}\nandl\t${i}, {r}", I32, high, hex(TWO_TO_64))
        selector.store(I32, room, high)
        selector.access("fadds\t{m}", F80, NONE, room)


def pop_unsigned(selector: Operands, room: Address) -> None:
    """From 2**63 up, take that off first and put it back as the top bit."""
    is_large, excess = selector.temporary(I32), selector.temporary(I32)
    push(selector, F32, selector.nearby(selector.constant_label(TWO_TO_63, 4)))
    selector.emit("fcomip\t%st(1), %st", F80)
    set_truth(selector, "be", is_large)
    selector.emit("imull\t${i}, {a}, {r}", I32, excess, is_large, NONE, hex(TWO_TO_63))
    selector.store(I32, room, excess)
    selector.access("fsubs\t{m}", F80, NONE, room)
    pop_truncated(selector, I64, room)
    selector.update("shll\t$31, {r}", I32, is_large)
    selector.access("xorl\t{a}, {m}", I32, NONE, room.plus(4), is_large)


def pop_truncated(selector: Operands, type: int, room: Address) -> None:
    usual, control = selector.scratch(4, 2), selector.temporary(I32)
    selector.access("fnstcw\t{m}", F80, NONE, usual)
    selector.load(I16, control, usual)
    selector.update("orl\t${i}, {r}", I32, control, hex(ROUND_TO_ZERO))
    selector.store(I16, usual.plus(2), control)
    selector.access("fldcw\t{m}", F80, NONE, usual.plus(2))
    pop(selector, type, room)
    selector.access("fldcw\t{m}", F80, NONE, usual)
