"""Which of the short forms can reach a target in one layout."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from binutils.elf import constants as c
from binutils.link.dynamic import slots as s
from binutils.link.machines.riscv import instructions as i
from binutils.link.machines.riscv.sites import Access, Site
from binutils.link.model import DEFINED, UNDEFINED, Relocation, Symbol
from binutils.link.relocations import formulas as f
from binutils.link.relocations.values import Values

if TYPE_CHECKING:
    from binutils.link.state import Link

NO_BASE: Final = -1

_IMMEDIATE: Final = 1 << 11  # Also how far c.j and c.jal go.
_JUMP: Final = 1 << 20
_SHORT_UPPER: Final = 1 << 17
MOST_SLACK: Final = 1 << 30


def is_null(symbol: Symbol) -> bool:
    """Whether a call goes to address 0, wherever the output is loaded."""
    return symbol.kind == UNDEFINED and not symbol.needs & s.PLT


@final
class Reach:
    """`pointer` is the symbol whose address gp holds, if gp may be used.

    Each question lowers `slack` to how far a distance may change before the answer could.
    """

    def __init__(self, link: "Link", values: Values, pointer: Symbol | None) -> None:
        self.values = values
        self.is_movable = link.options.is_position_independent
        self.slack = MOST_SLACK
        self._sign = 1 << link.machine.bits - 1
        self._pointer = pointer
        self.gp = 0 if pointer is None else self._signed(pointer.address)
        self.margin = 0
        if pointer is not None and pointer.wanted_by is None:
            # No code names it, so gp may never be set. Such programs work with GNU ld as long as
            # their data lies at the rim of gp's reach, which it leaves alone; so must we.
            loaded = [out.header for out in link.outputs if out.header.flags & c.SHF_ALLOC]
            self.margin = max([1] + [header.alignment for header in loaded])

    def call_cut(self, site: Site, address: int) -> int:
        """How many bytes the call at this address can lose, within its limit."""
        if site.limit < 4:
            return 0
        self._locate(site.relocation.symbol)
        may_compress = site.may_compress and site.limit >= 6
        if may_compress and self.can_jump(site.relocation, address, _IMMEDIATE):
            return 6
        if self.can_jump(site.relocation, address, _JUMP):
            return 4
        if self.is_movable and not is_null(site.relocation.symbol):
            return 0
        return 4 if self._is_within(self._target(site.relocation, f.CALL), _IMMEDIATE) else 0

    def can_jump(self, relocation: Relocation, address: int, reach: int = _JUMP) -> bool:
        distance = self.values.target(relocation, f.CALL) - address
        if not self._is_within(distance, reach) or distance & 1:
            return False
        return not (self.is_movable and is_null(relocation.symbol))

    def upper_cut(self, site: Site) -> int:
        self._locate(site.relocation.symbol)  # It is also that of its access.
        access = site.access
        if access is not None and site.limit >= 4 and self.base_for(access) != NO_BASE:
            return 4
        if site.may_compress and site.limit >= 2:
            rounded = self._target(site.relocation, f.PLAIN) + _IMMEDIATE
            return 2 if self._is_within(rounded, _SHORT_UPPER) else 0
        return 0

    def base_for(self, access: Access) -> int:
        """The register from which all its low parts reach their targets unaided."""
        first = access.first
        is_thread_local = access.formula == f.TP_OFFSET
        if self.is_movable and not is_thread_local and first.action & f.ORIGIN:
            return NO_BASE
        lowest = self._target(first, access.formula)
        highest = lowest if access.last is first else self._target(access.last, access.formula)
        if self._is_within(lowest, _IMMEDIATE) and self._is_within(highest, _IMMEDIATE):
            return i.TP if is_thread_local else i.ZERO
        pointer = self._pointer
        if is_thread_local or pointer is None or first.symbol is pointer or not access.may_use_gp:
            return NO_BASE
        reach = _IMMEDIATE
        if self.margin:
            is_data = first.symbol.type != c.STT_FUNC
            reach -= self.margin + (max(first.symbol.size - first.addend, 0) if is_data else 0)
        is_near = self._is_within(lowest - self.gp, reach)
        return i.GP if is_near and self._is_within(highest - self.gp, reach) else NO_BASE

    def _locate(self, symbol: Symbol) -> None:
        symbol.locate()
        if symbol.section is None and symbol.kind == DEFINED:
            self.slack = 0  # A script can move it anywhere.

    def _is_within(self, value: int, reach: int) -> bool:
        beyond = (value if value >= 0 else -value - 1) - reach
        self.slack = min(self.slack, beyond if beyond >= 0 else -beyond - 1)
        return beyond < 0

    def _target(self, relocation: Relocation, formula: int) -> int:
        return self._signed(self.values.target(relocation, formula))

    def _signed(self, address: int) -> int:
        if address < MOST_SLACK or self._is_within(address, self._sign):
            return address
        return address - 2 * self._sign
