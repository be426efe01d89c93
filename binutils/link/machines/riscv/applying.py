"""Applying relocations. Low parts and LEB128 differences take their value from another.

The symbol of a pc-relative low part is a label on the `auipc` that holds the high part.
"""

# Compiled by mypyc.

from typing import Final, final

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.patching import Patcher, patch
from binutils.elf import constants as c
from binutils.link.machines.riscv import instructions as i
from binutils.link.model import InputSection, Relocation
from binutils.link.relocations import formulas as f
from binutils.link.relocations.values import Values

_HIGH_PARTS: Final = frozenset(
    (
        r.R_RISCV_PCREL_HI20,
        r.R_RISCV_GOT_HI20,
        r.R_RISCV_TLS_GOT_HI20,
        r.R_RISCV_TLS_GD_HI20,
        r.R_RISCV_TLSDESC_HI20,
    )
)
_MOST_UNINDEXED: Final = 24  # Relocations. For a short function, an index costs more than it saves.


@final
class PatchedKind(f.Kind):
    def __init__(self, formula: int, patcher: Patcher) -> None:
        super().__init__(formula, patcher.size)
        self._patcher = patcher

    def write(self, data: bytearray, position: int, value: int) -> None:
        self._patcher.write(data, position, value)


def own_addend(low: Relocation) -> int:
    """Against a section's symbol, the addend only says where the label is."""
    return 0 if low.symbol.type == c.STT_SECTION else low.addend


@final
class Pairs:
    def __init__(self, bits: int) -> None:
        self._bits = bits
        self._highs: dict[InputSection, dict[int, Relocation]] = {}

    def high_part(self, low: Relocation) -> Relocation | None:
        section = low.symbol.section
        if section is None:
            return None
        offset, relocations = low.symbol.value + low.addend - own_addend(low), section.relocations()
        if len(relocations) <= _MOST_UNINDEXED:
            for high in reversed(relocations):
                if high.offset == offset and high.type in _HIGH_PARTS:
                    return high
            return None
        highs = self._highs.get(section)
        if highs is None:
            highs = self._highs[section] = {
                high.offset: high for high in relocations if high.type in _HIGH_PARTS
            }
        return highs.get(offset)

    def apply(
        self, values: Values, relocations: list[Relocation], index: int, data: bytearray, at: int
    ) -> None:
        type = relocations[index].type
        if type == r.R_RISCV_SET_ULEB128:
            patch(data, at, type, _difference(values, relocations, index), self._bits)
        elif type == r.R_RISCV_SUB_ULEB128:
            _difference(values, relocations, index - 1)
        else:
            self._apply_low_part(values, relocations[index], data, at)

    def _apply_low_part(self, values: Values, low: Relocation, data: bytearray, at: int) -> None:
        high, section, type = self.high_part(low), low.symbol.section, low.type
        if high is None or section is None or high.action == f.NOTHING:
            raise f.FieldError("the label is not on an instruction with a matching %pcrel_hi")
        value, addend = values.of(section, high), own_addend(low)
        if addend and high.action & f.TARGET > f.PLAIN:
            raise f.FieldError("the low part of a GOT entry's address cannot have an addend")
        if addend and (value + 0x800) >> 12 != (value + addend + 0x800) >> 12:
            raise f.FieldError(f"the addend {addend} takes it out of the reach of its %pcrel_hi")
        if type >= r.R_RISCV_TLSDESC_HI20 and high.action & f.TARGET == f.TP_OFFSET_ENTRY:
            # An executable loads the offset itself, where it would have found the descriptor.
            if type != r.R_RISCV_TLSDESC_ADD_LO12:
                data[at : at + 4] = i.encode(i.NOP)
                return
            i.set_opcode(data, at, i.LOAD_WORD[self._bits] & i.OPCODE)
            data[at + 1] |= i.LOAD_WORD[self._bits] >> 8
        patch(data, at, type, value + addend, self._bits)


def _difference(values: Values, relocations: list[Relocation], index: int) -> int:
    if 0 <= index < len(relocations) - 1:
        first, second = relocations[index], relocations[index + 1]
        is_pair = first.type == r.R_RISCV_SET_ULEB128 and second.type == r.R_RISCV_SUB_ULEB128
        if is_pair and first.offset == second.offset:
            if first.symbol.is_discarded or second.symbol.is_discarded:
                return 0
            return values.target(first, f.PLAIN) - values.target(second, f.PLAIN)
    raise f.FieldError("R_RISCV_SET_ULEB128 and R_RISCV_SUB_ULEB128 must come as a pair")
