"""Classes of characters, and the scanning of names, blanks and strings."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64

from binutils.asm.errors import SourceError
from binutils.text import encode

_ESCAPES: Final = {"b": 8, "f": 12, "n": 10, "r": 13, "t": 9, "v": 11}
_IN_NAMES: Final = bytes([chr(code).isalnum() or chr(code) in "_.$" for code in range(128)])


def code_at(text: str, position: i64) -> i64:
    """The character's code, or 0 past the end."""
    return ord(text[position]) if position < len(text) else 0


def is_digit(code: i64) -> bool:
    return 48 <= code <= 57


def hex_digit(code: i64) -> i64:
    """Its value, or 16 if it is none."""
    if 48 <= code <= 57:
        return code - 48
    return (code | 32) - 87 if 97 <= code | 32 <= 102 else 16


def is_name_start(code: i64) -> bool:
    """A letter, `_`, `.`, `$`, or anything beyond ASCII."""
    return code > 127 or (_IN_NAMES[code] != 0 and not 48 <= code <= 57)


def name_end(text: str, position: i64) -> i64:
    """Where the run of name characters and digits at `position` ends."""
    length: i64 = len(text)
    in_names = _IN_NAMES
    while position < length:
        code: i64 = ord(text[position])
        if code <= 127 and not in_names[code]:
            break
        position += 1
    return position


def skip_blanks(text: str, position: i64) -> i64:
    length: i64 = len(text)
    while position < length:
        code: i64 = ord(text[position])
        if code > 32 or (code != 32 and not 9 <= code <= 13):
            break
        position += 1
    return position


def string_end(text: str, position: int) -> int:
    """The position after the string that opens at `position`, or -1 if it is not closed."""
    while True:
        position = text.find('"', position + 1)
        if position < 0:
            return -1
        before = position - 1
        while ord(text[before]) == 92:
            before -= 1
        if (position - before) % 2:
            return position + 1


def closed_string_end(text: str, position: int) -> int:
    end = string_end(text, position)
    if end < 0:
        raise SourceError("the string has no closing quote")
    return end


def escaped_code(letter: str) -> int:
    """What a backslash makes of one character."""
    return _ESCAPES.get(letter, ord(letter))


def unescape(body: str) -> bytes:
    """The bytes that the text between a string's quotes stands for."""
    raw = encode(body)
    if "\\" not in body:
        return raw
    data = BytesWriter()
    position: i64 = 0
    length: i64 = len(raw)
    while position < length:
        code: i64 = raw[position]
        position += 1
        if code == 92:
            code = raw[position]
            position += 1
            if is_digit(code):
                code -= 48
                end = min(position + 2, length)
                while position < end and is_digit(raw[position]):
                    code = code * 8 + raw[position] - 48
                    position += 1
            elif code == 120 or code == 88:
                code = 0
                while position < length and hex_digit(raw[position]) < 16:
                    code = code << 4 & 0xFF | hex_digit(raw[position])
                    position += 1
            else:
                code = escaped_code(chr(code))
        data.append(int(code & 0xFF))
    return data.getvalue()


def split_operands(text: str) -> list[str]:
    """Cut at the commas outside brackets and strings, and strip the parts. "" has none."""
    parts: list[str] = []
    start: i64 = 0
    position: i64 = 0
    depth: i64 = 0
    length: i64 = len(text)
    while position < length:
        code: i64 = ord(text[position])
        if code == 34:
            position = closed_string_end(text, position)
            continue
        if code == 40 or code == 91 or code == 123:
            depth += 1
        elif code == 41 or code == 93 or code == 125:
            depth -= 1
        elif code == 44 and depth <= 0:
            parts.append(text[start:position].strip())
            start = position + 1
        position += 1
    if length:
        parts.append(text[start:].strip())
    return parts
