"""The value of an `#if`. On every target `intmax_t` has 64 bits."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import Final, final

from compiler.preprocess.expander import Expander
from compiler.preprocess.quoted import character_value
from compiler.tokens import CHARACTER, END, IDENTIFIER, NUMBER, PUNCTUATOR, Token

MAX_NESTING: Final = 1000

_MASK: Final = (1 << 64) - 1
_SIGN: Final = 1 << 63
_LEVELS: Final = [
    ",",
    "?",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== !=",
    "< > <= >=",
    "<< >>",
    "+ -",
    "* / %",
]
_PRECEDENCE: Final = {text: level for level, row in enumerate(_LEVELS) for text in row.split()}
_UNARY_LEVEL: Final = len(_LEVELS)
_LENGTHS: Final = ("", "l", "L", "ll", "LL")


@final
class _Value:
    def __init__(self, number: int, is_unsigned: bool = False) -> None:
        if number < 0 or number > 1:
            number &= _MASK
            if not is_unsigned and number >= _SIGN:
                number -= _MASK + 1
        self.number = number
        self.is_unsigned = is_unsigned


@final
class Condition:
    """After its first error it reports no more, and is false."""

    def __init__(self, expander: Expander, directive: Token, has_include: Callable[[Token], bool]):
        self._expander = expander
        self._has_include = has_include
        self._token = directive
        self._previous = directive
        self._has_failed = False
        self._depth = 0

    def evaluate(self, tokens: list[Token]) -> bool:
        self._expander.push_fenced(tokens)
        self._advance()
        value = self._expression(0, True)
        if self._token.text == ")" or self._token.text == ":":
            self._fail(f"unmatched '{self._token.text}' in the condition")
        elif self._token.kind != END:
            self._fail(f"missing binary operator before token '{self._token.text}'")
        self._expander.drop_fence()
        return value.number != 0 and not self._has_failed

    def _advance(self, is_raw: bool = False) -> None:
        if self._token.kind != END:
            self._previous = self._token
        self._token = self._expander.next_raw() if is_raw else self._expander.next_expanded()

    def _fail(self, cause: str, token: Token | None = None) -> _Value:
        if not self._has_failed:
            place = token or (self._previous if self._token.kind == END else self._token)
            self._expander.reporter.error(place, cause)
        self._has_failed = True
        return _Value(0)

    def _expect(self, text: str) -> None:
        if self._token.text == text:
            self._advance()
        else:
            self._fail(f"missing '{text}' in the condition")

    def _expression(self, lowest: int, is_live: bool) -> _Value:
        """What is not live is parsed for its type alone."""
        self._depth += 1
        if self._depth > MAX_NESTING:
            cause = f"the condition is nested over {MAX_NESTING} deep"
            self._expander.reporter.fatal(self._previous, cause)
        left = self._operand(is_live)
        while (level := _PRECEDENCE.get(self._token.text, -1)) >= lowest:
            operator = self._token
            is_true = left.number != 0
            self._advance()
            if operator.text == "?":
                first = self._expression(0, is_live and is_true)
                self._expect(":")
                second = self._expression(level, is_live and not is_true)
                chosen = first if is_true else second
                left = _Value(chosen.number, first.is_unsigned or second.is_unsigned)
            elif operator.text == "&&" or operator.text == "||":
                is_decided = is_true == (operator.text == "||")
                right = self._expression(level + 1, is_live and not is_decided)
                left = _Value(int(is_true if is_decided else right.number != 0))
            else:
                right = self._expression(level + 1, is_live)
                if is_live and operator.text in "/%" and right.number == 0:
                    self._fail("division by zero in the condition", operator)
                left = _apply(operator.text, left, right)
        self._depth -= 1
        return left

    def _operand(self, is_live: bool) -> _Value:
        token = self._token
        if token.kind == PUNCTUATOR and token.text in ("(", "!", "-", "+", "~"):
            self._advance()
            value = self._expression(0 if token.text == "(" else _UNARY_LEVEL, is_live)
            if token.text == "(":
                self._expect(")")
            return _apply_unary(token.text, value)
        if token.kind == IDENTIFIER:
            value = self._name(token, is_live)
        elif token.kind == NUMBER:
            value = self._number(token.text)
        elif token.kind == CHARACTER:
            is_char_signed = self._expander.options.is_char_signed
            value = _Value(*character_value(self._expander.reporter, token, is_char_signed))
        elif token.kind == END:
            return self._fail(f"expected a value after '{self._previous.text}'")
        else:
            return self._fail(f"token '{token.text}' is not valid here in a condition")
        self._advance()
        return value

    def _name(self, token: Token, is_live: bool) -> _Value:
        if token.text == "defined":
            return self._defined()
        if token.text == "__has_include" or token.text == "__has_include_next":
            return _Value(int(self._has_include(token)))
        if is_live and not token.is_in_system_header():
            cause = f"'{token.text}' is not defined, evaluates to 0"
            self._expander.reporter.warn(token, "undef", cause)
        return _Value(0)

    def _defined(self) -> _Value:
        self._advance(True)
        is_enclosed = self._token.text == "("
        if is_enclosed:
            self._advance(True)
        if self._token.kind != IDENTIFIER:
            return self._fail("operator 'defined' requires an identifier")
        is_defined = self._token.text in self._expander.macros
        if is_enclosed:
            self._advance(True)
            if self._token.text != ")":
                return self._fail("missing ')' after 'defined'")
        return _Value(int(is_defined))

    def _number(self, text: str) -> _Value:
        digits = text.rstrip("uUlL")
        suffix = text[len(digits) :]
        length = suffix[1:] if suffix[:1] in "uU" else suffix[:-1] if suffix[-1] in "uU" else suffix
        is_octal = digits[0] == "0" and digits.isdigit()
        is_plain = digits.isascii() and "_" not in digits and "o" not in digits.lower()
        try:
            number = int(digits, 8 if is_octal else 0) if is_plain and length in _LENGTHS else -1
        except ValueError:
            number = -1
        if number < 0:
            return self._fail(f"'{text}' is not an integer constant")
        if number > _MASK:
            self._expander.reporter.warn(self._token, "", "integer constant is too large")
        return _Value(number, length != suffix or _SIGN <= number <= _MASK)


def _apply_unary(operator: str, value: _Value) -> _Value:
    if operator == "!":
        return _Value(int(value.number == 0))
    if operator == "-" or operator == "~":
        return _Value(-value.number if operator == "-" else ~value.number, value.is_unsigned)
    return value


def _apply(operator: str, left: _Value, right: _Value) -> _Value:
    if operator == ",":
        return right
    a, b = left.number, right.number
    if operator == "<<" or operator == ">>":
        count = min(abs(b), 64)
        return _Value(
            a << count if (operator == "<<") == (b >= 0) else a >> count, left.is_unsigned
        )
    is_unsigned = left.is_unsigned or right.is_unsigned
    if is_unsigned:
        a, b = a & _MASK, b & _MASK
    if operator[0] in "<>=!":
        relation = "<" if a < b else ">" if a > b else "="
        return _Value(int(a != b if operator == "!=" else relation in operator))
    return _Value(_arithmetic(operator, a, b), is_unsigned)


def _arithmetic(operator: str, a: int, b: int) -> int:
    if operator == "+" or operator == "-":
        return a + b if operator == "+" else a - b
    if operator == "*":
        return a * b
    if operator == "/" or operator == "%":
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else 0
        return quotient if operator == "/" else a - quotient * b
    return a & b if operator == "&" else a | b if operator == "|" else a ^ b
