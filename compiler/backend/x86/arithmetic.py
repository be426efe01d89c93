"""Integer and SSE arithmetic, loads and stores."""

from typing import Final

from compiler.backend.machine import COMMUTES, NONE, TIED
from compiler.backend.x86.operands import Forms, Operands, small_constant
from compiler.backend.x86.registers import AX, CX, DX, SUFFIXES
from compiler.ir import ops
from compiler.ir.folding import signed
from compiler.ir.model import Value
from compiler.ir.types import F32, I8, I16, I32, SIZES

MNEMONICS: Final = {
    ops.ADD: "add",
    ops.SUBTRACT: "sub",
    ops.AND: "and",
    ops.OR: "or",
    ops.XOR: "xor",
    ops.MULTIPLY: "mul",
    ops.DIVIDE: "div",
}
BINARY: Final = {op: Forms(name + "{s}") for op, name in MNEMONICS.items()}
MULTIPLY: Final = Forms("imul{s}")
SHIFTS: Final = {ops.SHIFT_LEFT: "shl", ops.SHIFT_RIGHT: "shr", ops.SHIFT_RIGHT_SIGNED: "sar"}


def folds(selector: Operands, value: Value) -> bool:
    return value.op == ops.CONSTANT or selector.can_fold_load(value)


def select_binary(selector: Operands, value: Value) -> None:
    op, type = value.op, value.type
    left, right = value.operands[0], value.operands[1]
    commutes = op != ops.SUBTRACT and op != ops.DIVIDE
    if commutes and folds(selector, left) and not folds(selector, right):
        left, right = right, left
    if type < F32 and select_shortcut(selector, value, left, right):
        return
    forms = MULTIPLY if op == ops.MULTIPLY and type < F32 else BINARY[op]
    instruction = selector.operate(forms, type, value.index, selector.register(left), right)
    instruction.flags |= TIED | COMMUTES if commutes else TIED


def select_shortcut(selector: Operands, value: Value, left: Value, right: Value) -> bool:
    """Integer operations for which there is something better than the plain instruction."""
    op, type, result = value.op, value.type, value.index
    if op == ops.ADD and type == selector.word_type:
        if left.op == ops.SLOT or selector.scale_of(left) + selector.scale_of(right) > 2:
            selector.access("lea{s}\t{m}, {r}", type, result, selector.sum_address(value))
            return True
    elif op == ops.MULTIPLY and small_constant(right, 1 << 31):
        factor, first = right.number, selector.register(left)
        if factor > 1 and factor & (factor - 1) == 0:
            count = str(factor.bit_length() - 1)
            selector.emit("shl{s}\t${i}, {r}", type, result, first, NONE, count).flags = TIED
        else:
            selector.emit("imul{s}\t${i}, {a}, {r}", type, result, first, NONE, str(factor))
        return True
    elif op == ops.XOR and right.op == ops.CONSTANT and right.number == -1:
        selector.emit("not{s}\t{r}", type, result, selector.register(left)).flags = TIED
        return True
    return False


def select_shift(selector: Operands, value: Value) -> None:
    type, count = value.type, value.operands[1]
    first, name = selector.register(value.operands[0]), SHIFTS[value.op]
    if count.op == ops.CONSTANT:
        number = str(count.number & (8 * SIZES[type] - 1))
        instruction = selector.emit(name + "{s}\t${i}, {r}", type, value.index, first, NONE, number)
    else:
        selector.move(CX, selector.register(count), I32)
        instruction = selector.emit(name + "{s}\t%cl, {r}", type, value.index, first)
        instruction.reads = 1 << CX
    instruction.flags = TIED


def select_double_width(selector: Operands, value: Value) -> None:
    """Division and the upper half of a product, which work on the pair %dx:%ax."""
    op, type = value.op, value.type
    second = selector.register(value.operands[1])
    selector.move(AX, selector.register(value.operands[0]), type)
    reads = 1 << AX | 1 << DX
    if op == ops.DIVIDE or op == ops.REMAINDER:
        selector.emit("cltd" if type == I32 else "cqto", type, DX, AX)
        text = "idiv{s}\t{b}"
    elif op == ops.DIVIDE_UNSIGNED or op == ops.REMAINDER_UNSIGNED:
        selector.put_number(DX, 0, I32)
        text = "div{s}\t{b}"
    else:
        reads = 1 << AX
        text = "mul{s}\t{b}" if op == ops.MULTIPLY_HIGH else "imul{s}\t{b}"
    instruction = selector.emit(text, type, NONE, NONE, second)
    instruction.reads = reads
    instruction.clobbers = 1 << AX | 1 << DX
    selector.move(value.index, AX if op == ops.DIVIDE or op == ops.DIVIDE_UNSIGNED else DX, type)


def select_negate(selector: Operands, value: Value) -> None:
    type, first = value.type, selector.register(value.operands[0])
    if type < F32:
        instruction = selector.emit("neg{s}\t{r}", type, value.index, first)
    else:
        sign = selector.nearby(selector.constant_label(1 << (8 * SIZES[type] - 1), 16))
        instruction = selector.access("xorps\t{m}, {r}", type, value.index, sign, first)
    instruction.flags = TIED


def select_bits(selector: Operands, value: Value) -> None:
    operand = value.operands[0]
    type, result, first = operand.type, value.index, selector.register(operand)
    if value.op == ops.SWAP_BYTES:
        selector.emit("bswap\t{r}", type, result, first).flags = TIED
    elif value.op == ops.LEADING_ZEROS:
        highest = str(8 * SIZES[type] - 1)
        selector.emit("bsr{s}\t{a}, {r}\nxorl\t${i}, {r4}", type, result, first, NONE, highest)
    else:
        selector.emit("bsf{s}\t{a}, {r}", type, result, first)


def select_extend(selector: Operands, value: Value) -> None:
    operand, narrow = value.operands[0], value.memory_type
    is_signed = value.op == ops.EXTEND_SIGNED
    if narrow == value.type:
        selector.put(value.index, operand)
    elif selector.can_fold_load(operand):
        load_extended(selector, value, operand.operands[0], is_signed)
    else:
        first = selector.register(operand)
        source = f"{{a{SIZES[narrow]}}}"
        if is_signed:
            text = f"movs{SUFFIXES[narrow]}{{s}}\t{source}, {{r}}"
        elif narrow == I32:
            text = "movl\t{a4}, {r4}"
        else:
            text = f"movz{SUFFIXES[narrow]}l\t{source}, {{r4}}"
        first = selector.as_byte(first) if narrow == I8 else first
        selector.emit(text, value.type, value.index, first)


def load_extended(selector: Operands, value: Value, pointer: Value, is_signed: bool) -> None:
    machine, stored = selector.machine, value.memory_type
    texts = machine.signed_loads if is_signed and stored < value.type else machine.loads
    selector.access(texts[stored], value.type, value.index, selector.address(pointer))


def select_store(selector: Operands, value: Value) -> None:
    pointer, stored, type = value.operands[0], value.operands[1], value.memory_type
    if type == stored.type and is_update(selector, pointer, stored):
        name, source = MNEMONICS[stored.op], stored.operands[1]
    else:
        name, source = "mov", stored
    immediate = selector.immediate(source)
    if immediate:
        if type <= I16 and source.op == ops.CONSTANT:
            immediate = str(signed(source.number, type))
        instruction = selector.access(
            name + "{s}\t${i}, {m}", type, NONE, selector.address(pointer)
        )
        instruction.immediate = immediate
    else:
        first = selector.register(source)
        address = selector.address(pointer)
        first = selector.as_byte(first) if type == I8 else first
        selector.access(name + "{s}\t{a}, {m}", type, NONE, address, first)


def is_update(selector: Operands, pointer: Value, stored: Value) -> bool:
    """Is it like `*p += n`, with no other use for the old value or the new?"""
    if stored.op not in MNEMONICS or stored.op == ops.MULTIPLY or stored.op == ops.DIVIDE:
        return False
    old = stored.operands[0]
    return (
        stored.type < F32
        and selector.is_only_use(stored)
        and selector.can_fold_load(old)
        and old.operands[0] is pointer
    )


def select_conversion(selector: Operands, value: Value) -> None:
    op, type, source = value.op, value.type, value.operands[0].type
    if op == ops.REINTERPRET:
        text = "movd\t{a}, {r}" if SIZES[type] == 4 else "movq\t{a}, {r}"
    elif op == ops.CONVERT_FLOAT:
        text = f"cvt{SUFFIXES[source]}2{{s}}\t{{a}}, {{r}}"
    elif op == ops.FLOAT_TO_SIGNED:
        text = f"cvtt{SUFFIXES[source]}2si\t{{a}}, {{r}}"
    else:
        # Clearing the register first ends the wait for whatever last wrote its upper part.
        convert = f"cvtsi2{{s}}{SUFFIXES[source]}\t{{a{SIZES[source]}}}, {{r}}"
        text = "xorps\t{r}, {r}\n" + convert
    selector.emit(text, type, value.index, selector.register(value.operands[0]))
