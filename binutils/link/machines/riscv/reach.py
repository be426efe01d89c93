"""Which of the short forms can reach a target in one layout."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from binutils.elf import constants as c
from binutils.link.dynamic import slots as s
from binutils.link.machines.riscv import instructions as i
from binutils.link.machines.riscv.sites import Access, Site
from binutils.link.model import UNDEFINED, Relocation, Symbol
from binutils.link.relocations import formulas as f
from binutils.link.relocations.values import Values

if TYPE_CHECKING:
    from binutils.link.state import Link

NO_BASE: Final = -1

_IMMEDIATE: Final = 1 << 11  # Also how far c.j and c.jal go.
_JUMP: Final = 1 << 20
_SHORT_UPPER: Final = 1 << 17


def is_null(symbol: Symbol) -> bool:
    """Whether a call goes to address 0, wherever the output is loaded."""
    return symbol.kind == UNDEFINED and not symbol.needs & s.PLT


@final
class Reach:
    """`pointer` is the symbol whose address gp holds, if gp may be used."""

    def __init__(self, link: "Link", values: Values, pointer: Symbol | None) -> None:
        self.values = values
        self.is_movable = link.options.is_position_independent
        self._sign = 1 << link.machine.bits - 1
        self._pointer = pointer
        self._gp = 0 if pointer is None else self._signed(pointer.address)
        self._margin = 0
        if pointer is not None and pointer.wanted_by is None:
            # No code names it, so gp may never be set. Such programs work with GNU ld as long as
            # their data lies at the rim of gp's reach, which it leaves alone; so must we.
            loaded = [out.header for out in link.outputs if out.header.flags & c.SHF_ALLOC]
            self._margin = max([1] + [header.alignment for header in loaded])

    def call_cut(self, site: Site, address: int) -> int:
        """How many bytes the call at this address can lose, within its limit."""
        if site.limit < 4:
            return 0
        if self.can_jump(site.relocation, address, _IMMEDIATE):
            return 6 if site.may_compress and site.limit >= 6 else 4
        if self.can_jump(site.relocation, address, _JUMP):
            return 4
        if self.is_movable and not is_null(site.relocation.symbol):
            return 0
        return 4 if -_IMMEDIATE <= self._target(site.relocation, f.CALL) < _IMMEDIATE else 0

    def can_jump(self, relocation: Relocation, address: int, reach: int = _JUMP) -> bool:
        distance = self.values.target(relocation, f.CALL) - address
        if not -reach <= distance < reach or distance & 1:
            return False
        return not (self.is_movable and is_null(relocation.symbol))

    def upper_cut(self, site: Site) -> int:
        access = site.access
        if access is not None and site.limit >= 4 and self.base_for(access) != NO_BASE:
            return 4
        if site.may_compress and site.limit >= 2:
            rounded = self._target(site.relocation, f.PLAIN) + _IMMEDIATE
            return 2 if -_SHORT_UPPER <= rounded < _SHORT_UPPER else 0
        return 0

    def base_for(self, access: Access) -> int:
        """The register from which all its low parts reach their targets unaided."""
        first = access.first
        is_thread_local = access.formula == f.TP_OFFSET
        if self.is_movable and not is_thread_local and first.action & f.ORIGIN:
            return NO_BASE
        lowest = self._target(first, access.formula)
        highest = lowest if access.last is first else self._target(access.last, access.formula)
        if -_IMMEDIATE <= lowest <= highest < _IMMEDIATE:
            return i.TP if is_thread_local else i.ZERO
        pointer = self._pointer
        if is_thread_local or pointer is None or first.symbol is pointer or not access.may_use_gp:
            return NO_BASE
        reach = _IMMEDIATE
        if self._margin:
            is_data = first.symbol.type != c.STT_FUNC
            reach -= self._margin + (max(first.symbol.size - first.addend, 0) if is_data else 0)
        return i.GP if -reach <= lowest - self._gp <= highest - self._gp < reach else NO_BASE

    def _target(self, relocation: Relocation, formula: int) -> int:
        return self._signed(self.values.target(relocation, formula))

    def _signed(self, address: int) -> int:
        return address - 2 * self._sign if address >= self._sign else address
