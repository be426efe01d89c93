"""The values of the character constants and strings that directives take."""

import re

from binutils.text import decode, encode
from compiler.options import CompileOptions
from compiler.tokens import Token

_ELEMENT = r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5})|(.))|(.)"
_NAMED = dict(zip("abeEfnrtv", "\a\b\x1b\x1b\f\n\r\t\v", strict=True))


def _units(body: str, is_wide: bool) -> list[int]:
    units = []
    for octal, hexadecimal, universal, escaped, plain in re.findall(_ELEMENT, body):
        if octal or hexadecimal:
            units.append(int(octal, 8) if octal else int(hexadecimal, 16))
        elif universal:
            character = chr(int(universal[1:], 16))
            units += [ord(character)] if is_wide else character.encode(errors="replace")
        else:
            character = plain or _NAMED.get(escaped, escaped)
            units += [ord(character)] if is_wide else encode(character)
    return units


def string_value(token: Token) -> str:
    return decode(bytes(unit & 0xFF for unit in _units(token.text[1:-1], False)))


def character_value(token: Token, options: CompileOptions) -> tuple[int | None, bool]:
    """The number, or None for `''`, and whether it is unsigned."""
    prefix, _, body = token.text[:-1].partition("'")
    units = _units(body, bool(prefix))
    if not units:
        return None, False
    if prefix:
        raw = (units[-1] & 0xFFFFFFFF).to_bytes(4)[2 * (prefix == "u") :]
        is_signed = prefix == "L"
    else:
        raw = bytes(unit & 0xFF for unit in units[-4:])
        is_signed = len(raw) > 1 or options.is_char_signed
        raw = raw.rjust(4, b"\0") if len(raw) > 1 else raw
    return int.from_bytes(raw, signed=is_signed), not is_signed
