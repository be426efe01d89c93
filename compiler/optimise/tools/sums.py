"""Sums of multiples of values, and the code that computes one in front of a loop."""

from typing import final

from compiler.ir import ops
from compiler.ir.builder import Builder, address_of, constant
from compiler.ir.folding import signed
from compiler.ir.model import Block, Function, Symbol, Value, resolved
from compiler.optimise.tools.nest import Nest


@final
class Sum:
    """A number plus multiples of values or of the addresses of symbols, wrapping as `type` does."""

    def __init__(self, type: int, terms: dict[Value | Symbol, int], number: int = 0) -> None:
        self.type = type
        self.terms = terms
        self.number = signed(number, type)

    def plus(self, other: "Sum", factor: int = 1) -> "Sum":
        terms = dict(self.terms)
        for term, count in other.terms.items():
            terms[term] = signed(terms.get(term, 0) + factor * count, self.type)
            if not terms[term]:
                del terms[term]
        return Sum(self.type, terms, self.number + factor * other.number)

    def times(self, factor: int) -> "Sum":
        return Sum(self.type, {}).plus(self, factor)

    def displaced(self, distance: int) -> "Sum":
        return Sum(self.type, self.terms, self.number + distance)

    def equals(self, other: "Sum") -> bool:
        return self.number == other.number and self.terms == other.terms


def sum_of(value: Value) -> Sum:
    """Without looking into it, but for a constant that it adds."""
    value = resolved(value)
    if value.op == ops.CONSTANT:
        return Sum(value.type, {}, value.number)
    if value.op == ops.GLOBAL and value.symbol is not None:
        return Sum(value.type, {value.symbol: 1}, value.number)
    if value.op == ops.ADD and value.operands[1].op == ops.CONSTANT:
        left = resolved(value.operands[0])
        if left.op > ops.GLOBAL or left.op == ops.SLOT:
            return Sum(value.type, {left: 1}, value.operands[1].number)
    return Sum(value.type, {value: 1})


@final
class Prologue:
    """Code for the end of a preheader, which `finish` puts there."""

    def __init__(self, nest: Nest, block: Block, word_type: int) -> None:
        self.block = block
        self.home = nest.number_of(block)
        self.code = Builder(Function(nest.function.symbol, nest.function.signature), word_type)
        self.code.position = block.values[-1].position

    def compute(self, sum: Sum) -> Value:
        code, number = self.code, sum.number
        total: Value | None = None
        for term, count in sorted(sum.terms.items(), key=lambda pair: (pair[1] != 1, pair[1] < 0)):
            if isinstance(term, Symbol):
                part = address_of(term, sum.type)
                if count == 1:
                    part, number = code.offset(part, number), 0
            else:
                part = resolved(term)
            if total is None:
                total = code.with_number(ops.MULTIPLY, part, count)
            else:
                part = code.with_number(ops.MULTIPLY, part, abs(count))
                total = code.binary(ops.ADD if count > 0 else ops.SUBTRACT, total, part)
        return constant(sum.type, number) if total is None else code.offset(total, number)

    def finish(self) -> None:
        made = self.code.block.values
        for value in made:
            value.index = self.home
        self.block.values[-1:-1] = made
        made.clear()
