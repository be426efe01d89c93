"""x86's instructions for the stack protector, for stack probes and for clearing registers."""

from typing import Final

from compiler.backend.machine import NONE
from compiler.backend.selection import GuardCode
from compiler.backend.x86.operands import Operands
from compiler.backend.x86.registers import SP, ST0, XMM0

PAGE: Final = 4096
X87_REGISTERS: Final = 8
# It takes {a} bytes, and touches each page on the way. What is not yet its own is only read.
DESCENT: Final = """mov{s}\t{a}, {r}
cmpb\t$0, (SP)
jmp\t{i}_test
{i}:
sub{s}\t$4096, SP
or{s}\t$0, (SP)
{i}_test:
sub{s}\t$4096, {r}
jae\t{i}
and{s}\t$4095, {r}
sub{s}\t{r}, SP
and{s}\t$-16, SP
cmpb\t$0, (SP)"""


def guard_code(selector: Operands) -> GuardCode:
    guard, name = selector.options.guard, "__stack_chk_guard"
    if not guard.is_global:
        fetch = f"mov{{s}}\t%{guard.register}:{guard.offset}, {{r}}"
    elif not selector.pic:
        fetch = f"mov{{s}}\t{name}{'(%rip)' * selector.is_64}, {{r}}"
    else:
        if not selector.is_64:
            selector.table_base()
        entry = "GOTPCREL(%rip)" if selector.is_64 else "GOT(%ebx)"
        fetch = f"mov{{s}}\t{name}@{entry}, {{r}}\nmov{{s}}\t({{r}}), {{r}}"
    # i386's PLT would need the GOT's address in every guarded function.
    suffix = "" if not selector.pic else "@PLT" if selector.is_64 else "_local"
    return GuardCode(
        fetch + "\nmov{s}\t{r}, {m}\nxorl\t{r4}, {r4}",
        fetch + "\nsub{s}\t{m}, {r}",
        "jne\t{i}",
        f"call\t__stack_chk_fail{suffix}",
    )


def descend(selector: Operands, size: int) -> None:
    """Take as many bytes of stack as a register says."""
    word, text = selector.word_type, DESCENT.replace("SP", selector.machine.names[0][SP])
    selector.emit(text, word, selector.temporary(word), size, NONE, selector.new_label())


def clearing_code(selector: Operands, registers: int, is_thorough: bool) -> list[str]:
    lines = [
        f"{'xorl' if number < XMM0 else 'xorps'}\t{name}, {name}"
        for number, name in enumerate(selector.machine.names[4])
        if registers >> number & 1
    ]
    if is_thorough and (selector.options.zeroed_registers != "used" or _uses_x87(selector)):
        count = X87_REGISTERS - sum(each.register == ST0 for each in selector.layout.result.pieces)
        lines += ["fldz"] * count + ["fstp\t%st(0)"] * count
    return lines


def _uses_x87(selector: Operands) -> bool:
    blocks = selector.function.blocks
    return any(each.text.startswith("f") for block in blocks for each in block.instructions)
