"""What uses the flags: branches, truth values, selections and jump tables."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import EARLY, NONE, TAKES_MEMORY, TIED, Address
from compiler.backend.x86.bits import CLEAR_UPPER_HALF
from compiler.backend.x86.comparisons import FLOAT_EQUAL, FLOAT_UNEQUAL, OPPOSITES, compare, test
from compiler.backend.x86.floats import select_extreme
from compiler.backend.x86.operands import Forms, Operands, is_clean
from compiler.ir.builder import constant
from compiler.ir.model import Cases, Value
from compiler.ir.types import F32, F80, I32
from compiler.options import BRANCHES

SUBTRACT: Final = Forms("sub{s}")
SET_TRUTH: Final = "set{i}\t{r1}\nmovzbl\t{r1}, {r}"


def set_truth(selector: Operands, code: str, result: int) -> None:
    register = selector.byte_result(result)
    if code in (FLOAT_EQUAL, FLOAT_UNEQUAL):
        first, combine, second = code.split()
        parity = selector.byte_temporary()
        selector.emit("set{i}\t{r1}", I32, parity, NONE, NONE, second)
        text = f"set{first}\t{{r1}}\n{combine}b\t{{a1}}, {{r1}}\nmovzbl\t{{r1}}, {{r}}"
        selector.emit(text, I32, register, parity).flags = EARLY
    else:
        selector.emit(SET_TRUTH, I32, register, NONE, NONE, code)
    selector.finish_byte(result, register)


def select_comparison(selector: Operands, value: Value) -> None:
    set_truth(selector, compare(selector, value), value.index)


def select_branch(selector: Operands, value: Value) -> None:
    taken, other = selector.block.successors[0], selector.block.successors[1]
    stepped = patterns.after_step(selector, value.operands[0])
    code = test(selector, value.operands[0]) if stepped is None else compare(selector, stepped)
    if code == FLOAT_EQUAL or (taken is selector.following and code != FLOAT_UNEQUAL):
        code, taken, other = OPPOSITES[code], other, taken
    text = "jne\t{i}\njp\t{i}" if code == FLOAT_UNEQUAL else f"j{code}\t{{i}}"
    selector.emit(text, I32, NONE, NONE, NONE, selector.label(taken))
    selector.jump(other)


def select_choice(selector: Operands, value: Value) -> None:
    type, result = value.type, value.index
    if type >= F32 and select_extreme(selector, value):
        return
    if patterns.pair_comparison(selector, value):
        set_truth(selector, test(selector, value), result)
        return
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
    table, low, count = patterns.table_for(selector, value)
    index = selector.register(value.operands[0])
    if low or (type < selector.word_type and not is_clean(value.operands[0])):
        first, index = index, selector.temporary(type)
        if low:
            selector.operate(SUBTRACT, type, index, first, constant(type, low)).flags = TIED
        else:
            selector.emit(CLEAR_UPPER_HALF, type, index, first)
    if count:
        selector.emit("cmp{s}\t${i}, {a}", type, NONE, index, NONE, str(count - 1))
        selector.emit("ja\t{i}", I32, NONE, NONE, NONE, selector.label(default))
    jump_by_table(selector, table, index)


def jump_by_table(selector: Operands, table: str, index: int) -> None:
    """An entry has four bytes: an address, or with PIC a distance from the table."""
    word, entry = selector.word_type, Address(NONE, 0, None, table)
    if selector.pic:
        entry = Address(selector.address_in_register(selector.nearby(table)))
    entry.index, entry.scale = index, 4
    jump = "notrack jmp" if selector.options.control_protection & BRANCHES else "jmp"
    if not selector.pic and not selector.is_64:
        selector.access(jump + "\t*{m}", word, NONE, entry)
        return
    target, machine = selector.temporary(word), selector.machine
    loads = machine.signed_loads if selector.pic and selector.is_64 else machine.loads
    selector.access(loads[I32], word, target, entry)
    if selector.pic:
        distance, target = target, selector.temporary(word)
        selector.emit("add{s}\t{b}, {r}", word, target, distance, entry.base).flags = TIED
    selector.emit(jump + "\t*{a}", word, NONE, target)
