"""The rarer operations: large copies, atomics, threads' variables, varargs and the stack."""

from collections.abc import Callable

from compiler.backend.calls import load_scalar, mark_call, on_stack
from compiler.backend.inline import select_inline
from compiler.backend.machine import INCOMING, NONE, TIED, Address, Instruction
from compiler.backend.names import name_of, thread_model
from compiler.backend.selection import symbol_of
from compiler.backend.x86.constraints import X86Dialect
from compiler.backend.x86.convention import (
    FLOAT_ARGUMENTS,
    INTEGER_ARGUMENTS,
    SAVE_AREA_SIZE,
    SAVED_INTEGERS_SIZE,
)
from compiler.backend.x86.hardening import descend
from compiler.backend.x86.operands import Operands
from compiler.backend.x86.registers import AX, BP, BX, CX, DI, DX, SI, SP, SUFFIXES, XMM0
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Value
from compiler.ir.types import F64, F128, I8, I32, I64, SIZES

# The linker rewrites these sequences, so their prefixes and registers are part of the ABI.
FIND_THREAD_LOCAL_64 = (
    ".byte\t0x66\nleaq\t{i}@tlsgd(%rip), %rdi\n.short\t0x6666\nrex64\ncall\t__tls_get_addr@PLT"
)
FIND_THREAD_LOCAL_32 = "leal\t{i}@tlsgd(,%ebx,1), %eax\ncall\t___tls_get_addr@PLT"


def with_registers(selector: Operands, text: str, sources: dict[int, int]) -> Instruction:
    """An instruction that takes its operands in certain registers, and overwrites them."""
    for real, source in sources.items():
        selector.move(real, source, selector.function.types[source])
    instruction = selector.emit(text, selector.word_type)
    instruction.reads = instruction.clobbers = sum(1 << real for real in sources)
    return instruction


def copy_large(selector: Operands, to: Address, source: Address, size: int) -> None:
    registers = {DI: selector.address_in_register(to), SI: selector.address_in_register(source)}
    registers[CX] = selector.register(constant(selector.word_type, size))
    with_registers(selector, "rep movsb", registers)


def zero_large(selector: Operands, to: Address, size: int) -> None:
    registers = {DI: selector.address_in_register(to), AX: selector.register(constant(I32, 0))}
    registers[CX] = selector.register(constant(selector.word_type, size))
    with_registers(selector, "rep stosb", registers)


def move_at_once(selector: Operands, to: Address, source: Address) -> None:
    """On i386, eight aligned bytes are read or written atomically through an SSE register."""
    register = selector.temporary(F64)
    selector.load(F64, register, source)
    selector.store(F64, to, register)


def select_atomic_load(selector: Operands, value: Value) -> None:
    type, address = value.memory_type, selector.address(value.operands[0])
    if SIZES[type] > selector.word:
        room = selector.scratch(8, 8)
        move_at_once(selector, room, address)
        load_scalar(selector, value, room)
    else:
        selector.load(type, value.index, address)


def select_atomic_store(selector: Operands, value: Value) -> None:
    type, (pointer, stored) = value.memory_type, value.operands
    if SIZES[type] > selector.word:
        move_at_once(selector, selector.address(pointer), selector.memory(stored))
        select_fence(selector, value)
        return
    old = selector.byte_temporary() if type == I8 else selector.temporary(stored.type)
    selector.put(old, stored)
    address = Address(selector.register(pointer))
    selector.access("xchg{s}\t{r}, {m}", type, old, address, old).flags = TIED


def select_atomic_update(selector: Operands, value: Value) -> None:
    address, first = selector.address(value.operands[0]), selector.register(value.operands[1])
    text = "xchg{s}\t{r}, {m}" if value.number == ops.COPY else "lock xadd{s}\t{r}, {m}"
    selector.access(text, value.type, value.index, address, first).flags = TIED


def select_swap_if(selector: Operands, value: Value) -> None:
    type = value.memory_type
    pointer, expected, new = (selector.register(operand) for operand in value.operands)
    if SIZES[type] > selector.word:
        swap_pair_if(selector, value.index, pointer, expected, new)
        return
    new = selector.as_byte(new) if type == I8 else new
    selector.move(AX, expected, value.type)
    instruction = selector.access("lock cmpxchg{s}\t{a}, {m}", type, AX, Address(pointer), new)
    instruction.reads = 1 << AX
    if type < I32:
        selector.emit(f"movz{SUFFIXES[type]}l\t{{a}}, {{r4}}", type, AX, AX)
    selector.move(value.index, AX, value.type)


def swap_pair_if(selector: Operands, result: int, pointer: int, expected: int, new: int) -> None:
    kept = selector.temporary(I32)
    if selector.pic:  # %ebx points at the GOT.
        selector.move(kept, BX, I32)
    # That comes last, since an operand may be made again from the GOT.
    registers = {SI: pointer, AX: expected, DX: expected + 1, CX: new + 1, BX: new}
    with_registers(selector, "lock cmpxchg8b\t(%esi)", registers)
    selector.move(result, AX, I32)
    selector.move(result + 1, DX, I32)
    if selector.pic:
        selector.move(BX, kept, I32)


def select_fence(selector: Operands, value: Value) -> None:
    selector.emit("mfence", I32)


def select_thread_local(selector: Operands, value: Value) -> None:
    symbol, word, is_64 = symbol_of(value), selector.word_type, selector.is_64
    name, model = name_of(symbol), thread_model(symbol, selector.pic)
    if model == "global-dynamic":
        if not is_64:
            selector.table_base()
        text = FIND_THREAD_LOCAL_64 if is_64 else FIND_THREAD_LOCAL_32
        selector.emit(text, word, AX, NONE, NONE, name)
        mark_call(selector)
        selector.move(value.index, AX, word)
        return
    thread = selector.temporary(word)
    selector.emit("movq\t%fs:0, {r}" if is_64 else "movl\t%gs:0, {r}", word, thread)
    if model == "local-exec":
        address = Address(thread, 0, None, name + ("@tpoff" if is_64 else "@ntpoff"))
        selector.access("lea{s}\t{m}, {r}", word, value.index, address)
        return
    if selector.pic and not is_64:
        address = Address(selector.table_base(), 0, None, name + "@gotntpoff")
    else:
        address = Address(NONE, 0, None, name + ("@gottpoff" if is_64 else "@indntpoff"))
    selector.access("add{s}\t{m}, {r}", word, value.index, address, thread).flags = TIED


def save_argument_registers(selector: Operands) -> None:
    layout = selector.layout
    area = selector.save_area = selector.scratch(SAVE_AREA_SIZE, 16)
    for number in range(layout.integer_count, len(INTEGER_ARGUMENTS)):
        selector.store(I64, area.plus(8 * number), INTEGER_ARGUMENTS[number])
    for number in range(layout.float_count, FLOAT_ARGUMENTS):
        selector.store(F128, area.plus(SAVED_INTEGERS_SIZE + 16 * number), XMM0 + number)


def select_va_start(selector: Operands, value: Value) -> None:
    layout, state = selector.layout, selector.address(value.operands[0])
    if selector.is_64:
        offsets = (8 * layout.integer_count, SAVED_INTEGERS_SIZE + 16 * layout.float_count)
        for number, offset in enumerate(offsets):
            field = state.plus(4 * number)
            selector.access("movl\t${i}, {m}", I32, NONE, field).immediate = str(offset)
        selector.store(I64, state.plus(16), selector.address_in_register(selector.save_area))
        state = state.plus(8)
    following = selector.address_in_register(on_stack(INCOMING, layout.stack_size))
    selector.store(selector.word_type, state, following)


def select_allocate(selector: Operands, value: Value) -> None:
    word, function, result = selector.word_type, selector.function, value.index
    slack = max(value.alignment - 16, 0)
    size = selector.register(value.operands[0])
    if selector.options.probes_stack:
        descend(selector, size)
        if slack:
            descend(selector, selector.register(constant(word, slack)))
    else:
        selector.emit("sub{s}\t{a}, {r}", word, SP, size)
        if slack:
            selector.emit("sub{s}\t${i}, {r}", word, SP, NONE, NONE, str(slack))
        selector.emit("and{s}\t$-16, {r}", word, SP)
    function.needs_frame_pointer = True
    start = Address(NONE, slack, function.above_arguments)
    selector.access("lea{s}\t{m}, {r}", word, result, start)
    if slack:
        selector.update("and{s}\t${i}, {r}", word, result, str(-value.alignment))


def realign_stack(selector: Operands, size: int, alignment: int) -> Instruction:
    word, before = selector.word_type, selector.temporary(selector.word_type)
    selector.move(before, SP, word)
    if selector.options.probes_stack:
        descend(selector, selector.register(constant(word, size + alignment)))
        selector.move(SP, before, word)
    selector.emit(f"sub{{s}}\t${size}, {{r}}\nand{{s}}\t${-alignment}, {{r}}", word, SP)
    selector.move(SP, before, word)
    return selector.detach(1)[0]


def select_stack_pointer(selector: Operands, value: Value) -> None:
    selector.function.needs_frame_pointer = True
    if value.op == ops.RESTORE_STACK:
        selector.move(SP, selector.register(value.operands[0]), selector.word_type)
    else:
        selector.move(value.index, SP if value.op == ops.SAVE_STACK else BP, value.type)


def select_return_address(selector: Operands, value: Value) -> None:
    selector.load(value.type, value.index, on_stack(INCOMING, -selector.word))


def select_indirect_jump(selector: Operands, value: Value) -> None:
    selector.emit("jmp\t*{a}", selector.word_type, NONE, selector.register(value.operands[0]))


def select_trap(selector: Operands, value: Value) -> None:
    selector.emit("ud2", I32)


def select_assembly(selector: Operands, value: Value) -> None:
    select_inline(selector, value, X86Dialect(selector.machine))


OPERATIONS: dict[int, Callable[[Operands, Value], None]] = {
    ops.ATOMIC_LOAD: select_atomic_load,
    ops.ATOMIC_STORE: select_atomic_store,
    ops.ATOMIC_SWAP_IF: select_swap_if,
    ops.ATOMIC_UPDATE: select_atomic_update,
    ops.FENCE: select_fence,
    ops.THREAD_LOCAL: select_thread_local,
    ops.VA_START: select_va_start,
    ops.ALLOCATE: select_allocate,
    ops.SAVE_STACK: select_stack_pointer,
    ops.RESTORE_STACK: select_stack_pointer,
    ops.FRAME_ADDRESS: select_stack_pointer,
    ops.RETURN_ADDRESS: select_return_address,
    ops.JUMP_INDIRECT: select_indirect_jump,
    ops.TRAP: select_trap,
    ops.ASSEMBLY: select_assembly,
}
