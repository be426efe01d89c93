"""RV32's instructions for the stack protector, for stack probes and for clearing registers."""

from typing import Final

from compiler.backend.machine import NONE
from compiler.backend.riscv.registers import F0, NAMES, hardware_float_size
from compiler.backend.selection import GuardCode, Selector
from compiler.ir.types import I32

# It takes {a} bytes. No call touches the stack, so each step is under half a page.
DESCENT: Final = """mv\t{r}, {a}
lw\tt6, 0(sp)
li\tt6, 2032
j\t{i}_test
{i}:
sub\tsp, sp, t6
sw\tzero, 0(sp)
sub\t{r}, {r}, t6
{i}_test:
bgeu\t{r}, t6, {i}
sub\tsp, sp, {r}
lw\tt6, 0(sp)"""


def guard_code(selector: Selector) -> GuardCode:
    """A far slot is reached through t6, so fetching the secret leaves that alone."""
    options, guard = selector.options, selector.options.guard
    if not guard.is_global:
        fetch = f"lw\t{{r}}, {guard.offset}({guard.register})"
    elif options.pic:
        fetch = "la\t{r}, __stack_chk_guard\nlw\t{r}, 0({r})"
    else:
        fetch = "lw\t{r}, __stack_chk_guard"
    return GuardCode(
        fetch + "\nsw\t{r}, {m}\nli\t{r}, 0",
        fetch + "\nlw\tt6, {m}\nxor\t{r}, {r}, t6\nli\tt6, 0",
        "bnez\t{a}, {i}",
        "call\t__stack_chk_fail" + "@plt" * bool(options.pic),
    )


def descend(selector: Selector, size: int) -> None:
    """Take as many bytes of stack as a register says, which is a multiple of 16."""
    selector.emit(DESCENT, I32, selector.temporary(I32), size, NONE, selector.new_label())


def clearing_code(selector: Selector, registers: int) -> list[str]:
    convert = "fcvt.d.w" if hardware_float_size(selector.options.target) == 8 else "fcvt.s.w"
    lines = [
        f"li\t{name}, 0" if number < F0 else f"{convert}\t{name}, zero"
        for number, name in enumerate(NAMES)
        if registers >> number & 1
    ]
    return lines + ["li\tt6, 0"] * ("arg" not in selector.options.zeroed_registers)
