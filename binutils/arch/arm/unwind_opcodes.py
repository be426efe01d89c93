"""The frame-unwinding instructions of the ARM exception handling ABI."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.leb128 import decode_unsigned

TRUNCATED = "[Truncated opcode]"
UNSUPPORTED = "[unsupported opcode]"

_SPARE = "[Spare]"
_LONG_ADJUSTMENT = 0xB2
_LONGEST = 10  # That opcode and nine bytes of ULEB128.
_TWO_BYTES = frozenset([*range(0x80, 0x90), 0xB1, 0xB3, 0xC6, 0xC7, 0xC8, 0xC9])
_FIXED = {
    0x9D: "[Reserved]",
    0x9F: "[Reserved]",
    0xB0: "finish",
    0xB4: "pop {ra_auth_code}",
    0xB5: "vsp as modifier for PAC validation",
}
# Opcodes whose second byte is a first register and a count: the bank, and its register 0.
_RANGES = {0xB3: ("D", 0), 0xC6: ("wR", 0), 0xC8: ("D", 16), 0xC9: ("D", 0)}
# Opcodes whose second byte is a mask of a bank's first four registers.
_MASKS = {0xB1: "r", 0xC7: "wCGR"}


class UnwindInstruction(NamedTuple):
    code: bytes
    text: str


def decode_instructions(data: bytes) -> Iterator[UnwindInstruction]:
    start = 0
    while start < len(data):
        size = _size(data[start : start + _LONGEST])
        code = data[start : start + size]
        yield UnwindInstruction(code, _text(code) if len(code) == size else TRUNCATED)
        start += size


def _size(code: bytes) -> int:
    if code[0] == _LONG_ADJUSTMENT:
        return next((size for size, byte in enumerate(code, 1) if byte < 0x80), _LONGEST)
    return 2 if code[0] in _TWO_BYTES else 1


def _text(code: bytes) -> str:
    if code[0] != _LONG_ADJUSTMENT:
        return _one_byte(code[0]) if len(code) == 1 else _two_bytes(code[0], code[1])
    if code[-1] & 0x80:
        return ""
    words = decode_unsigned(code[1:])[0]
    return f"vsp = vsp + {0x204 + 4 * words}"


def _one_byte(opcode: int) -> str:
    count = opcode & 7
    if opcode in _FIXED:
        return _FIXED[opcode]
    if opcode < 0x80:
        return f"vsp = vsp {'-' if opcode & 0x40 else '+'} {4 * (opcode & 0x3F) + 4}"
    if opcode < 0xA0:
        return f"vsp = r{opcode & 0xF}"
    if opcode < 0xB0:
        link_register = 1 << 14 if opcode & 8 else 0
        return _pop_mask("r", (2 << count) - 1 << 4 | link_register)
    if opcode & 0xF8 in (0xB8, 0xD0):
        return _pop_range("D", 8, count)
    if opcode & 0xF8 == 0xC0:
        return _pop_range("wR", 10, count)
    return UNSUPPORTED


def _two_bytes(opcode: int, operand: int) -> str:
    if opcode in _RANGES:
        bank, base = _RANGES[opcode]
        return _pop_range(bank, base + (operand >> 4), operand & 0xF)
    if opcode in _MASKS:
        return _pop_mask(_MASKS[opcode], operand) if 0 < operand < 0x10 else _SPARE
    mask = (opcode & 0xF) << 12 | operand << 4
    return _pop_mask("r", mask) if mask else "Refuse to unwind"


def _pop_mask(bank: str, mask: int) -> str:
    return "pop {" + ", ".join(f"{bank}{n}" for n in range(16) if mask >> n & 1) + "}"


def _pop_range(bank: str, first: int, more: int) -> str:
    return f"pop {{{bank}{first}-{bank}{first + more}}}" if more else f"pop {{{bank}{first}}}"
