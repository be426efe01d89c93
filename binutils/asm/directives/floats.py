"""Floating-point data, converted exactly, with ties rounded away from zero as GNU as does."""

import re
from functools import partial
from typing import NamedTuple

from binutils.asm.actions import Directive
from binutils.asm.assembler import Assembler
from binutils.asm.directives.data import Data
from binutils.asm.directives.space import repeat
from binutils.asm.errors import SourceError
from binutils.asm.parser import MAX_DIGITS


class Format(NamedTuple):
    exponent_bits: int
    fraction_bits: int
    has_integer_bit: bool = False

    @property
    def size(self) -> int:
        return (1 + self.exponent_bits + self.has_integer_bit + self.fraction_bits) // 8


HALF, BRAIN, SINGLE, DOUBLE = Format(5, 10), Format(8, 7), Format(8, 23), Format(11, 52)
EXTENDED = Format(15, 63, has_integer_bit=True)

_LARGEST_EXPONENT = 20_000  # Beyond every format, in either base.
_DECIMAL = r"([0-9]*)\.?([0-9]*)(?:e([-+]?[0-9]+))?"
_HEXADECIMAL = r"0x([0-9a-f]*)\.?([0-9a-f]*)p([-+]?[0-9]+)"


def encode_float(text: str, form: Format) -> bytes:
    """A number like `-1.5e3`, `0f1.5`, `0x1.8p3`, `inf` or `nan`; or its bytes, like `0f:3f80`."""
    word = "".join(text.lower().split())
    if len(word) > 20 * MAX_DIGITS:
        raise SourceError(f"a floating-point number can have at most {20 * MAX_DIGITS} digits")
    if word[:1] == "0" and word[1:2].isalpha() and not re.fullmatch(_HEXADECIMAL, word):
        word = word[2:]
    if word.startswith(":"):
        return _given_bytes(word[1:].replace("_", ""), form)
    is_negative = word.startswith("-")
    exponent, fraction = _magnitude(word[1:] if word[:1] in "+-" else word, form, text)
    bits = is_negative << form.exponent_bits | exponent
    if form.has_integer_bit:
        bits = bits << 1 | (exponent > 0)
    return (bits << form.fraction_bits | fraction).to_bytes(form.size, "little")


def _given_bytes(digits: str, form: Format) -> bytes:
    if not re.fullmatch("[0-9a-f]*", digits) or len(digits) > 2 * form.size:
        raise SourceError(f"expected up to {2 * form.size} hexadecimal digits after ':'")
    return bytes.fromhex(digits.ljust(2 * form.size, "0"))[::-1]


def _magnitude(word: str, form: Format, text: str) -> tuple[int, int]:
    """The exponent and fraction fields."""
    top, full = (1 << form.exponent_bits) - 1, (1 << form.fraction_bits) - 1
    special = {"inf": 0, "infinity": 0, "nan": full, "qnan": full, "snan": full >> 1}
    if word in special:
        return top, special[word]
    numerator, denominator = _ratio(word, text)
    if not numerator:
        return 0, 0
    bias = top >> 1
    power = numerator.bit_length() - denominator.bit_length()
    power -= (numerator << max(-power, 0)) < (denominator << max(power, 0))
    power = max(power, 1 - bias)
    shift = form.fraction_bits + 1 - power
    doubled = (numerator << max(shift, 0)) // (denominator << max(-shift, 0))
    # A carry out of the fraction, or the leading 1 of a normal number, adds to the exponent.
    fields = (power + bias - 1 << form.fraction_bits) + (doubled + 1 >> 1)
    if not 0 < fields < top << form.fraction_bits:
        raise SourceError(f"{text} is too {'large' if fields else 'small'} for {form.size} bytes")
    return fields >> form.fraction_bits, fields & full


def _ratio(word: str, text: str) -> tuple[int, int]:
    is_hexadecimal = word.startswith("0x")
    match = re.fullmatch(_HEXADECIMAL if is_hexadecimal else _DECIMAL, word)
    if not match or len(match[3] or "") > MAX_DIGITS:
        raise SourceError(f"'{text}' is not a floating-point number")
    digits = match[1] + match[2]
    radix, base, step = (16, 2, 4) if is_hexadecimal else (10, 10, 1)
    number = 0
    for start in range(0, len(digits), MAX_DIGITS):
        chunk = digits[start : start + MAX_DIGITS]
        number = number * radix ** len(chunk) + int(chunk, radix)
    reach = _LARGEST_EXPONENT + step * len(digits)
    power = max(-reach, min(int(match[3] or 0) - step * len(match[2]), reach))
    return number * base ** max(power, 0), base ** max(-power, 0)


def _check(asm: Assembler, form: Format) -> None:
    if form is EXTENDED and not asm.target.has_extended_floats:
        raise SourceError("this machine has no 80-bit floating-point numbers")


def floats(form: Format, asm: Assembler, operands: str) -> Data | None:
    _check(asm, form)
    if not operands:
        return None
    return Data(b"".join(encode_float(text.strip(), form) for text in operands.split(",")))


def _block(form: Format, asm: Assembler, operands: str) -> None:
    _check(asm, form)
    parser = asm.parser(operands)
    count = parser.expression()
    parser.expect(",")
    repeat(asm, count, encode_float(parser.rest(), form))


DIRECTIVES: dict[str, Directive] = {
    **dict.fromkeys((".float", ".single", ".ffloat", ".dc.s"), partial(floats, SINGLE)),
    **dict.fromkeys((".double", ".dfloat", ".dc.d"), partial(floats, DOUBLE)),
    **dict.fromkeys((".tfloat", ".dc.x"), partial(floats, EXTENDED)),
    **dict.fromkeys((".hfloat", ".float16"), partial(floats, HALF)),
    ".bfloat16": partial(floats, BRAIN),
    ".dcb.s": partial(_block, SINGLE),
    ".dcb.d": partial(_block, DOUBLE),
    ".dcb.x": partial(_block, EXTENDED),
}
