"""The check's own reader of x86 text. It shares no code and no table with the assembler."""

import re
from typing import NamedTuple

from binutils.asm.cross_check.sample import Evaluate, Unchecked, Value, split_operands, value_of

SIZES = {"byte": 1, "word": 2, "dword": 4, "fword": 6, "qword": 8, "mmword": 8, "tbyte": 10}
SIZES |= {"xword": 10, "oword": 16, "xmmword": 16, "ymmword": 32, "zmmword": 64}
_REGISTER = (
    r"[re]?(?:[abcd]x|[sd]i|[sb]p)|[abcd][lh]|(?:[sd]i|[sb]p)l|r(?:[89]|1[0-5])[bwd]?|[re]i[pz]"
    r"|[cdefgs]s|[xyzt]?mm[0-9]+|(?:[cdt]r|db|k|bnd)[0-9]+|st(?:\s*\(\s*[0-7]\s*\))?"
)
_PREFIX = (
    r"lock|rep(?:n?[ez])?|notrack|bnd|xacquire|xrelease|[cdefgs]s|(?:data|addr)(?:16|32)"
    r"|a?d?word|rex(?:64|\.?[wrxbyz]+)*|h?nt|ht"
)
_HEAD = re.compile(rf"(?i)\s*(?:(\{{\w+\}})|({_PREFIX})(?:\s+|/)(?=\S))")
_MNEMONIC = re.compile(r"\s*((?:xcrypt-|xstore-)?\w+)(?:\.(?:s|d8|d32)|,p[tn])?(.*)", re.DOTALL)
_ONE_REGISTER = re.compile(rf"(?i)%?\s*({_REGISTER})")
_DECORATION = re.compile(r"\{\s*%?([-\w]+)\s*\}")
_SEGMENT = re.compile(r"(?i)(?<![\w.])%?([cdefgs]s)\s*:")
_ATT_ADDRESS = re.compile(r"(.*)\(\s*(%\w+)?\s*(?:,\s*(%\w+)?\s*(?:,?([^()]*))?)?\)", re.DOTALL)
_KEYWORD = re.compile(
    rf"(?i)(?<![\w.@$])(?:({'|'.join(SIZES)}|near|far)\s+(ptr|bcst)\b|(offset|short|ptr)\b|flat\s*:)"
)
_TERM = re.compile(
    rf"(?i)(?:(?<![\w.])(\d)\s*\*\s*)?(?<![\w.@$%])%?({_REGISTER})(?![\w.@$])(?:\s*\*\s*(\d)\b)?"
)
NOT_UNDERSTOOD = "the check cannot read the operands"


class Operand(NamedTuple):
    """`kind` is "register", "immediate", "memory", or "bare" for an expression on its own.

    A bare one is a branch target, an address or, in Intel syntax, an immediate.
    `terms` are the registers of an address with their scales, the base first.
    """

    kind: str
    name: str = ""
    value: Value | None = None
    terms: tuple[tuple[str, int], ...] = ()
    has_base: bool = False
    segment: str = ""
    size: int = 0
    marks: tuple[str, ...] = ()  # A mask, "z", a broadcast.
    is_indirect: bool = False


class Text(NamedTuple):
    """Operands are in Intel's order, mostly."""

    prefixes: tuple[str, ...]
    mnemonic: str
    operands: tuple[Operand, ...]
    rounding: str = ""


def register(name: str) -> Operand:
    name = re.sub(r"[\s%]", "", name.lower())
    return Operand("register", "st(0)" if name == "st" else re.sub(r"^db", "dr", name))


def read_instruction(text: str, syntax: str, evaluate: Evaluate) -> Text:
    prefixes = []
    while head := _HEAD.match(text):
        prefixes.append((head[1] or head[2]).lower())
        text = text[head.end() :]
    parts = _MNEMONIC.fullmatch(text)
    if parts is None:
        raise Unchecked(NOT_UNDERSTOOD)
    operands: list[Operand] = []
    stray: list[str] = []
    rounding = ""
    for item in split_operands(parts[2]):
        marks = [mark.lower() for mark in _DECORATION.findall(item)]
        if marks and marks[-1].endswith("sae"):
            rounding = marks.pop()
        marks, stray = marks + stray, []
        if not (item := _DECORATION.sub("", item).strip()):
            stray = marks  # Capstone shows some masks ahead of their operand.
        else:
            found = (_read_att if syntax == "att" else _read_intel)(item, evaluate)
            operands += [o._replace(marks=tuple(sorted((*o.marks, *marks)))) for o in found]
    ordered = operands[::-1] if syntax == "att" else operands
    return Text(tuple(prefixes), parts[1].lower().replace("-", ""), tuple(ordered), rounding)


def _take_segment(text: str) -> tuple[str, str]:
    found = _SEGMENT.search(text)
    return (found[1].lower(), _SEGMENT.sub("", text).strip()) if found else ("", text)


def _read_att(text: str, evaluate: Evaluate) -> list[Operand]:
    is_indirect = text.startswith("*")
    text = text.removeprefix("*").strip()
    if text.startswith("$"):
        return [Operand("immediate", value=value_of(text[1:], evaluate))]
    if text.startswith("%") and _ONE_REGISTER.fullmatch(text):
        return [register(text)._replace(is_indirect=is_indirect)]
    segment, text = _take_segment(text)
    operand = Operand("memory", segment=segment, is_indirect=is_indirect)
    parts = _ATT_ADDRESS.fullmatch(text)
    if parts is None or not (parts[2] or parts[3] or text.replace(" ", "").endswith("(,1)")):
        kind = "memory" if segment or is_indirect else "bare"
        return [operand._replace(kind=kind, value=value_of(text, evaluate))]
    scale = value_of((parts[4] or "").strip() or "1", evaluate)
    if scale is None:
        raise Unchecked(NOT_UNDERSTOOD)
    pairs = (parts[2], 1), (parts[3], scale.number)
    terms = tuple((register(name).name, factor) for name, factor in pairs if name)
    value = value_of(parts[1].strip() or "0", evaluate)
    return [operand._replace(value=value, terms=terms, has_base=bool(parts[2]))]


def _read_intel(text: str, evaluate: Evaluate) -> list[Operand]:
    if _ONE_REGISTER.fullmatch(text):
        return [register(text)]
    keywords = [[word.lower() for word in found] for found in _KEYWORD.findall(text)]
    size = next((SIZES[name] for name, _, _ in keywords if name in SIZES), 0)
    marks = tuple(word for _, word, _ in keywords if word == "bcst")
    segment, text = _take_segment(_KEYWORD.sub("", text).strip())
    if re.fullmatch(r"[^'\"]+:[^'\"]+", text):  # The two halves of a far address.
        return [Operand("immediate", value=value_of(half, evaluate)) for half in text.split(":")]
    found = _TERM.findall(text)
    found.sort(key=lambda term: bool(term[0] or term[2]) or "mm" in term[1].lower())
    terms = tuple((register(name).name, int(left or right or 1)) for left, name, right in found)
    rest = _TERM.sub("\0", text)
    if re.search(r"\*[\s(]*\0|\0[\s)]*\*", rest):
        raise Unchecked(NOT_UNDERSTOOD)
    kind = "memory" if segment or "[" in text else "bare"
    if any(word == "offset" for _, _, word in keywords) and not terms:
        kind = "immediate"
    has_base = bool(found) and not (found[0][0] or found[0][2] or "mm" in terms[0][0])
    value = value_of(_displacement(rest), evaluate)
    return [Operand(kind, "", value, terms, has_base, segment, size, marks)]


def _displacement(text: str) -> str:
    """What is left of an Intel address whose registers have been replaced by NULs."""
    text = re.sub(r"\+\s*\0|(?<=\[)\s*\0", "", text).replace("\0", "0")
    text = re.sub(r"\[\s*\]", "", text).strip()
    if re.fullmatch(r"\[[^][]*\]", text):
        return text[1:-1].strip()
    return re.sub(r"(?<=[\w)\]])\s*\[", "+(", text).replace("[", "(").replace("]", ")") or "0"
