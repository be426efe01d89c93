"""Comparisons as sets of the ways in which two integers can stand to each other."""

# Compiled by mypyc.

from typing import Final

from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.ir.model import Value
from compiler.ir.types import F32

# Two integers are equal, or else less or greater as signed and below or above as unsigned.
SAME: Final = 1
LESS_BELOW: Final = 2
LESS_ABOVE: Final = 4
GREATER_BELOW: Final = 8
GREATER_ABOVE: Final = 16
ANY_WAY: Final = 31
LESS: Final = LESS_BELOW | LESS_ABOVE
GREATER: Final = GREATER_BELOW | GREATER_ABOVE
BELOW: Final = LESS_BELOW | GREATER_BELOW
ABOVE: Final = LESS_ABOVE | GREATER_ABOVE
# Those in which each comparison holds, from EQUAL on.
_WAYS: Final = [SAME, ANY_WAY - SAME] + [
    strict | same for strict in (LESS, GREATER, BELOW, ABOVE) for same in (0, SAME)
]
_MIRRORED: Final = [0, 1, 4, 5, 2, 3, 8, 9, 6, 7]
_INVERSE: Final = [1, 0, 5, 4, 3, 2, 9, 8, 7, 6]


def ways_of(op: int) -> int:
    return _WAYS[op - ops.EQUAL]


def comparison_for(ways: int) -> int:
    """Or 0 if there is none."""
    return ops.EQUAL + _WAYS.index(ways) if ways in _WAYS else 0


def mirrored(op: int) -> int:
    """For the operands the other way round."""
    return ops.EQUAL + _MIRRORED[op - ops.EQUAL]


def inverse(op: int) -> int:
    """Of a comparison of integers."""
    return ops.EQUAL + _INVERSE[op - ops.EQUAL]


def compares_integers(value: Value) -> bool:
    return is_comparison(value.op) and value.operands[0].type < F32
