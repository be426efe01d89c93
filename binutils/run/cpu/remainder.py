"""x87's `fprem` and `fprem1` done exactly, since unicorn rounds their operands to double."""

import re
from typing import Final

from unicorn import x86_const as x86
from unicorn.unicorn_py3.unicorn import Uc

FPREM: Final = b"\xd9\xf8"
FPREM1: Final = b"\xd9\xf5"
# Either may leave its work unfinished, so code goes on to read the status word.
_IN_USE: Final = rb"(?s)\xd9[\xf5\xf8].{0,8}?\xdf\xe0"
_SIGN: Final = 0x8000
_INFINITE: Final = 0x7FFF
_CONDITION_BITS: Final = 0x4700
_QUOTIENT_BITS: Final = (0x200, 0x4000, 0x100)


def find_remainders(code: bytes) -> list[int]:
    """Offsets at which one may start."""
    return [found.start() for found in re.finditer(_IN_USE, code)]


def take_remainder(engine: Uc, is_to_nearest: bool) -> bool:
    """False if the result is no number, which unicorn gets right."""
    status = engine.reg_read(x86.UC_X86_REG_FPSW)
    top, next_one = (x86.UC_X86_REG_FP0 + ((status >> 11) + depth) % 8 for depth in (0, 1))
    digits, head = engine.reg_read(top)
    other_digits, other_head = engine.reg_read(next_one)
    is_nan = other_head & _INFINITE == _INFINITE and other_digits != 1 << 63
    if head & _INFINITE == _INFINITE or is_nan or not other_digits:
        return False
    divisor = _units(other_digits, other_head) << 2 * (other_head & _INFINITE == _INFINITE)
    quotient, rest = divmod(_units(digits, head), divisor)
    sign = head & _SIGN
    if is_to_nearest and 2 * rest + quotient % 2 > divisor:
        quotient, rest, sign = quotient + 1, divisor - rest, sign ^ _SIGN
    shift = max(rest.bit_length() - 64, 0)
    engine.reg_write(top, (rest >> shift, sign | shift + (rest >> 63 != 0)))
    bits = sum(bit for place, bit in enumerate(_QUOTIENT_BITS) if quotient >> place & 1)
    engine.reg_write(x86.UC_X86_REG_FPSW, status & ~_CONDITION_BITS | bits)
    return True


def _units(digits: int, head: int) -> int:
    """A magnitude as a multiple of the least positive number."""
    return digits << max((head & _INFINITE) - 1, 0)
