"""Structured operands from the text of the machines that capstone decodes."""

import re

from binutils.arch.instruction import Immediate, Keyword, Memory, Operand, Register

_OPERAND = re.compile(r"(?:\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|[^,])+")
_NUMBER = re.compile(r"#?(-?(?:0x[0-9a-f]+|0|[1-9]\d*))")
_BRACKETED = re.compile(r"\[([^\]]*)\](!?)")
_DISPLACED = re.compile(r"([^(]*)\(([^)]*)\)")
_LEFT_SHIFT = re.compile(r"(?:lsl|[su]xt[wx]) #(\d+)")


def parse_operands(text: str, register_pattern: str) -> list[Operand]:
    parts = [part.strip() for part in _OPERAND.findall(text)]
    return [operand for part in parts if part for operand in _parse(part, register_pattern)]


def _parse(text: str, register_pattern: str) -> list[Operand]:
    if (number := _number(text)) is not None:
        return [Immediate(number)]
    if re.fullmatch(register_pattern, text):
        return [Register(text.lstrip("%"))]
    if bracketed := _BRACKETED.fullmatch(text):
        base, *rest = bracketed[1].split(", ")
        return _bracketed(base, rest, register_pattern) + [Keyword("!")] * len(bracketed[2])
    if displaced := _DISPLACED.fullmatch(text):
        return _displaced(displaced[1], displaced[2].replace("%", "").split(","))
    return [Keyword(text)]


def _number(text: str) -> int | None:
    found = _NUMBER.fullmatch(text)
    return int(found[1], 0) if found else None


def _bracketed(base: str, rest: list[str], register_pattern: str) -> list[Operand]:
    """ARM's `[base, index, shift]`. What `Memory` cannot hold follows it as keywords."""
    memory = Memory(base)
    if rest and (displacement := _number(rest[0])) is not None:
        memory, rest = Memory(base, displacement=displacement), rest[1:]
    elif rest and re.fullmatch(register_pattern, rest[0]):
        shift = _LEFT_SHIFT.fullmatch(rest[-1])
        memory = Memory(base, rest[0], 1 << int(shift[1]) if shift else 1)
        rest = [part for part in rest[1:] if not part.startswith("lsl")]
    return [memory, *map(Keyword, rest)]


def _displaced(offset: str, inside: list[str]) -> list[Operand]:
    """`offset(base)`, MIPS's `index(base)`, and s390's `offset(index or length,base)`."""
    base = None if inside[-1] == "0" else inside[-1]
    displacement = _number(offset)
    if displacement is None:
        return [Memory(base, offset or None)]
    if len(inside) == 1:
        return [Memory(base, displacement=displacement)]
    if inside[0].isdigit():
        return [Memory(base, displacement=displacement, size=int(inside[0]))]
    return [Memory(base, inside[0] or None, displacement=displacement)]
