"""Putting the value of a RISC-V relocation into the bytes that it applies to.

The caller works the value out: S + A, less P for the pc-relative types. A type that takes
the high or the low part is given the whole value.
"""

# Compiled by mypyc.

from struct import Struct
from typing import Final, final

from binutils.arch.riscv import relocation_shapes as shapes
from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.operands import field_named
from binutils.diagnostics import BinutilsError
from binutils.leb128 import decode_unsigned, encode_unsigned

_ROUNDING: Final = 0x800  # The low part is signed, so the high part is rounded.
_LONGEST_LEB128: Final = 16
_C_LUI_TO_C_LI: Final = 0x2000
_UNITS: Final = {1: Struct("<B"), 2: Struct("<H"), 4: Struct("<I"), 8: Struct("<Q")}


class PatchError(BinutilsError):
    """The message, such as "5 is not a multiple of 2", says nothing of the place."""


@final
class Patcher:
    """Writes the values of one type: the multiples of `step` from `lowest` to `highest`."""

    def __init__(self, method: int, field_name: str, width: int, bits: int) -> None:
        self._method = method
        self._field = field = field_named(field_name or "imm")
        self._mask = int(field.mask) if field_name else (1 << width) - 1
        unit = _UNITS[max(width // 8, 1)]
        self._read, self._write = unit.unpack_from, unit.pack_into
        self.size = 8 if method == shapes.CALL else (width + 7) // 8
        self._sign = 1 << bits - 1
        self._known: dict[int, int] = {}  # The bits for each value of the field seen so far.
        self.lowest, self.highest, self.step = -self._sign, self._sign - 1, 1
        if method == shapes.WHOLE:
            self.lowest, self.highest = int(field.lowest), int(field.highest)
            self.step = int(field.step)
        elif method == shapes.SHORT_HIGH or (bits == 64 and method in (shapes.HIGH, shapes.CALL)):
            self.lowest = (int(field.lowest) << 12) - _ROUNDING
            self.highest = (int(field.highest) << 12) + _ROUNDING - 1
        elif method in (shapes.SIGNED, shapes.EITHER):
            self.lowest = -(1 << width - 1)
            self.highest = self._mask if method == shapes.EITHER else self._mask >> 1

    def fits(self, value: int) -> bool:
        if not self.lowest <= value <= self.highest:
            value = self._wrapped(value)
        return self.lowest <= value <= self.highest and not value & self.step - 1

    def write(self, data: bytearray, offset: int, value: int) -> None:
        if value < self.lowest or value > self.highest or value & self.step - 1:
            value = self._checked(value)
        if offset + self.size > len(data):
            raise PatchError("its bytes lie outside the section")
        method, mask = self._method, self._mask
        if method == shapes.MARK:
            return
        old: int = self._read(data, offset)[0]
        if method == shapes.WHOLE:
            new = self._placed(value)
        elif method == shapes.LOW:
            new = self._placed(value & 0xFFF)
        elif method == shapes.HIGH:
            new = value + _ROUNDING
        elif method == shapes.CALL:
            new = value + _ROUNDING
            jump: int = self._read(data, offset + 4)[0]
            self._write(data, offset + 4, jump & 0xFFFFF | (value & 0xFFF) << 20)
        elif method == shapes.SHORT_HIGH:
            new = self._placed(value + _ROUNDING >> 12)
            if not new:  # c.lui cannot load zero.
                old &= ~_C_LUI_TO_C_LI
        else:
            new = (
                old + value
                if method == shapes.ADD
                else old - value
                if method == shapes.SUBTRACT
                else value
            )
        self._write(data, offset, old & ~mask | new & mask)

    def _placed(self, value: int) -> int:
        bits = self._known.get(value)
        if bits is None:
            bits = self._known[value] = self._field.insert(value)
        return bits

    def _wrapped(self, value: int) -> int:
        """Addresses wrap around, so the top of memory is just below zero."""
        return (value + self._sign & 2 * self._sign - 1) - self._sign

    def _checked(self, value: int) -> int:
        value = self._wrapped(value)
        _check_range(value, self.lowest, self.highest)
        if value & self.step - 1:
            raise PatchError(f"{value} is not a multiple of {self.step}")
        return value


def _check_range(value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise PatchError(f"{value} ({value:#x}) is not in the range {lowest} to {highest}")


_patchers: Final[dict[int, Patcher]] = {}


def patcher_for(type: int, bits: int) -> Patcher:
    """For any type that an object may hold, except the two of LEB128. `bits` is 32 or 64."""
    key = type << 7 | bits
    patcher = _patchers.get(key)
    if patcher is None:
        if type not in shapes.SHAPES:
            raise PatchError(f"relocation type {type} cannot be applied")
        method, field_name, width = shapes.SHAPES[type]
        # A doubleword holds all of its value, even where addresses are shorter.
        patcher = _patchers[key] = Patcher(method, field_name, width, max(bits, width))
    return patcher


def patch(data: bytearray, offset: int, type: int, value: int, bits: int) -> None:
    """Apply a relocation in place, or raise `PatchError`."""
    if type == r.R_RISCV_SET_ULEB128 or type == r.R_RISCV_SUB_ULEB128:
        _patch_leb128(data, offset, value, type == r.R_RISCV_SUB_ULEB128)
    else:
        patcher_for(type, bits).write(data, offset, value)


def _patch_leb128(data: bytearray, offset: int, value: int, subtracts: bool) -> None:
    """The number keeps its length. That may hold only a pair's difference, so set that."""
    old, size = decode_unsigned(data[offset : offset + _LONGEST_LEB128])
    if not size:
        raise PatchError("the LEB128 number there has no end")
    value = old - value if subtracts else value
    _check_range(value, 0, (1 << 7 * size) - 1)
    data[offset : offset + size] = encode_unsigned(value, size)
