"""Branches and jumps, which grow until they reach.

2 bytes   compressed
4 bytes   full size
6 bytes   the opposite compressed branch, over a jump
8 bytes   the opposite full-size branch, over a jump
"""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.operands import Field, field_named
from binutils.arch.riscv.spellings import fixed_bits
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fixup, Fragment, Tail
from binutils.elf.constants import STB_WEAK

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

_NEAR: Final = field_named("near")
_SHORT_NEAR: Final = field_named("c.near")
_SHORT_FAR: Final = field_named("c.far")
# The bit that negates a condition.
_OPPOSITE: Final = 0x1000
_SHORT_OPPOSITE: Final = 0x2000
_FULL_SIZE: Final = {"c.j": "j", "c.jal": "jal:far", "c.beqz": "beq", "c.bnez": "bne"}
_CROWD: Final = 25_000  # Fragments in a section: some 200,000 instructions.
_SHORT_OPCODE: Final = 0xE003
_UNKNOWN: Final = 1 << 61  # As a distance.

_bits: Final[dict[str, int]] = {}
_wide_words: Final[dict[int, int]] = {}


@final
class Branch(Tail):
    """`word` is the instruction as written, without its distance; `relocation` is its type."""

    def __init__(self, word: int, relocation: int, target: Expr) -> None:
        super().__init__()
        self.is_branch = True
        self.word = word
        self.relocation = relocation
        self.target = target
        self.is_short = relocation == r.R_RISCV_RVC_BRANCH or relocation == r.R_RISCV_RVC_JUMP
        self.is_jump = relocation == r.R_RISCV_JAL or relocation == r.R_RISCV_RVC_JUMP

    def first_size(self, asm: Assembler, fragment: Fragment) -> int:
        return self.measure(asm, fragment)

    def measure(self, asm: Assembler, fragment: Fragment) -> int:
        distance = self._distance(asm, fragment)
        if distance == _UNKNOWN:
            return 4 if self.is_jump else 8
        if self.is_short and _reaches(_SHORT_FAR if self.is_jump else _SHORT_NEAR, distance):
            return 2
        if self.is_jump or _reaches(_NEAR, distance):
            return 4
        return 6 if self.is_short else 8

    def _distance(self, asm: Assembler, fragment: Fragment) -> int:
        symbol = self.target.symbol
        if symbol is not None and symbol.binding == STB_WEAK and not asm.is_flat:
            return _UNKNOWN
        section = fragment.section
        if symbol is None or symbol.section is not section or len(section.fragments) > _CROWD:
            distance = asm.distance(fragment, self.target)
            return _UNKNOWN if distance is None else distance
        # A later label is taken where the last pass left it. Sizes can settle in more than one
        # way, and this leads to GNU's, but the number of passes grows with the section.
        return symbol.address + self.target.number - fragment.tail_address

    def render(self, asm: Assembler, fragment: Fragment) -> bytes:
        size = fragment.tail_size
        if size == 2:
            asm.add_tail_fixup(fragment, Fixup(0, 2, self.target, self.relocation, True))
            return self.word.to_bytes(2, "little")
        is_jump = self.is_jump or size > 4
        relocation = r.R_RISCV_JAL if is_jump else r.R_RISCV_BRANCH
        asm.add_tail_fixup(fragment, Fixup(size - 4, 4, self.target, relocation, True))
        if size == 6:
            skip = self.word ^ _SHORT_OPPOSITE | _SHORT_NEAR.insert(size)
            return (skip | _bits_of("j") << 16).to_bytes(size, "little")
        word = _widened(self.word) if self.is_short else self.word
        if size == 8:
            word = word ^ _OPPOSITE | _NEAR.insert(size) | _bits_of("j") << 32
        return word.to_bytes(size, "little")


def _reaches(field: Field, distance: int) -> bool:
    return int(field.lowest) <= distance <= int(field.highest) + 1


def _bits_of(mnemonic: str) -> int:
    if mnemonic not in _bits:
        _bits[mnemonic] = fixed_bits(mnemonic)
    return _bits[mnemonic]


def _widened(word: int) -> int:
    if word not in _wide_words:
        _wide_words[word] = _widen(word)
    return _wide_words[word]


def _widen(word: int) -> int:
    for short, full in _FULL_SIZE.items():
        if word & _SHORT_OPCODE == _bits_of(short):
            if short.startswith("c.j"):
                return _bits_of(full)
            return _bits_of(full) | field_named("rs1").insert(field_named("c.rs1").extract(word))
    raise SourceError("the target is out of reach, and this instruction has no longer form")
