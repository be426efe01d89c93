"""The values and types of numbers, characters and strings."""

# Compiled by mypyc.

from typing import Final, final

from binutils.text import decode
from compiler import floats
from compiler.ir.model import Datum
from compiler.parse import syntax
from compiler.preprocess.quoted import character_value, contents, prefix_of
from compiler.sema.context import Context
from compiler.sema.nodes import constant, variable
from compiler.sema.tree import STATIC, Entity, Expression
from compiler.sema.types import CType, array_of
from compiler.tokens import Token

_DECIMAL: Final = "0123456789"
_HEXADECIMAL: Final = "0123456789abcdefABCDEF"
_LENGTHS: Final = {"": 3, "l": 4, "L": 4, "ll": 5, "LL": 5}  # The least rank for each suffix.
_LONGEST_INTEGER: Final = 200  # Digits before these cannot reach the low bits that are kept.


def _skip(text: str, start: int, characters: str) -> int:
    while start < len(text) and text[start] in characters:
        start += 1
    return start


def number(context: Context, token: Token) -> Expression:
    known = context.numbers.get(token.text)
    if known is not None:
        return constant(known.type, known.number, token)
    count = len(context.reporter.messages)
    text = token.text
    prefix = text[:2].lower()
    base = 16 if prefix == "0x" else 2 if prefix == "0b" else 10
    start = 0 if base == 10 else 2
    end = _skip(text, start, _HEXADECIMAL if base == 16 else _DECIMAL)
    if base != 2 and end < len(text) and text[end] in (".pP" if base == 16 else ".eE"):
        result = _floating(context, token, start, end)
    elif end == start:
        result = context.invalid(token, f'invalid suffix "{text[1:]}" on integer constant')
    else:
        base = 8 if base == 10 and text[0] == "0" else base
        result = _integer(context, token, base, text[start:end], text[end:])
    if count == len(context.reporter.messages):
        context.numbers[text] = result
    return result


def _bad_suffix(context: Context, token: Token, suffix: str, kind: str) -> Expression:
    if suffix.lower().strip("ulf0123468x") in ("i", "j"):
        return context.invalid(token, "complex numbers are not supported")
    return context.invalid(token, f'invalid suffix "{suffix}" on {kind} constant')


def _integer(context: Context, token: Token, base: int, digits: str, suffix: str) -> Expression:
    length = suffix.strip("uU")
    if length not in _LENGTHS or len(suffix) > len(length) + 1:
        return _bad_suffix(context, token, suffix, "integer")
    if base < 10 and int(max(digits)) >= base:
        name = "octal" if base == 8 else "binary"
        return context.invalid(token, f'invalid digit "{max(digits)}" in {name} constant')
    value = int(digits[-_LONGEST_INTEGER:], base)
    if value >> 64 or digits[:-_LONGEST_INTEGER].strip("0"):
        context.tolerate(token, "", "integer constant is too large for its type")
        value &= (1 << 64) - 1
    types = context.types
    is_unsigned = suffix != length
    for index in range(_LENGTHS[length] - 1, 5):
        if not is_unsigned and value <= types.signed[index].highest():
            return constant(types.signed[index], value, token)
        may_be_unsigned = base != 10 or (index >= 3 and context.options.standard == 1989)
        if (is_unsigned or may_be_unsigned) and value <= types.unsigned[index].highest():
            return constant(types.unsigned[index], value, token)
    context.tolerate(token, "", "integer constant is so large that it is unsigned")
    widest = types.signed[5 if types.word == 8 else 4]
    return constant(widest, widest.wrap(value), token)


def _floating(context: Context, token: Token, start: int, point: int) -> Expression:
    text, is_hexadecimal = token.text, start > 0
    end = point
    if text[point] == ".":
        end = _skip(text, point + 1, _HEXADECIMAL if is_hexadecimal else _DECIMAL)
    fraction = text[point + 1 : end]
    digits = text[start:point] + fraction
    if not digits:
        return context.invalid(token, "no digits in hexadecimal floating constant")
    exponent = 0
    if text[end : end + 1].lower() == ("p" if is_hexadecimal else "e"):
        sign = text[end + 1 : end + 2]
        first = end + 2 if sign in ("+", "-") else end + 1
        end = _skip(text, first, _DECIMAL)
        if end == first:
            return context.invalid(token, "exponent has no digits")
        exponent = int(text[first:end].lstrip("0")[:12] or "0") * (-1 if sign == "-" else 1)
    elif is_hexadecimal:
        return context.invalid(token, "hexadecimal floating constants require an exponent")
    type = floating_type(context, text[end:])
    if type is None:
        return _bad_suffix(context, token, text[end:], "floating")
    if is_hexadecimal:
        bits = floats.from_integer(type.ir_type, int(digits, 16), exponent - 4 * len(fraction))
    else:
        bits = floats.from_decimal(type.ir_type, digits, exponent - len(fraction))
    if not floats.is_finite(type.ir_type, bits):
        context.warn(token, "overflow", f"floating constant exceeds range of '{type.name}'")
    elif bits == 0 and digits.strip("0"):
        context.warn(token, "overflow", "floating constant truncated to zero")
    return constant(type, bits, token)


def floating_type(context: Context, suffix: str) -> CType | None:
    """The type that a suffix names, on a constant or on a built-in function."""
    types, letter = context.types, suffix[:1].lower()
    if len(suffix) > 1:
        return types.interchange.get(f"_Float{suffix[1:]}") if letter == "f" else None
    if letter == "" or letter == "d":
        return types.double
    if letter == "q":
        return types.float128
    return types.float if letter == "f" else types.long_double if letter == "l" else None


def _character_type(context: Context, prefix: str) -> CType:
    types = context.types
    if prefix == "" or prefix == "u8":
        return types.char
    return types.wchar_t if prefix == "L" else types.unsigned[1 if prefix == "u" else 2]


def character(context: Context, token: Token) -> Expression:
    prefix = prefix_of(token)
    type = _character_type(context, prefix) if prefix else context.types.int
    value, _ = character_value(context.reporter, token, context.options.is_char_signed)
    return constant(type, type.wrap(value), token)


@final
class Text:
    """A string literal's bytes, without the final null."""

    def __init__(self, data: bytes, element: CType) -> None:
        self.data = data
        self.element = element


def text_of(context: Context, node: syntax.StringLiteral) -> Text:
    prefix = ""
    for piece in node.pieces:
        own = prefix_of(piece)
        if own and prefix and own != prefix:
            context.error(piece, "unsupported non-standard concatenation of string literals")
        prefix = prefix or own
    element = _character_type(context, prefix)
    pieces = [contents(context.reporter, each, element.size) for each in node.pieces]
    return Text(b"".join(pieces), element)


def plain_text(context: Context, node: syntax.StringLiteral) -> str:
    """For a message, an attribute or the assembler."""
    text = text_of(context, node)
    if text.element.size > 1:
        context.error(node.token, "a wide string is invalid in this context")
    return decode(text.data)


def text_in(expression: Expression) -> Text | None:
    """If it is a string literal, however that was chosen."""
    entity = expression.entity
    if entity is None or entity.datum is None or not entity.name.startswith(".Lstring"):
        return None
    return Text(entity.datum.pieces[0][1][: -entity.type.base.size], entity.type.base)


def string_object(context: Context, text: Text, token: Token) -> Expression:
    """Equal strings share one array."""
    element = text.element
    key = (text.data, element.name)
    entity = context.strings.get(key)
    if entity is None:
        null = bytes(element.size)
        type = array_of(element.plain, len(text.data) // element.size + 1)
        entity = context.strings[key] = Entity(STATIC, context.unique(".Lstring"), type, token)
        entity.is_defined = True
        datum = entity.datum = Datum(context.symbol_of(entity), type.size)
        datum.pieces.append((0, text.data + null))
        datum.is_constant = True
        datum.string_unit = 0 if null in text.data else element.size
    context.use(entity)
    expression = variable(entity, token)
    if element.qualifiers:
        expression.type = entity.type.qualified(element.qualifiers)
    return expression
