"""Fills in the fields that depend on symbols, or leaves them to the linker."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.patching import PatchError, patcher_for
from binutils.arch.riscv.relocation_shapes import PC_RELATIVE
from binutils.asm.errors import SourceError
from binutils.asm.model import DATA, Expr, Fixup, Relocation, Section, Symbol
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
_HIGH_PARTS: Final = frozenset(
    (r.R_RISCV_PCREL_HI20, r.R_RISCV_GOT_HI20, r.R_RISCV_TLS_GOT_HI20, r.R_RISCV_TLS_GD_HI20)
)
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


def _is_frame_pointer(fixup: Fixup, minus: Symbol) -> bool:
    """`.4byte function - .` in `.eh_frame`, where the linker must be able to move entries."""
    section = fixup.section
    is_here = minus.section is section and minus.address == fixup.address
    return is_here and fixup.size == 4 and section.name == ".eh_frame"


@final
class Fixer:
    """A fixup's `kind` is its relocation type, and `extra` says that the linker may relax it."""

    def __init__(self, asm: Assembler) -> None:
        self.asm = asm
        self.relaxable = _RELAXABLE
        self._high_parts: dict[Section, dict[int, Fixup]] = {}

    def end_without_relaxation(self) -> None:
        """GNU as then marks no `auipc` pair as relaxable, wherever it stands."""
        self.relaxable = _RELAXABLE - _LOW_PARTS - {r.R_RISCV_PCREL_HI20}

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
            if size != 4 or value.minus is not None:
                raise SourceError("a pointer that counts from its own place must take 4 bytes")
            asm.relocate(fixup, r.R_RISCV_32_PCREL, value.symbol, value.number)
        elif value.is_constant:
            asm.patch_checked(fixup, value.number)
        elif value.minus is not None and _is_frame_pointer(fixup, value.minus):
            asm.relocate(fixup, r.R_RISCV_32_PCREL, value.symbol, value.number)
        elif value.minus is not None and size in _PAIRS:
            add, subtract = _PAIRS[size]
            asm.relocate(fixup, add, value.symbol, value.number)
            asm.relocate(fixup, subtract, value.minus, 0)
        elif size in _WORDS:
            asm.relocate(fixup, _WORDS[size], value.symbol, value.number)
        else:
            raise SourceError(f"an address takes 4 or 8 bytes, not {size}: {asm.explain(value)}")

    def _relocate(self, fixup: Fixup, value: Expr) -> None:
        kind, symbol = fixup.kind, value.symbol
        if kind in _ABSOLUTE:
            self._patch(fixup, value.number)
            if symbol is None:
                return
        elif fixup.pc_relative:
            if symbol is not None:
                self._preview(fixup, symbol.address + value.number - fixup.address)
        elif kind in _THREAD_LOCAL:
            symbol = self._claim_for_threads(symbol)
            # Both of these are as in GNU's objects.
            if kind in _OFFSETS and value.number:
                value = value.plus(symbol.address)
                self.asm.patch(fixup, value.number)
            elif kind == r.R_RISCV_TPREL_HI20:
                self._patch(fixup, value.number & ~0xFFF)
        self.asm.relocate(fixup, kind, symbol, value.number)
        if fixup.extra and symbol is not None and kind in self.relaxable:
            hint = Relocation(fixup.address, r.R_RISCV_RELAX, None, value.number)
            fixup.section.relocations.append(hint)

    def _preview(self, fixup: Fixup, distance: int) -> None:
        """Fill in a branch so that the object lists well. The linker has the last word."""
        patcher = patcher_for(fixup.kind, 64)
        span = patcher.highest + patcher.step - patcher.lowest
        self._patch(fixup, (distance - patcher.lowest) % span + patcher.lowest & -2)

    def _claim_for_threads(self, symbol: Symbol | None) -> Symbol:
        if symbol is None:
            raise SourceError("a thread-local variable is needed here, not a constant")
        section = symbol.section
        if symbol.type == STT_FUNC or (section is not None and not section.flags & SHF_TLS):
            raise SourceError(f"'{spelling(symbol)}' is used as thread-local, but is not")
        symbol.type = STT_TLS
        return symbol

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
            parts = {f.address: f for f in section.fixups if f.kind in _HIGH_PARTS}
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
