"""What a relocation computes, in terms that all machines share, and how the result is stored.

A formula is one target, or-ed with at most one origin. Its value is target + addend - origin.
"""

# Compiled by mypyc.

from struct import Struct
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from binutils.diagnostics import BinutilsError

NOTHING: Final = 0
CUSTOM: Final = 1  # `Machine.apply_custom` does all of it.
# The symbol's address. The scan arranges that the output can know it: by a copy, a PLT entry that
# stands for the function, or a dynamic relocation. Failing those, it is an error.
ADDRESS: Final = 2
PLAIN: Final = 3  # The same with no questions asked: for a term of a difference, or a low part.
CALL: Final = 4  # The symbol's PLT entry if it needs one, or else its address.
GOT_ENTRY: Final = 5  # The entry that holds the symbol's address.
GOT_BASE: Final = 6  # _GLOBAL_OFFSET_TABLE_
SIZE: Final = 7
# The rest are for thread-local symbols.
TP_OFFSET: Final = 8  # From the thread pointer.
NEGATED_TP_OFFSET: Final = 9
DTP_OFFSET: Final = 10  # Within the module's block, less `Machine.dtp_bias`.
TP_OFFSET_ENTRY: Final = 11  # Initial exec.
NEGATED_TP_OFFSET_ENTRY: Final = 12
MODULE_AND_OFFSET_ENTRY: Final = 13  # General dynamic.
DESCRIPTOR_ENTRY: Final = 14
OWN_MODULE_ENTRY: Final = 15  # Local dynamic.
TARGET: Final = 0x1F

FROM_PLACE: Final = 0x20
FROM_GOT: Final = 0x40
FROM_POINTER: Final = 0x60  # From `Machine.global_pointer`.
ORIGIN: Final = 0x60

# An action is a formula, or one of these.
BY_LOADER: Final = 0x80  # Or-ed with the formula: a dynamic relocation does it all.
DANGLING: Final = 0x100  # A section that is not loaded refers to one that was discarded.

TYPE_COUNT: Final = 256

# Where the loader can apply a type, under the same number.
NOWHERE: Final = 0
IN_DATA: Final = 1
ANYWHERE: Final = 2

_UNITS: Final = {1: Struct("<B"), 2: Struct("<H"), 4: Struct("<I"), 8: Struct("<Q")}


class FieldError(BinutilsError):
    """A value cannot be stored. The message says nothing of the place."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Kind:
    """A type of relocation that objects may hold. It covers `size` bytes.

    As it stands it stores a little-endian number. A subclass may override `write`.
    """

    def __init__(self, formula: int, size: int) -> None:
        self.formula = formula
        self.size = size
        self.is_reviewed = False  # The scan asks `Machine.review` for the formula.
        self.loadable = NOWHERE
        self.is_checked = False
        self.lowest = 0
        self.highest = 0
        self._sign = 1 << 63
        self._mask = (1 << 8 * size) - 1
        self._pack = _UNITS.get(size, _UNITS[8]).pack_into

    def limit(self, lowest: int, highest: int, address_bits: int) -> None:
        self.is_checked, self.lowest, self.highest = True, lowest, highest
        self._sign = 1 << address_bits - 1

    def write(self, data: bytearray, position: int, value: int) -> None:
        """`value` has not been wrapped to the size of an address. May raise `BinutilsError`."""
        if self.is_checked and (value < self.lowest or value > self.highest):
            self._check_wrapped(value)
        if self.size < 4 or not -0x80000000 <= value <= 0xFFFFFFFF:
            self._pack(data, position, value & self._mask)
            return
        # Compiled, this is several times as quick as that call.
        _put_long(data, position, value)
        if self.size == 8:
            _put_long(data, position + 4, value >> 32)

    def fits(self, value: int) -> bool:
        return not self.is_checked or self.lowest <= self._wrapped(value) <= self.highest

    def _wrapped(self, value: int) -> int:
        return (value + self._sign) % (2 * self._sign) - self._sign

    def _check_wrapped(self, value: int) -> None:
        if not self.fits(value):
            value = self._wrapped(value)
            limits = f"{self.lowest} to {self.highest}"
            raise FieldError(f"{value} ({value:#x}) is not in the range {limits}")


def _put_long(data: bytearray, position: int, value: i64) -> None:
    data[position] = value & 0xFF
    data[position + 1] = value >> 8 & 0xFF
    data[position + 2] = value >> 16 & 0xFF
    data[position + 3] = value >> 24 & 0xFF


def kinds_by_type(kinds: dict[int, Kind]) -> vec[Kind | None]:
    table = vec[Kind | None]([kinds.get(type) for type in range(TYPE_COUNT)])
    table[0] = Kind(NOTHING, 0)
    return table


def needs_entry(formula: int) -> bool:
    target = formula & TARGET
    return target == GOT_ENTRY or target > DTP_OFFSET
