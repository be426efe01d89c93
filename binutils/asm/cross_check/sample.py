"""One instruction under check, and the two ways in which a check can end badly."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Value(NamedTuple):
    """A number, or a place given as an offset in the instruction's section."""

    number: int
    is_place: bool = False


# The value of an expression's text; None if only the linker will know it.
Evaluate = Callable[[str], Value | None]


class Sample(NamedTuple):
    """`text` as written, without label and comment, gave `code` at `address`.

    `bits` is the x86 mode or RISC-V's XLEN, and `syntax` is "att", "intel" or "riscv".
    """

    text: str
    code: bytes
    bits: int
    syntax: str
    address: int = 0
    is_relocated: bool = False


class Disagreement(Exception):
    """The bytes do not mean what was written."""


class Unchecked(Exception):
    """Nothing can be said. The message is the reason, and is the same for all such cases."""


UNKNOWN_VALUE = "the check cannot work out an operand's value"
_PIECES = re.compile(r"""'\\?.'?|"(?:\\.|[^"\\])*"|[^'",()\[\]]+|.""", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(0x[0-9a-f]+|0|[1-9][0-9]{0,99})", re.IGNORECASE)


def split_operands(text: str) -> list[str]:
    operands, depth = [""], 0
    for piece in _PIECES.findall(text):
        depth += (piece in ("(", "[")) - (piece in (")", "]"))
        if piece == "," and depth == 0:
            operands.append("")
        else:
            operands[-1] += piece
    return [operand.strip() for operand in operands] if text.strip() else []


def plain_number(text: str) -> Value | None:
    """The `Evaluate` for text that holds only sums of numbers, such as capstone's."""
    terms = re.split(r"(?<=\w)(?=[-+])", text.replace(" ", ""))
    is_plain = all(map(_NUMBER.fullmatch, terms))
    return Value(sum(int(term, 0) for term in terms)) if is_plain else None


def value_of(text: str, evaluate: Evaluate) -> Value | None:
    """Plain numbers are read here, so that the assembler's reading of them is checked too."""
    return plain_number(text) or evaluate(text.strip())
