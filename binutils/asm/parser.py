"""A cursor over a statement's operands, which reads names, strings and expressions."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from binutils.asm import arithmetic
from binutils.asm.arithmetic import ZERO, calculate, known_distance, wrap
from binutils.asm.characters import (
    closed_string_end,
    code_at,
    hex_digit,
    is_digit,
    is_name_start,
    name_end,
    skip_blanks,
    unescape,
)
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr
from binutils.text import decode

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

MAX_NESTING: Final = 200  # Parentheses, unary operators and rises in precedence.
MAX_DIGITS: Final = 1000

# As in GNU as, and unlike C: shifts bind like products, and `&` tighter than `+`.
_RANKS: Final = {
    operator: rank + 1
    for rank, operators in enumerate(
        ["||", "&&", "== != <> < <= > >=", "+ -", "| & ^ ! !!", "* / % << >>"]
    )
    for operator in operators.split()
}
_SYNONYMS: Final = {"<>": "!=", "!!": "^"}
_MINUS_ONE: Final = Expr(-1)
_SECTION_OPERATORS: Final = (".sizeof.", ".startof.")  # Of names that the linker defines.


@mypyc_attr(allow_interpreted_subclasses=True)
class Dialect:
    """A machine's additions to expressions. The hooks move `parser.position` past what they use."""

    def __init__(self) -> None:
        # Binary operators that are words, in lower case, like {"shl": "<<"}.
        self.word_operators: dict[str, str] = {}

    def primary(self, parser: Parser) -> Expr | None:
        """Gets the first look at each operand, after blanks: `%eax`, `%hi(x)`, `[`, `OFFSET`."""
        return None

    def suffix(self, parser: Parser, value: Expr) -> Expr:
        """Gets the text after each operand, before blanks: `@PLT`, `[rax]`."""
        return value


@final
class Parser:
    """Every method skips leading blanks, and raises SourceError if what it wants is not there."""

    def __init__(self, asm: Assembler, text: str, dialect: Dialect) -> None:
        self.asm = asm
        self.text = text
        self.position: i64 = 0
        self.dialect = dialect
        self.is_wide = False  # Numbers keep all their bits, for `.octa`.
        self.cuts_numbers = False  # One that is too big is no error.
        self.depth = 0

    def peek(self) -> i64:
        """The code of the next character, or 0 at the end."""
        code = code_at(self.text, self.position)
        if code > 32 or code == 0:
            return code
        self.position = skip_blanks(self.text, self.position)
        return code_at(self.text, self.position)

    def at_end(self) -> bool:
        return self.peek() == 0 and self.position >= len(self.text)

    def accept(self, character: str) -> bool:
        if self.peek() != ord(character):
            return False
        self.position += 1
        return True

    def expect(self, character: str) -> None:
        if not self.accept(character):
            raise self.expected(f"'{character}'")

    def expected(self, what: str) -> SourceError:
        rest = self.text[self.position :].strip()
        return SourceError(f"expected {what} " + (f"before '{rest}'" if rest else "at the end"))

    def rest(self) -> str:
        """Take all that is left."""
        rest = self.text[self.position :].strip()
        self.position = len(self.text)
        return rest

    def finish(self) -> None:
        if not self.at_end():
            raise SourceError(f"unexpected '{self.rest()}'")

    def word(self) -> str:
        """Take a run of letters, digits, `_`, `.` and `$`, which may be empty."""
        start = skip_blanks(self.text, self.position)
        self.position = name_end(self.text, start)
        return self.text[start : self.position]

    def name(self) -> str:
        """A symbol's name, plain or in quotes."""
        code = self.peek()
        if is_name_start(code):
            return self.word()
        if code != 34:
            raise self.expected("a name")
        name = self._quoted()
        if not name or "\0" in name:
            raise SourceError("a symbol's name cannot be empty or hold a NUL")
        if "\\" in name:
            return "\\".join([part.replace('\\"', '"') for part in name.split("\\\\")])
        return name

    def _quoted(self) -> str:
        start = self.position
        self.position = closed_string_end(self.text, start)
        return self.text[start + 1 : self.position - 1]

    def data(self) -> bytes:
        """A string in quotes, as bytes."""
        if self.peek() != 34:
            raise self.expected("a string in quotes")
        return unescape(self._quoted())

    def string(self) -> str:
        """A string in quotes, as text."""
        return decode(self.data())

    def constant(self) -> int:
        """An expression whose value must be known now."""
        return self.asm.constant(self.expression())

    def expression(self) -> Expr:
        """The longest expression at the cursor: of `8+x(%rax)` it takes `8+x`."""
        return self._operations(self.operand(), 1)

    def _operations(self, left: Expr, lowest: int) -> Expr:
        while True:
            start = self.position
            operator = self._operator()
            rank = _RANKS[operator] if operator else 0
            if rank < lowest:
                self.position = start
                return left
            self.depth += 1
            right = self._operations(self.operand(), rank + 1)
            self.depth -= 1
            left = self.combine(_SYNONYMS.get(operator, operator), left, right)

    def _operator(self) -> str:
        code = self.peek()
        if code == 0 or code == 44 or code == 40 or code == 41:
            return ""
        if is_name_start(code):
            return self.dialect.word_operators.get(self.word().lower(), "")
        first = self.text[self.position]
        self.position += 1
        if code != 43 and code != 45 and self.peek() != 0:
            pair = first + self.text[self.position]
            if pair in _RANKS:
                self.position += 1
                return pair
        return first if first in _RANKS else ""

    def operand(self) -> Expr:
        """One operand with its unary operators and its suffixes."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise SourceError(f"the expression is nested over {MAX_NESTING} levels deep")
        code = self.peek()
        value = self.dialect.primary(self)
        if value is None:
            value = self._primary(code)
        value = self.dialect.suffix(self, value)
        self.depth -= 1
        return value

    def _primary(self, code: i64) -> Expr:
        if is_digit(code):
            number = self._small_number()
            return Expr(number) if number >= 0 else self._number(self.word())
        if is_name_start(code) or code == 34:
            name = self.name()
            if code == 46 and len(name) == 1:
                return self.asm.dot()
            if code == 46 and ord(name[-1]) == 46 and name.lower() in _SECTION_OPERATORS:
                self.expect("(")
                name = name.lower() + self.name()
                self.expect(")")
            return self.asm.reference(name)
        if code == 40 or code == 91:
            self.position += 1
            value = self.expression()
            self.expect(")" if code == 40 else "]")
            return value
        if self.accept("-"):
            return self.combine("-", ZERO, self.operand())
        if self.accept("~"):
            return self.combine("^", self.operand(), _MINUS_ONE)
        if self.accept("!"):
            return self.combine("-", ZERO, self.combine("==", self.operand(), ZERO))
        if self.accept("+"):
            return self.operand()
        raise self.expected("an expression")

    def _small_number(self) -> i64:
        """Quickly take a short decimal or `0x` number. For anything else, -1."""
        text, start = self.text, self.position
        end = name_end(text, start)
        base: i64 = 10
        if end - start > 1 and ord(text[start]) == 48:
            if end - start == 2 or ord(text[start + 1]) != 120:
                return -1
            base, start = 16, start + 2
        if end - start > 15:
            return -1
        number: i64 = 0
        for position in range(start, end):
            digit = hex_digit(ord(text[position]))
            if digit >= base:
                return -1
            number = number * base + digit
        self.position = end
        return number

    def _number(self, word: str) -> Expr:
        if len(word) > MAX_DIGITS:
            raise SourceError(f"a number can have at most {MAX_DIGITS} digits")
        last = ord(word[-1])
        if (last == 98 or last == 102 or last == 36) and word.isascii() and word[:-1].isdigit():
            return self.asm.numbered_reference(int(word[:-1]), word[-1])
        if (last == 104 or last == 72) and self.asm.is_flat:
            word = "0x" + word[:-1]  # Users of keystone write `0FFh`.
        number = read_integer(word)
        if self.is_wide:
            return Expr(number)
        if len(word) > 18 and number >> 64:
            if not self.cuts_numbers:
                raise SourceError(f"the number {word} does not fit in 64 bits")
            self.asm.warn(f"the number {word} is cut to 64 bits")
        return Expr(wrap(number))

    def combine(self, operator: str, left: Expr, right: Expr) -> Expr:
        """`left operator right`, worked out as far as it can be now."""
        if left.is_constant and right.is_constant:
            if not right.number and (operator == "/" or operator == "%"):
                self.asm.warn("division by zero; dividing by 1 instead")
                right = Expr(1)
            elif (operator == "<<" or operator == ">>") and not 0 <= right.number < 64:
                self.asm.warn(f"a shift by {right.number} gives 0; the count must be from 0 to 63")
            number = calculate(operator, left.number, right.number)
            modifier = left.modifier or right.modifier
            return Expr(number if self.is_wide else wrap(number), None, None, modifier)
        if operator == "+" or operator == "-":
            return self._fold(arithmetic.add(left, right, 1 if operator == "+" else -1))
        if left.registers is not None or right.registers is not None:
            return _combine_registers(operator, left, right)
        self.asm.volatile = True
        return arithmetic.postpone(operator, left, right)

    def _fold(self, value: Expr) -> Expr:
        symbol, minus = value.symbol, value.minus
        if symbol is None or minus is None:
            return value
        distance = known_distance(symbol, minus)
        if distance is not None and self.asm.target.folds(symbol, minus):
            return Expr(wrap(value.number + distance), None, None, value.modifier, value.registers)
        if symbol.fragment is None or minus.fragment is None:
            # The same text may fold once both are defined.
            self.asm.volatile = True
        return value


def _combine_registers(operator: str, left: Expr, right: Expr) -> Expr:
    if operator == "==" or operator == "!=":
        return Expr(-int((left.registers == right.registers) == (operator == "==")))
    if operator == "<<" and right.is_constant:
        return arithmetic.scale(left, Expr(calculate("<<", 1, right.number)))
    if operator != "*":
        raise SourceError(f"'{operator}' cannot be applied to a register")
    if left.registers is None:
        return arithmetic.scale(right, left)
    return arithmetic.scale(left, right)


def read_integer(word: str) -> int:
    """Decimal, `0x`, `0b` or octal with a leading 0. C's suffixes `U` and `L` are passed over."""
    digits, base = word, 10
    if ord(word[-1]) > 70:
        digits = digits.rstrip("lL").removesuffix("u").removesuffix("U")
    if ord(word[0]) == 48 and len(digits) > 1:
        letter = ord(digits[1]) | 32
        base = 16 if letter == 120 else 2 if letter == 98 else 8
    try:
        if base == 16 and digits.count("_") == 3:
            # Four words of 32 bits, for `.octa`.
            return int("".join([part.zfill(8) for part in digits[2:].split("_")]), 16)
        if digits.isascii() and "_" not in digits and (base != 8 or digits.isdigit()):
            return int(digits, base)
    except ValueError:
        pass
    raise SourceError(f"'{word}' is not a valid {'octal ' * (base == 8)}number")
