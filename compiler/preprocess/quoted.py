"""The values of string literals and character constants, for directives and expressions alike."""

import re

from binutils.text import decode, encode
from compiler.diagnostics import Reporter
from compiler.tokens import Token

_SIZES = {"": 1, "u8": 1, "u": 2, "U": 4, "L": 4}
_ESCAPE = r"(?s)(\\(?:[0-7]{1,3}|x[0-9a-fA-F]*|u[0-9a-fA-F]{0,4}|U[0-9a-fA-F]{0,8}|.))"
_NAMED = dict(zip("abefnrtvE\\'\"?({[%", "\a\b\x1b\f\n\r\t\v\x1b\\'\"?({[%", strict=True))


def prefix_of(token: Token) -> str:
    return token.text[: token.text.index(token.text[-1])]


def contents(reporter: Reporter, token: Token, size: int = 1) -> bytes:
    """What stands between the quotes, in characters of this size."""
    text = token.text[len(prefix_of(token)) + 1 : -1]
    pieces = re.split(_ESCAPE, text) if "\\" in text else [text]
    return b"".join(
        (_escaped if index % 2 else _encoded)(reporter, token, piece, size)
        for index, piece in enumerate(pieces)
    )


def string_value(reporter: Reporter, token: Token) -> str:
    return decode(contents(reporter, token))


def character_value(reporter: Reporter, token: Token, is_char_signed: bool) -> tuple[int, bool]:
    """The number, and whether `#if` takes it as unsigned."""
    prefix = prefix_of(token)
    size = _SIZES[prefix]
    data = contents(reporter, token, size)
    if not data:
        reporter.error(token, "empty character constant")
    elif len(data) > size and not token.is_in_system_header():
        if prefix or len(data) > 4:
            reporter.warn(token, "", "character constant too long for its type")
        else:
            reporter.warn(token, "multichar", "multi-character character constant")
    if not prefix and len(data) > 1:
        return int.from_bytes(data[-4:].rjust(4, b"\0"), signed=True), False
    is_signed = prefix == "L" if prefix else is_char_signed
    return int.from_bytes(data[-size:], "little", signed=is_signed), not is_signed


def _encoded(reporter: Reporter, token: Token, text: str, size: int) -> bytes:
    if size == 1:
        return encode(text)
    try:
        return text.encode("utf-16-le" if size == 2 else "utf-32-le")
    except UnicodeEncodeError:
        reporter.error(token, "a wide literal holds bytes that are not UTF-8")
        return bytes(size)


def _escaped(reporter: Reporter, token: Token, escape: str, size: int) -> bytes:
    letter = escape[1]
    if letter in "01234567x":
        return _numeric(reporter, token, escape, size)
    if letter in "uU":
        return _encoded(reporter, token, _universal(reporter, token, escape), size)
    if letter not in _NAMED:
        reporter.tolerate(token, "", f"unknown escape sequence: '{escape}'")
    return _encoded(reporter, token, _NAMED.get(letter, letter), size)


def _numeric(reporter: Reporter, token: Token, escape: str, size: int) -> bytes:
    name, base, digits = ("hex", 16, escape[2:]) if escape[1] == "x" else ("octal", 8, escape[1:])
    if not digits:
        reporter.error(token, "\\x used with no following hex digits")
    value = int(digits or "0", base)
    if value >> size * 8:
        reporter.tolerate(token, "", f"{name} escape sequence out of range")
    return (value & (1 << size * 8) - 1).to_bytes(size, "little")


def _universal(reporter: Reporter, token: Token, escape: str) -> str:
    if len(escape) < (6 if escape[1] == "u" else 10):
        reporter.error(token, f"incomplete universal character name {escape}")
        return "?"
    code = int(escape[2:], 16)
    if code > 0x10FFFF or 0xD800 <= code < 0xE000 or (code < 0xA0 and chr(code) not in "$@`"):
        reporter.error(token, f"{escape} is not a valid universal character")
        return "?"
    return chr(code)
