"""An operand's text, taken apart as far as is possible without knowing the instruction."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from binutils.arch.riscv.registers import float_names, integer_names, series
from binutils.asm.characters import is_digit, name_end, split_operands
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

NO_REGISTER: Final = -1
_MOST_REMEMBERED: Final = 1 << 16


def _registers() -> dict[str, int]:
    numeric = series("x") + series("f") + series("v")
    numbers = {name: number for number, name in enumerate(numeric)}
    for number, name in enumerate(integer_names() + float_names()):
        numbers[name] = number
    numbers["fp"] = numbers["s0"]
    return numbers


# The kind of the field that holds a register, times 32, plus the register's number.
REGISTERS: Final = _registers()


@final
class Operand:
    """A register may also be a symbol's name, so an expression is parsed only when asked for."""

    def __init__(self, text: str, register: i64, value: Expr | None) -> None:
        self.text = text
        self.register = register
        self.value = value
        self.base: i64 = NO_REGISTER
        self.offset: Operand | None = None  # What stands before the base, if anything.


def register_operand(number: int) -> Operand:
    return Operand("", number, None)


def number_operand(number: int) -> Operand:
    return Operand("", NO_REGISTER, Expr(number))


@final
class OperandReader:
    def __init__(self, asm: Assembler) -> None:
        self._asm = asm
        # Those that hold no symbol, by their text with any blanks around it.
        self._known: dict[str, Operand] = {}
        self._is_plain = True

    def read_all(self, text: str) -> list[Operand]:
        if not text:
            return []
        if '"' in text:
            return [self._read(part) for part in split_operands(text)]
        return [self._read(part) for part in text.split(",")]

    def _read(self, text: str) -> Operand:
        operand = self._known.get(text)
        if operand is None:
            self._is_plain = True
            operand = self._read_afresh(text.strip())
            if self._is_plain and len(self._known) < _MOST_REMEMBERED:
                self._known[text] = operand
        return operand

    def _read_afresh(self, text: str) -> Operand:
        opening = text.rfind("(") if text.endswith(")") else -1
        if opening >= 0:
            before = text[:opening].rstrip()
            # In `%lo(s1)`, s1 is a symbol.
            if not (before.startswith("%") and name_end(before, 1) == len(before)):
                base = self._register(text[opening + 1 : -1].strip())
                if base != NO_REGISTER:
                    operand = Operand(text, NO_REGISTER, None)
                    operand.base = base
                    if before:
                        operand.offset = self._simple(before)
                    else:
                        self._is_plain = False
                    return operand
        return self._simple(text)

    def _simple(self, text: str) -> Operand:
        if _is_decimal(text):
            return Operand(text, NO_REGISTER, Expr(int(text)))
        register = self._register(text)
        if register == NO_REGISTER:
            self._is_plain = False
        return Operand(text, register, None)

    def _register(self, text: str) -> i64:
        number = REGISTERS.get(text, NO_REGISTER)
        if number == NO_REGISTER and len(text) <= 4:
            number = REGISTERS.get(text.lower(), NO_REGISTER)
            if number != NO_REGISTER:
                self._is_plain = False
                return NO_REGISTER if self.is_equated(text) else number
        return number

    def is_equated(self, name: str) -> bool:
        """A name in upper case is a register or a CSR only until it is given a value."""
        self._asm.volatile = True
        symbol = self._asm.symbols.by_name.get(name)
        return symbol is not None and symbol.definition is not None

    def value(self, operand: Operand) -> Expr:
        """Its expression. An operator such as `%hi` becomes the modifier of all of it."""
        value = operand.value
        if value is None:
            value = self.parse(operand.text)
            if operand.register == NO_REGISTER:
                operand.value = value
        return value

    def parse(self, text: str) -> Expr:
        asm = self._asm
        operator = ""
        percent = text.find("%")
        if percent >= 0 and not text[:percent].strip("( \t"):
            end = name_end(text, percent + 1)
            operator, text = text[percent:end].lower(), text[:percent] + text[end:]
        parser = asm.parser(text)
        value = parser.expression()
        if parser.accept("("):
            raise SourceError(f"expected a register and ')' after '(', not '{parser.rest()}'")
        parser.finish()
        symbol = value.symbol
        if symbol is not None and symbol.definition is not None:
            asm.volatile = True
            resolved = asm.resolve(value)
            if resolved.is_constant:
                value = resolved
        return value.modified(operator) if operator else value


def _is_decimal(text: str) -> bool:
    length = len(text)
    start = 1 if length > 1 and ord(text[0]) == 45 else 0
    if not 0 < length < 18 or (ord(text[start]) == 48 and length > 1):
        return False
    for at in range(start, length):  # noqa: SIM110
        if not is_digit(ord(text[at])):
            return False
    return True
