"""A message as GCC lays it out: the includes, the place, the line with a caret, the macros."""

from unicodedata import combining, east_asian_width

from binutils.text import encode, escape
from compiler.tokens import Token

_TAB_WIDTH = 8
_CONTEXT = 120  # Of a longer line, this many characters are shown on each side of the caret.
_MAX_EXPANSIONS = 10
_MAX_MEASURED = 4096  # Further along a line, every character counts as one column.


def lay_out(severity: str, token: Token, cause: str, option: str = "") -> str:
    # What is wrong in a system header's macro is shown where that macro is used.
    while token.origin is not None and (token.is_in_system_header() or _is_made_up(token)):
        token = token.origin
    lines = _includes(token) if severity != "note" else []
    lines += _located(token, f"{severity}: {cause}" + (option and f" [{option}]"))
    uses = []
    while token.origin is not None:
        token = token.origin
        uses.append(token)
    del uses[_MAX_EXPANSIONS - 1 : -1]
    for use in uses:
        lines += _located(use, f"note: in expansion of macro '{use.text}'")
    return "\n".join(lines)


def _is_made_up(token: Token) -> bool:
    return token.source.path in ("<built-in>", "<command-line>")


def _includes(token: Token) -> list[str]:
    places = []
    includer = token.source.stretch_at(token.offset).includer
    while includer is not None:
        place = includer.source.place(includer.offset)
        places.append(place.path if place.path.startswith("<") else f"{place.path}:{place.line}")
        includer = includer.stretch().includer
    del places[_MAX_EXPANSIONS * 2 : -1]
    joined = ",\n                 from ".join(map(escape, places))
    return [f"In file included from {joined}:"] if places else []


def _located(token: Token, text: str) -> list[str]:
    place = token.source.place(token.offset)
    if _is_made_up(token):
        return [escape(f"{place.path}: {text}")]
    line, at = token.source.line_text(token.offset), place.column - 1
    column = (_width(_shown(line[:at])) if at < _MAX_MEASURED else at) + 1
    length = len(token.text) if line.startswith(token.text, at) else 1
    start = max(0, at - _CONTEXT)
    line = "..." * (start > 0) + line[start : at + _CONTEXT] + "..." * (len(line) > at + _CONTEXT)
    at += 3 * (start > 0) - start
    indent = _width(_shown(line[:at]))
    tildes = _width(_shown(line[: at + length])) - indent - 1
    number = f"{place.line:5}"
    return [
        escape(f"{place.path}:{place.line}:{column}: {text}"),
        f"{number} | {_shown(line)}".rstrip(),
        f"{' ' * len(number)} | {' ' * indent}^{'~' * tildes}",
    ]


def _shown(text: str) -> str:
    """With tabs as spaces, and what a terminal could act on or cannot show spelled out."""
    shown = ""
    for index, part in enumerate(text.split("\t")):
        if index:
            shown += " " * (_TAB_WIDTH - _width(shown) % _TAB_WIDTH)
        shown += part if part.isprintable() else "".join(map(_spelled, part))
    return shown


def _spelled(character: str) -> str:
    if character.isprintable():
        return character
    raw = encode(character)
    return f"<{raw[0]:02x}>" if raw[0] > 0x7F and len(raw) == 1 else f"<U+{ord(character):04X}>"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text)
