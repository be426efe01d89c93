"""Whether the arguments of a function like printf or scanf suit its format."""

import re
from functools import cache

from compiler.sema import tree
from compiler.sema.constants import constant_string
from compiler.sema.context import Context
from compiler.sema.spelling import quoted
from compiler.sema.tree import Entity, Expression
from compiler.sema.types import CONST, FLOAT, INTEGER, INVALID, POINTER, VOID, CType

# The position of each one's format.
_STANDARD = {"printf": 1, "fprintf": 2, "sprintf": 2, "snprintf": 3}
_STANDARD |= {"scanf": 1, "fscanf": 2, "sscanf": 2}
_STANDARD |= {"__printf_chk": 2, "__fprintf_chk": 3, "__sprintf_chk": 4, "__snprintf_chk": 5}


@cache
def _directive(style: str) -> re.Pattern[str]:
    length = r"(?P<length>hh|ll|[hlLqjzZt]?)"
    if style == "scanf":
        return re.compile(rf"%(?P<flags>[*'I\d]*m?){length}(?P<letter>\[\^?.[^]]*\]|.?)", re.S)
    return re.compile(rf"%(?P<flags>[-+ #'I\d*.]*){length}(?P<letter>.?)", re.S)


def check_call(context: Context, function: Entity, arguments: list[Expression]) -> None:
    traits = function.traits
    if traits is not None and "format" in traits.texts:
        style, position = traits.texts["format"], traits.numbers["format"]
        first = traits.numbers["checked"]
    elif function.name in _STANDARD and function.is_external and context.options.builtins:
        style = "scanf" if "scanf" in function.name else "printf"
        position = _STANDARD[function.name]
        first = position + 1
    else:
        return
    if style in ("printf", "scanf") and 0 < position <= len(arguments) and first > position:
        text = constant_string(arguments[position - 1])
        if text is None and first > len(arguments) and _may_vary(arguments[position - 1]):
            cause = "format not a string literal and no format arguments"
            context.warn(arguments[position - 1].token, "format-security", cause)
        if text is not None and not re.search(rb"[%*]\d+\$", text):
            _check(context, style, text.decode("latin-1"), arguments, position, first)


def _may_vary(format: Expression) -> bool:
    """Only where that is plain. A call with arguments may be `gettext`'s, of a literal."""
    while format.form == tree.CONVERT or format.form == tree.SEQUENCE:
        format = format.operands[-1]
    if format.form == tree.CALL:
        return len(format.operands) == 1
    if format.form == tree.ADDRESS:
        format = format.operands[0]
        return not format.type.qualifiers & CONST
    return format.form <= tree.MEMBER and not format.type.qualifiers & CONST


def _check(
    context: Context, style: str, text: str, arguments: list[Expression], position: int, number: int
) -> None:
    token = arguments[position - 1].token
    for found in _directive(style).finditer(text):
        wanted = _wanted(context, style, found)
        if wanted is None:
            cause = f"unknown conversion type character '{found['letter']}' in format"
            context.warn(
                token, "format", cause if found["letter"] else "spurious trailing '%' in format"
            )
            return
        for type in wanted:
            start = f"format '%{found['length']}{found['letter']}' expects"
            if number > len(arguments):
                context.warn(token, "format", f"{start} a matching {quoted(type)} argument")
                return
            given = arguments[number - 1]
            if not _suits(given.type, type):
                cause = f"{start} argument of type {quoted(type)}, but argument {number} has type"
                context.warn(token, "format", f"{cause} {quoted(given.type)}")
            number += 1
    if number <= len(arguments):
        context.warn(token, "format-extra-args", "too many arguments for format")


def _wanted(context: Context, style: str, found: re.Match[str]) -> list[CType] | None:
    """The arguments that a directive takes, or None if it is unknown."""
    types = context.types
    flags, length, letter = found["flags"], found["length"], found["letter"][:1]
    is_scan = style == "scanf"
    if letter == "%" or (letter == "m" and not is_scan) or (is_scan and "*" in flags):
        return [] if is_scan else [types.int] * flags.count("*")
    if letter and letter in "diouxXbBn":
        ranks = {"hh": 1, "h": 2, "": 3, "l": 4, "ll": 5, "q": 5, "L": 5}
        rank = ranks.get(length) or types.integer_of_size(8, True).rank
        rank = types.size_t.rank if length in ("z", "Z", "t") else rank
        rank = rank if is_scan or letter == "n" else max(rank, 3)
        type = (types.signed if letter in "din" else types.unsigned)[rank - 1]
    elif letter and letter in "aAeEfFgG":
        type = types.float if is_scan and not length else types.double
        type = types.long_double if length in ("L", "ll", "q") else type
    elif letter and letter in "csCS[":
        type = types.wchar_t if length == "l" or letter in "CS" else types.char
        type = types.int if letter in "cC" and not is_scan else type
    elif letter == "p":
        type = types.void_pointer
    else:
        return None
    for _ in range((is_scan or letter in "sSn") + ("m" in flags)):
        type = types.pointer_to(type)
    return [types.int] * flags.count("*") + [type]


def _suits(given: CType, wanted: CType) -> bool:
    if given.kind != wanted.kind:
        return given.kind == INVALID
    if wanted.kind == POINTER:
        return wanted.base.kind == VOID or _suits(given.base, wanted.base)
    return wanted.kind in (INTEGER, FLOAT) and given.rank == wanted.rank
