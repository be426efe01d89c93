"""Fills in the fields that depend on symbols, or leaves them to the linker."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.patching import PC_RELATIVE, PatchError, patcher_for
from binutils.asm.errors import SourceError
from binutils.asm.model import DATA, Expr, Fixup, Relocation, Section
from binutils.asm.symbols import spelling
from binutils.elf.constants import SHF_TLS, STT_FUNC, STT_TLS

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

_WORDS: Final = {4: r.R_RISCV_32, 8: r.R_RISCV_64}
_PAIRS: Final = {
    1: (r.R_RISCV_ADD8, r.R_RISCV_SUB8),
    2: (r.R_RISCV_ADD16, r.R_RISCV_SUB16),
    4: (r.R_RISCV_ADD32, r.R_RISCV_SUB32),
    8: (r.R_RISCV_ADD64, r.R_RISCV_SUB64),
}
_ABSOLUTE: Final = frozenset((r.R_RISCV_HI20, r.R_RISCV_LO12_I, r.R_RISCV_LO12_S))
_LOW_PARTS: Final = frozenset((r.R_RISCV_PCREL_LO12_I, r.R_RISCV_PCREL_LO12_S))
_FROM_THREAD_POINTER: Final = frozenset(
    (r.R_RISCV_TPREL_HI20, r.R_RISCV_TPREL_LO12_I, r.R_RISCV_TPREL_LO12_S, r.R_RISCV_TPREL_ADD)
)
_OFFSETS: Final = frozenset((r.R_RISCV_TLS_DTPREL32, r.R_RISCV_TLS_DTPREL64))
_THREAD_LOCAL: Final = (
    _FROM_THREAD_POINTER | _OFFSETS | {r.R_RISCV_TLS_GOT_HI20, r.R_RISCV_TLS_GD_HI20}
)
_RELAXABLE: Final = (
    _ABSOLUTE | _LOW_PARTS | _FROM_THREAD_POINTER | {r.R_RISCV_PCREL_HI20, r.R_RISCV_CALL_PLT}
)


@final
class Fixer:
    """A fixup's `kind` is its relocation type, and `extra` says that the linker may relax it."""

    def __init__(self, asm: Assembler) -> None:
        self.asm = asm
        self._high_parts: dict[Section, dict[int, Fixup]] = {}

    def fix(self, fixup: Fixup, value: Expr) -> None:
        if fixup.kind == DATA:
            self._fix_data(fixup, value)
        elif value.minus is not None:
            raise SourceError(f"no relocation can hold this difference: {self.asm.explain(value)}")
        elif self.asm.is_flat:
            self._patch(fixup, self._flat_value(fixup, value))
        else:
            self._relocate(fixup, value)

    def _fix_data(self, fixup: Fixup, value: Expr) -> None:
        asm, size = self.asm, fixup.size
        if fixup.pc_relative:
            self._fix_frame_pointer(fixup, value)
        elif value.is_constant:
            asm.patch_checked(fixup, value.number)
        elif value.minus is not None and size in _PAIRS:
            add, subtract = _PAIRS[size]
            asm.relocate(fixup, add, value.symbol, value.number)
            asm.relocate(fixup, subtract, value.minus, 0)
        elif size in _WORDS:
            asm.relocate(fixup, _WORDS[size], value.symbol, value.number)
        else:
            raise SourceError(f"an address takes 4 or 8 bytes, not {size}: {asm.explain(value)}")

    def _fix_frame_pointer(self, fixup: Fixup, value: Expr) -> None:
        if fixup.size != 4 or value.minus is not None:
            raise SourceError("a pointer that counts from its own place must take 4 bytes")
        self.asm.relocate(fixup, r.R_RISCV_32_PCREL, value.symbol, value.number)

    def _relocate(self, fixup: Fixup, value: Expr) -> None:
        kind, symbol = fixup.kind, value.symbol
        if kind in _ABSOLUTE:
            self._patch(fixup, value.number)
            if symbol is None:
                return
        elif fixup.pc_relative:
            if symbol is not None:
                self._preview(fixup, symbol.address + value.number - fixup.address, value)
        elif kind in _THREAD_LOCAL:
            self._claim_for_threads(fixup, value)
        self.asm.relocate(fixup, kind, symbol, value.number)
        if fixup.extra and symbol is not None and kind in _RELAXABLE:
            hint = Relocation(fixup.address, r.R_RISCV_RELAX, None, value.number)
            fixup.section.relocations.append(hint)

    def _preview(self, fixup: Fixup, distance: int, value: Expr) -> None:
        """Fill in a branch so that the object lists well. The linker has the last word."""
        patcher = patcher_for(fixup.kind, 64)
        span = patcher.highest + patcher.step - patcher.lowest
        self._patch(fixup, (distance - patcher.lowest) % span + patcher.lowest & -2)

    def _claim_for_threads(self, fixup: Fixup, value: Expr) -> None:
        symbol = value.symbol
        if symbol is None:
            raise SourceError("a thread-local variable is needed here, not a constant")
        if fixup.kind in _OFFSETS:
            self.asm.patch(fixup, value.number)
        elif fixup.kind == r.R_RISCV_TPREL_HI20:
            self._patch(fixup, value.number & ~0xFFF)
        section = symbol.section
        if symbol.type == STT_FUNC or (section is not None and not section.flags & SHF_TLS):
            raise SourceError(f"'{spelling(symbol)}' is used as thread-local, but is not")
        symbol.type = STT_TLS

    def _flat_value(self, fixup: Fixup, value: Expr) -> int:
        if fixup.kind in _LOW_PARTS:
            high = self._high_part(fixup.section, value.number)
            return self.asm.resolve(high.value).number - high.address
        if fixup.kind in PC_RELATIVE:
            return value.number - fixup.address
        if fixup.kind not in _ABSOLUTE:
            raise SourceError("the GOT and thread-local variables need an object file and a linker")
        return value.number

    def _high_part(self, section: Section, address: int) -> Fixup:
        parts = self._high_parts.get(section)
        if parts is None:
            parts = {f.address: f for f in section.fixups if f.kind == r.R_RISCV_PCREL_HI20}
            self._high_parts[section] = parts
        high = parts.get(address % (1 << 64))
        if high is None:
            raise SourceError("%pcrel_lo must name the label of an instruction with %pcrel_hi")
        return high

    def _patch(self, fixup: Fixup, number: int) -> None:
        section = fixup.section
        # In an object, `lui` takes bits 31 to 12 of whatever it is given.
        bits = self.asm.target.bits if self.asm.is_flat else 32
        try:
            patcher_for(fixup.kind, bits).write(
                section.contents, fixup.address - section.base, number
            )
        except PatchError as error:
            raise SourceError(f"the target cannot be reached: {error}") from None
