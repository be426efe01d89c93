"""The values of relocations' formulas in one layout."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, final

from binutils.elf import constants as c
from binutils.link.dynamic import slots as s
from binutils.link.dynamic.slots import Slots
from binutils.link.model import InputSection, Relocation, Symbol
from binutils.link.relocations import formulas as f

if TYPE_CHECKING:
    from binutils.link.machines.machine import Machine
    from binutils.link.state import Link


@final
class Values:
    """It holds the addresses of the tables, so the next layout needs a new one."""

    def __init__(self, link: "Link", slots: Slots) -> None:
        self._machine: Machine = link.machine
        self._word = link.machine.bits // 8
        self._got = slots.got.address
        self._own_module = self._got + slots.own_module_slot * self._word
        self._first_stub = slots.first_stub()
        self._stub_size = link.machine.plt_entry_size
        self.got_base = slots.base_section.address
        self.tls_start = 0 if link.tls is None else link.tls.address
        self.thread_pointer = 0 if link.tls is None else link.machine.thread_pointer(link.tls)

    def of(self, section: InputSection, relocation: Relocation) -> int:
        """The value of a scanned relocation's action."""
        return self.at(section.address_of(relocation.offset), relocation, relocation.action)

    def at(self, place: int, relocation: Relocation, formula: int) -> int:
        """The value of `formula` for the relocation, if its bytes lay at the address `place`."""
        value = self.target(relocation, formula & f.TARGET)
        origin = formula & f.ORIGIN
        if origin == f.FROM_PLACE:
            return value - place
        if origin == 0:
            return value
        return value - (self.got_base if origin == f.FROM_GOT else self._machine.global_pointer)

    def target(self, relocation: Relocation, target: int) -> int:
        """The target, plus the addend."""
        symbol = relocation.symbol
        if target <= f.CALL:
            needs = symbol.needs
            if needs & s.CANONICAL or (needs & s.PLT and target == f.CALL):
                return self.stub_address(symbol) + relocation.addend
            return symbol.plus(relocation.addend)
        if target == f.GOT_ENTRY:
            return self._got + symbol.got_slot * self._word + relocation.addend
        return self._rare_target(symbol, target) + relocation.addend

    def loader_addend(self, relocation: Relocation) -> int:
        """For one left to the loader. If that is told no symbol, it is an offset into TLS."""
        symbol = relocation.symbol
        offset = 0 if symbol.is_preemptible else symbol.address - self.tls_start
        return offset + relocation.addend

    def stub_address(self, symbol: Symbol) -> int:
        return self._first_stub + symbol.plt_slot * self._stub_size

    def address(self, symbol: Symbol) -> int:
        """What a pointer to it holds, which for some functions is their PLT entry."""
        return self.stub_address(symbol) if symbol.needs & s.CANONICAL else symbol.address

    def _rare_target(self, symbol: Symbol, target: int) -> int:
        if target == f.GOT_BASE:
            return self.got_base
        if target == f.TP_OFFSET:
            return symbol.address - self.thread_pointer
        if target == f.NEGATED_TP_OFFSET:
            return self.thread_pointer - symbol.address
        if target == f.DTP_OFFSET:
            return symbol.address - self.tls_start - self._machine.dtp_bias
        if target == f.SIZE:
            section = symbol.section
            is_section = symbol.type == c.STT_SECTION
            return section.size if is_section and section is not None else symbol.size
        if target == f.OWN_MODULE_ENTRY:
            return self._own_module
        if target == f.TP_OFFSET_ENTRY:
            slot = symbol.tls_offset_slot
        elif target == f.NEGATED_TP_OFFSET_ENTRY:
            slot = s.negated_offset_slot(symbol)
        elif target == f.DESCRIPTOR_ENTRY:
            slot = symbol.tls_descriptor_slot
        else:
            slot = symbol.tls_module_slot
        return self._got + slot * self._word
