"""Numbers and padding written straight into a buffer, for loops that print millions of lines."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter, write_i64_be
from mypy_extensions import i64

_HEX_DIGITS: Final = b"0123456789abcdef"
# Below this an integer fits a machine word in compiled code.
_SMALL: Final = 1 << 61


def write_hex(out: BytesWriter, value: int, width: i64 = 0, fill: int = 0x30) -> None:
    """Write a non-negative number in hexadecimal, padded on the left to `width`."""
    if value >= _SMALL:
        out.write((b"%x" % value).rjust(width, bytes([fill])))
        return
    word: i64 = value
    if fill == 0x30 and (width == 16 or (width == 8 and word >> 32 == 0)):
        if width == 16:
            write_i64_be(out, _eight_digits(word >> 32))
        write_i64_be(out, _eight_digits(word & 0xFFFFFFFF))
        return
    digits: i64 = 1
    while digits < 16 and word >> (digits << 2):
        digits += 1
    while width > digits:
        out.append(fill)
        width -= 1
    while digits:
        digits -= 1
        out.append(_HEX_DIGITS[(word >> (digits << 2)) & 15])


def _eight_digits(word: i64) -> i64:
    """The hexadecimal digits of 32 bits, as the bytes of one number."""
    word = (word | word << 16) & 0x0000FFFF0000FFFF
    word = (word | word << 8) & 0x00FF00FF00FF00FF
    word = (word | word << 4) & 0x0F0F0F0F0F0F0F0F
    letters = (word + 0x0606060606060606) >> 4 & 0x0101010101010101
    return word + 0x3030303030303030 + letters * 39


def write_hex_byte(out: BytesWriter, byte: i64) -> None:
    out.append(_HEX_DIGITS[byte >> 4])
    out.append(_HEX_DIGITS[byte & 15])


def write_decimal(out: BytesWriter, value: int, width: i64 = 0) -> None:
    """Write a non-negative number, padded on the left with spaces to `width`."""
    if value >= 10:
        write_decimal(out, value // 10, width - 1)
    else:
        write_spaces(out, width - 1)
    out.append(0x30 + value % 10)


def write_spaces(out: BytesWriter, count: i64) -> None:
    while count > 0:
        out.append(0x20)
        count -= 1
