"""What can be improved only once registers are known."""

from functools import cache
from typing import Final

from compiler.backend.machine import IN_MEMORY, MOVE, NONE, PHI_MOVE, PLAIN, Address, Instruction
from compiler.backend.peephole import Rule, Window, reads, writes
from compiler.backend.x86.arithmetic import BINARY, LEA
from compiler.backend.x86.bits import CLEAR_UPPER_HALF, DOUBLE, SHIFT_LEFT, extension_text
from compiler.backend.x86.comparisons import TEST, TEST_ITSELF
from compiler.backend.x86.conditions import SET_TRUTH
from compiler.backend.x86.pairs import COMPARE
from compiler.backend.x86.registers import AX, BX, SP
from compiler.ir import ops
from compiler.ir.types import F32, I8, I32

KEEP_FLAGS: Final = ("mov", "lea", "cmov", "set", "j", "not", "bswap", "push")
READ_FLAGS: Final = ("j", "cmov", "set", "adc", "sbb")
# These set the flags of zero and sign by their result.
JUDGE_RESULT: Final = (
    "add{",
    "sub{",
    "and{",
    "or{",
    "xor{",
    "neg{",
    "inc{",
    "dec{",
    "adc{",
    "sbb{",
)
ZERO_OR_SIGN: Final = ("e", "ne", "s", "ns")
MAY_KEEP_REGISTER: Final = ("bs", "rep", "lock", "xchg", "call", "sh", "sar", "ro")
ADD: Final = BINARY[ops.ADD]
SUBTRACT: Final = BINARY[ops.SUBTRACT]
CONSTANT_SHIFTS: Final = (SHIFT_LEFT, "shr{s}\t${i}, {r}", "sar{s}\t${i}, {r}")


@cache
def _keeps_flags(text: str) -> bool:
    return text != "" and all(line.startswith(KEEP_FLAGS) for line in text.split("\n"))


def _conditions_read(window: Window) -> list[str]:
    """Of the flags that the instruction leaves. Anything but a condition code means unknown."""
    found = []
    for each in window.ahead():
        text = each.text
        if text.startswith(READ_FLAGS) and not text.startswith("jmp"):
            name = text.partition("\t")[0].replace("{i}", each.immediate)
            found.append(name.removeprefix("j").removeprefix("cmov").removeprefix("set"))
        if not _keeps_flags(text):
            return found
    return found if window.sees_end() else [*found, "?"]


def _setter_of_flags(window: Window, one: int, other: int) -> Instruction | None:
    """The last instruction to set them, unless one of these registers has changed since."""
    for each in window.behind():
        if not _keeps_flags(each.text):
            return each
        if writes(each, one) or writes(each, other):
            break
    return None


def drop_repeated_comparison(window: Window, each: Instruction) -> bool:
    last = _setter_of_flags(window, each.first, each.second)
    if last is None or each.address is not None or last.text != each.text:
        return True
    is_same = last.first == each.first and last.second == each.second
    return not (is_same and last.type == each.type and last.immediate == each.immediate)


def drop_needless_test(window: Window, each: Instruction) -> bool:
    last = _setter_of_flags(window, each.first, NONE)
    if last is None or last.result != each.first or last.type != each.type:
        return drop_repeated_comparison(window, each)
    is_shift = last.text in CONSTANT_SHIFTS and last.immediate != "0"
    if not (is_shift or last.text.startswith(JUDGE_RESULT)) or "\n" in last.text:
        return True
    return not all(code in ZERO_OR_SIGN for code in _conditions_read(window))


def _take_move(window: Window, each: Instruction) -> int:
    """Remove the move that has just filled the result's register, and give its source."""
    last = window.before[-1] if window.before else each
    if not MOVE <= last.kind <= PHI_MOVE or last.result != each.result or last.first == SP:
        return NONE
    if last.address is not None or last.type < each.type or _conditions_read(window):
        return NONE
    window.before.pop()
    return last.first


def _become_lea(each: Instruction, address: Address, index: int = NONE, scale: int = 1) -> None:
    address.index, address.scale = index, scale
    each.text, each.first, each.second, each.flags = LEA, NONE, NONE, 0
    each.address, each.base, each.index = address, address.base, index


def add_registers(window: Window, each: Instruction) -> bool:
    second = each.result if each.text == DOUBLE else each.second
    source = _take_move(window, each) if second != IN_MEMORY and each.type < F32 else NONE
    if source != NONE:
        _become_lea(each, Address(source), source if second == each.result else second)
    return True


def shift_by_lea(window: Window, each: Instruction) -> bool:
    source = _take_move(window, each) if each.immediate in ("2", "3") else NONE
    if source != NONE:
        _become_lea(each, Address(), source, 1 << int(each.immediate))
    return True


def add_number(window: Window, each: Instruction) -> bool:
    text = each.immediate
    if not text.lstrip("-").isdecimal() or len(text) > 9:
        return True
    number = int(text) if each.text == ADD.immediate else -int(text)
    source = _take_move(window, each)
    if source != NONE:
        _become_lea(each, Address(source, number))
    elif number == 128 and not _conditions_read(window):  # One byte holds -128.
        each.text, each.immediate = SUBTRACT.immediate, "-128"
    return True


def count_by_one(window: Window, each: Instruction) -> bool:
    """`inc` and `dec` are shorter, but leave the carry as it was."""
    add_number(window, each)
    if each.text != LEA and each.immediate in ("1", "-1") and not _conditions_read(window):
        is_up = each.text.startswith("add") == (each.immediate == "1")
        each.text = ("inc{s}\t" if is_up else "dec{s}\t") + each.text.rpartition(" ")[2]
    return True


def count_in_memory(window: Window, each: Instruction) -> bool:
    if each.immediate in ("1", "-1") and not _conditions_read(window):
        each.text = "inc{s}\t{m}" if each.immediate == "1" else "dec{s}\t{m}"
    return True


def drop_needless_extension(window: Window, each: Instruction) -> bool:
    """Any write to the lower half of a register clears the upper."""
    if each.first != each.result or each.address is not None:
        return True
    for last in window.behind():
        if writes(last, each.first):
            text = last.text
            if last.kind > PHI_MOVE or last.result != each.first or "\n" in text:
                return True
            if text.startswith(MAY_KEEP_REGISTER) and text not in CONSTANT_SHIFTS:
                return True
            return not (text.endswith("{r4}") or (last.type == I32 and text.endswith("{r}")))
    return True


def clear_before_comparing(window: Window, each: Instruction) -> bool:
    """That is shorter than extending afterwards, and waits for no earlier value."""
    last = window.before[-1] if window.before else each
    is_comparison = (
        last.text.startswith(("cmp{", "test{", "ucomi{", "comi{")) and last.kind == PLAIN
    )
    if is_comparison and "\n" not in last.text and not reads(last, each.result):
        clear = Instruction("xorl\t{r4}, {r4}", I32, each.result, NONE, NONE)
        clear.position = last.position
        window.before.insert(len(window.before) - 1, clear)
        each.text = "set{i}\t{r1}"
        each.first = each.result
    return True


def _has_byte(each: Instruction) -> bool:
    return each.type == I32 and AX <= each.first <= BX and each.address is None


def test_byte(window: Window, each: Instruction) -> bool:
    """On i386 only four registers have a name for their lowest byte."""
    if _has_byte(each) and each.immediate.isdecimal() and int(each.immediate) < 128:
        each.type = I8
    return drop_repeated_comparison(window, each)


def mask_byte(window: Window, each: Instruction) -> bool:
    if _has_byte(each) and each.immediate == "255":
        last = window.before[-1] if window.before else each
        if AX <= last.first <= BX and _take_move(window, each) != NONE:
            each.first = last.first
        each.text, each.flags = extension_text(I8, False), 0
    return True


RULES: Final[dict[str, Rule]] = {
    TEST_ITSELF: drop_needless_test,
    TEST.immediate: test_byte,
    BINARY[ops.AND].immediate: mask_byte,
    COMPARE.immediate: drop_repeated_comparison,
    COMPARE.register: drop_repeated_comparison,
    ADD.register: add_registers,
    DOUBLE: add_registers,
    CLEAR_UPPER_HALF: drop_needless_extension,
    SET_TRUTH: clear_before_comparing,
}
FOR_SPEED: Final[dict[str, Rule]] = RULES | {
    ADD.immediate: add_number,
    SUBTRACT.immediate: add_number,
    SHIFT_LEFT: shift_by_lea,
}
FOR_SIZE: Final[dict[str, Rule]] = RULES | {
    ADD.immediate: count_by_one,
    SUBTRACT.immediate: count_by_one,
    "add{s}\t${i}, {m}": count_in_memory,
}
