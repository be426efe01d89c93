"""Selecting jump tables, atomic operations and changes to the stack."""

from typing import Final

from compiler.backend.calls import on_stack
from compiler.backend.machine import EARLY, INCOMING, NONE, Address
from compiler.backend.patterns import table_for
from compiler.backend.riscv.arithmetic import BINARY, source, with_number
from compiler.backend.riscv.convention import unnamed_register_bytes
from compiler.backend.riscv.hardening import descend
from compiler.backend.riscv.registers import T0, T5
from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import signed
from compiler.ir.model import Value
from compiler.ir.types import I32

UPDATES: Final = {ops.COPY: "swap", ops.ADD: "add", ops.AND: "and", ops.OR: "or", ops.XOR: "xor"}
SWAP_IF: Final = """{i}:
lr.w.aqrl\t{r}, {m}
bne\t{r}, {a}, {i}_end
sc.w.rl\tt6, {b}, {m}
bnez\tt6, {i}
{i}_end:"""
SWAP_MASKED_IF: Final = """{i}:
lr.w.aqrl\t{r}, {m}
and\tt6, {r}, t5
bne\tt6, {a}, {i}_end
xor\tt6, {r}, {a}
or\tt6, t6, {b}
sc.w.rl\tt6, t6, {m}
bnez\tt6, {i}
{i}_end:"""


def select_switch(selector: Selector, value: Value) -> None:
    label, low, count = table_for(selector, value)
    index = selector.register(value.operands[0])
    if low:
        index = with_number(selector, ops.SUBTRACT, NONE, index, signed(low, I32))
    default = selector.block.successors[0]
    if count:
        limit = selector.register(constant(I32, count))
        selector.emit("bgeu\t{a}, {b}, {i}", I32, NONE, index, limit, selector.label(default))
    table, entry = selector.temporary(I32), Address(selector.temporary(I32))
    if is_absolute(selector):
        selector.emit("lui\t{r}, %hi({i})", I32, table, NONE, NONE, label)
        entry.symbol = label
    else:
        put_address(selector, table, label)
    if "zba" in selector.options.target.extensions:
        selector.emit("sh2add\t{r}, {a}, {b}", I32, entry.base, index, table)
    else:
        offset = with_number(selector, ops.SHIFT_LEFT, NONE, index, 2)
        selector.emit(BINARY[ops.ADD], I32, entry.base, offset, table)
    target = selector.temporary(I32)
    selector.load(I32, target, entry)
    if selector.options.pic:
        distance, target = target, selector.temporary(I32)
        selector.emit(BINARY[ops.ADD], I32, target, distance, table)
    jump_to(selector, "jr\t{a}", target)


def jump_to(selector: Selector, text: str, target: int) -> None:
    """Processors take a jump or a call through t0 for a return."""
    selector.function.limits[target] = selector.machine.integer_mask & ~(1 << T0)
    selector.emit(text, I32, NONE, target)


def is_absolute(selector: Selector) -> bool:
    """May the code hold addresses, as against distances?"""
    return not selector.options.pic and selector.options.code_model != "medany"


def put_address(selector: Selector, result: int, name: str) -> None:
    """Of something in this program or library."""
    absolute = "lui\t{r}, %hi({i})\naddi\t{r}, {r}, %lo({i})"
    text = absolute if is_absolute(selector) else "lla\t{r}, {i}"
    selector.emit(text, I32, result, NONE, NONE, name)


def select_atomic(selector: Selector, value: Value) -> None:
    op, machine, operands = value.op, selector.machine, value.operands
    if op == ops.FENCE:
        selector.emit("fence\trw, rw", I32)
    elif op == ops.ATOMIC_LOAD:
        text = f"fence\trw, rw\n{machine.loads[value.memory_type]}\nfence\tr, rw"
        selector.access(text, I32, value.index, selector.address(operands[0]))
    elif op == ops.ATOMIC_STORE:
        text = f"fence\trw, w\n{machine.stores[value.memory_type]}\nfence\trw, rw"
        stored = source(selector, operands[1])
        selector.access(text, I32, NONE, selector.address(operands[0]), stored)
    elif op == ops.ATOMIC_UPDATE:
        text = f"amo{UPDATES[value.number]}.w.aqrl\t{{r}}, {{a}}, {{m}}"
        address = Address(selector.register(operands[0]))
        selector.access(text, I32, value.index, address, source(selector, operands[1]))
    else:
        select_swap(selector, value)


def select_swap(selector: Selector, value: Value) -> None:
    registers = [selector.register(operand) for operand in value.operands]
    is_masked = len(registers) > 3
    if is_masked:
        selector.move(T5, registers[3], I32)
    text = SWAP_MASKED_IF if is_masked else SWAP_IF
    swap = selector.access(text, I32, value.index, Address(registers[0]), registers[1])
    swap.second, swap.immediate, swap.flags = registers[2], selector.new_label(), EARLY
    swap.reads = 1 << T5 if is_masked else 0


def select_va_start(selector: Selector, value: Value) -> None:
    offset = selector.layout.stack_size - unnamed_register_bytes(selector.layout)
    first = selector.address_in_register(on_stack(INCOMING, offset))
    selector.store(I32, selector.address(value.operands[0]), first)


def select_frame_operation(selector: Selector, value: Value) -> None:
    selector.function.needs_frame_pointer = True
    if value.op == ops.ALLOCATE:
        select_allocation(selector, value)
    elif value.op == ops.SAVE_STACK:
        selector.emit("mv\t{r}, sp", I32, value.index)
    elif value.op == ops.RESTORE_STACK:
        selector.emit("mv\tsp, {a}", I32, NONE, selector.register(value.operands[0]))
    elif value.op == ops.FRAME_ADDRESS:
        selector.emit("mv\t{r}, s0", I32, value.index)
    else:
        selector.emit("lw\t{r}, -4(s0)", I32, value.index)


def select_allocation(selector: Selector, value: Value) -> None:
    alignment = max(value.alignment, 16)
    size = with_number(selector, ops.ADD, NONE, source(selector, value.operands[0]), alignment - 1)
    size = with_number(selector, ops.AND, NONE, size, -16)
    if selector.options.probes_stack:
        descend(selector, size)
    else:
        selector.emit("sub\tsp, sp, {a}", I32, NONE, size)
    room = Address(NONE, 0, selector.function.above_arguments)
    if alignment == 16:
        selector.access(selector.machine.load_address, I32, value.index, room)
    else:
        beyond = selector.address_in_register(room.plus(alignment - 16))
        with_number(selector, ops.AND, value.index, beyond, -alignment)
