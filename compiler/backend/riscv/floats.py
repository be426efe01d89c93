"""Selecting what the F and D extensions compute."""

from typing import Final

from compiler.backend.machine import NONE, Address
from compiler.backend.riscv.arithmetic import source
from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import F32

FROM_FLOATS: Final = {
    ops.ADD: "fadd.{s}\t{r}, {a}, {b}",
    ops.SUBTRACT: "fsub.{s}\t{r}, {a}, {b}",
    ops.MULTIPLY: "fmul.{s}\t{r}, {a}, {b}",
    ops.DIVIDE: "fdiv.{s}\t{r}, {a}, {b}",
    ops.NEGATE: "fneg.{s}\t{r}, {a}",
    ops.ABSOLUTE: "fabs.{s}\t{r}, {a}",
    ops.SQUARE_ROOT: "fsqrt.{s}\t{r}, {a}",
    ops.EQUAL: "feq.{s}\t{r}, {a}, {b}",
    ops.NOT_EQUAL: "feq.{s}\t{r}, {a}, {b}\nseqz\t{r}, {r}",
    ops.LESS: "flt.{s}\t{r}, {a}, {b}",
    ops.LESS_EQUAL: "fle.{s}\t{r}, {a}, {b}",
    ops.GREATER: "flt.{s}\t{r}, {b}, {a}",
    ops.GREATER_EQUAL: "fle.{s}\t{r}, {b}, {a}",
    ops.FLOAT_TO_SIGNED: "fcvt.w.{s}\t{r}, {a}, rtz",
    ops.FLOAT_TO_UNSIGNED: "fcvt.wu.{s}\t{r}, {a}, rtz",
    ops.REINTERPRET: "fmv.x.w\t{r}, {a}",
}
TO_FLOAT: Final = {
    ops.SIGNED_TO_FLOAT: "fcvt.{s}.w\t{r}, {a}",
    ops.UNSIGNED_TO_FLOAT: "fcvt.{s}.wu\t{r}, {a}",
    ops.REINTERPRET: "fmv.w.x\t{r}, {a}",
}


def select_float(selector: Selector, value: Value) -> None:
    """Its result or its operands are floats."""
    op, operands = value.op, value.operands
    left = operands[0]
    if left.type < F32:
        selector.emit(TO_FLOAT[op], value.type, value.index, source(selector, left))
    elif not (op <= ops.SUBTRACT and selector.options.contracts and select_fused(selector, value)):
        first = selector.register(left)
        second = selector.register(operands[1]) if len(operands) > 1 else NONE
        conversion = "fcvt.s.d\t{r}, {a}" if value.type == F32 else "fcvt.d.s\t{r}, {a}"
        selector.emit(FROM_FLOATS.get(op, conversion), left.type, value.index, first, second)


def select_fused(selector: Selector, value: Value) -> bool:
    """A sum or difference with a product, rounded once."""
    names = ("fmadd", "fmadd") if value.op == ops.ADD else ("fmsub", "fnmsub")
    for side, product in enumerate(value.operands):
        if product.op == ops.MULTIPLY and selector.is_only_use(product):
            first, second = (selector.register(each) for each in product.operands)
            third = Address()
            third.index = selector.register(value.operands[1 - side])
            text = names[side] + ".{s}\t{r}, {a}, {b}, {m}"
            selector.access(text, value.type, value.index, third, first).second = second
            return True
    return False
