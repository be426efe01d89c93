"""Every register has a number: its bank plus its place in the bank."""

# Compiled by mypyc.

from typing import Final

NO_REGISTER: Final = -1
BANK_SIZE: Final = 32

BYTE: Final = 0  # Without a REX prefix, so with ah to bh.
REX_BYTE: Final = 32
WORD: Final = 64
DWORD: Final = 96
QWORD: Final = 128
XMM: Final = 160
YMM: Final = 192
ZMM: Final = 224
MMX: Final = 256
SEGMENT: Final = 288
CONTROL: Final = 320
DEBUG: Final = 352
TEST: Final = 384
MASK: Final = 416
BOUND: Final = 448
TILE: Final = 480
STACK: Final = 512
SPECIAL: Final = 544

RIP: Final = SPECIAL
EIP: Final = SPECIAL + 1
# The index that a SIB byte names when it has none.
RIZ: Final = SPECIAL + 2
EIZ: Final = SPECIAL + 3
STACK_TOP: Final = SPECIAL + 4
PORT: Final = SPECIAL + 5
INVALID: Final = SPECIAL + 6

ES: Final = SEGMENT
DS: Final = SEGMENT + 3

BAD: Final = "(bad)"


def _numbered(pattern: str, stop: int, start: int = 0) -> list[str]:
    return [pattern.replace("#", str(number)) for number in range(start, stop)]


def _names() -> list[str]:
    words = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"]
    low_bytes = ["al", "cl", "dl", "bl"]
    banks = [
        [*low_bytes, "ah", "ch", "dh", "bh"],
        [*low_bytes, "spl", "bpl", "sil", "dil", *_numbered("r#b", 16, 8)],
        words + _numbered("r#w", 16, 8),
        ["e" + word for word in words] + _numbered("r#d", 16, 8),
        ["r" + word for word in words] + _numbered("r#", 16, 8),
        _numbered("xmm#", 32),
        _numbered("ymm#", 32),
        _numbered("zmm#", 32),
        _numbered("mm#", 8),
        ["es", "cs", "ss", "ds", "fs", "gs", "?", "?"],
        _numbered("cr#", 16),
        _numbered("dr#", 16),
        _numbered("tr#", 8),
        _numbered("k#", 8),
        _numbered("bnd#", 4),
        _numbered("tmm#", 8),
        _numbered("st(#)", 8),
        ["rip", "eip", "riz", "eiz", "st", "dx"],
    ]
    return [name for bank in banks for name in bank + [BAD] * (BANK_SIZE - len(bank))]


NAMES: Final = _names()
"""Intel's name for each number; "(bad)" beyond the end of a bank."""
