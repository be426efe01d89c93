"""The operators, on 64-bit numbers and on expressions that still hold symbols."""

# Compiled by mypyc.

from typing import Final

from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Registers, Symbol

MASK: Final = 0xFFFFFFFFFFFFFFFF
ZERO: Final = Expr(0)
_BYTES: Final = [bytes([code]) for code in range(256)]
COMPARISONS: Final = frozenset(("==", "!=", "<", "<=", ">", ">="))


def wrap(number: int) -> int:
    """As a signed 64-bit number."""
    if -0x40000000 <= number <= 0x3FFFFFFFFFFFFFF:
        return number
    number &= MASK
    return number - MASK - 1 if number >> 63 else number


def little_endian(number: int, size: int) -> bytes:
    """The low bytes of a number of either sign."""
    if size == 1:
        return _BYTES[number & 0xFF]
    if number < 0 or number >> (8 * size):
        number &= (1 << (8 * size)) - 1
    return number.to_bytes(size, "little")


def calculate(operator: str, left: int, right: int) -> int:
    """The result is not yet wrapped. A true comparison is -1; `&&` and `||` give 1."""
    if operator == "+":
        return left + right
    if operator == "-":
        return left - right
    if operator == "*":
        return left * right
    if operator == "<<":
        return left << right if 0 <= right < 64 else 0
    if operator == ">>":
        return (left & MASK) >> right if 0 <= right < 64 else 0
    if operator == "&":
        return left & right
    if operator == "|":
        return left | right
    if operator == "^":
        return left ^ right
    if operator == "!":
        return left | ~right
    if operator == "/" or operator == "%":
        if not right:
            raise SourceError("division by zero")
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return quotient if operator == "/" else left - quotient * right
    if operator == "&&":
        return int(left != 0 and right != 0)
    if operator == "||":
        return int(left != 0 or right != 0)
    if left == right:
        return -int(operator in ("==", "<=", ">="))
    return -int(operator == "!=" or operator[0] == ("<" if left < right else ">"))


def known_distance(symbol: Symbol, minus: Symbol) -> int | None:
    """`symbol - minus`, if nothing of unknown size lies between the two labels."""
    if symbol is minus:
        return 0
    first, second = symbol.fragment, minus.fragment
    if first is None or second is None or first.run != second.run:
        return None
    return first.lead + symbol.offset - second.lead - minus.offset


def postpone(operator: str, left: Expr, right: Expr) -> Expr:
    """An operation to be done when more is known, as a nameless symbol."""
    symbol = Symbol("", True)
    symbol.definition = Expr(left.number, left.symbol, left.minus)
    symbol.operation = operator, Expr(right.number, right.symbol, right.minus)
    return Expr(0, symbol, None, left.modifier or right.modifier)


def add(left: Expr, right: Expr, sign: int) -> Expr:
    """`left + sign * right`, where `sign` is 1 or -1."""
    if left.modifier and right.modifier:
        raise SourceError("an expression can have only one relocation operator")
    registers = left.registers
    if right.registers is not None:
        if sign < 0:
            raise SourceError("a register cannot be subtracted")
        registers = right.registers if registers is None else registers + right.registers
        if len(registers) > 2:
            raise SourceError("an address can have at most two registers")
    modifier = left.modifier or right.modifier
    symbol, minus = left.symbol, left.minus
    added = right.symbol if sign > 0 else right.minus
    taken = right.minus if sign > 0 else right.symbol
    if (symbol is not None and added is not None) or (minus is not None and taken is not None):
        later = postpone("+" if sign > 0 else "-", left, right)
        return Expr(0, later.symbol, None, modifier, registers)
    number = wrap(left.number + sign * right.number)
    symbol, minus = added if symbol is None else symbol, taken if minus is None else minus
    return Expr(number, symbol, minus, modifier, registers)


def scale(value: Expr, factor: Expr) -> Expr:
    """The product of an expression that holds registers and a constant."""
    if not factor.is_constant or value.registers is None:
        raise SourceError("a register can only be multiplied by a constant")
    registers: Registers = tuple([(name, old * factor.number) for name, old in value.registers])
    if value.symbol is None and value.minus is None:
        return Expr(wrap(value.number * factor.number), None, None, value.modifier, registers)
    return Expr(0, postpone("*", value, factor).symbol, None, value.modifier, registers)
