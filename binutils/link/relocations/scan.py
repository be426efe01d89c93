"""The scan: decide how each relocation will get its value, and which table entries that takes."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.link.dynamic import slots as s
from binutils.link.dynamic.slots import Site, Slots
from binutils.link.model import DEFINED, IMPORTED, UNDEFINED, InputSection, Relocation, Symbol
from binutils.link.relocations import formulas as f
from binutils.link.relocations.faults import Faults
from binutils.link.relocations.formulas import Kind

if TYPE_CHECKING:
    from binutils.link.dynamic.tables import DynamicTables
    from binutils.link.machines.machine import Machine
    from binutils.link.state import Link

_TLS_NEEDS: Final = {
    f.TP_OFFSET_ENTRY: s.TP_OFFSET,
    f.NEGATED_TP_OFFSET_ENTRY: s.NEGATED_TP_OFFSET,
    f.MODULE_AND_OFFSET_ENTRY: s.MODULE_AND_OFFSET,
    f.DESCRIPTOR_ENTRY: s.DESCRIPTOR,
}
# What these say of discarded code is never read.
MAY_DANGLE: Final = (".eh_frame", ".gcc_except_table")


def scan_relocations(link: "Link", tables: "DynamicTables") -> None:
    scanner = _Scanner(link, tables.slots)
    for section in link.live_sections():
        if section.flags & c.SHF_ALLOC:
            scanner.scan(section)
    if link.is_dynamic and not link.options.shared and not link.machine.is_pic_plt_private:
        # Libraries are relocated before the program, and so could not run its resolvers.
        for symbol in link.symbols.all():
            if symbol.is_exported and symbol.is_indirect:
                tables.slots.request(symbol, s.PLT | s.CANONICAL)


@final
class _Scanner:
    def __init__(self, link: "Link", slots: Slots) -> None:
        self._link = link
        self._machine: Machine = link.machine
        self._kinds = f.kinds_by_type(link.machine.kinds)
        self._slots = slots
        self._faults = Faults(link)
        self._word = link.machine.bits // 8
        self._is_shared = link.options.shared
        self._is_movable = link.options.is_position_independent

    def scan(self, section: InputSection) -> None:
        relocations, kinds, size = section.relocations(), self._kinds, section.data_size
        for index in range(len(relocations)):
            relocation = relocations[index]
            type = relocation.type
            kind = kinds[type] if type < f.TYPE_COUNT else None
            if kind is None or relocation.offset + kind.size > size:
                self._faults.unusable(section, relocation)
                continue
            formula = kind.formula
            if formula == f.NOTHING and not kind.is_reviewed:
                continue
            symbol = relocation.symbol
            home = symbol.section
            if (home is None or not home.is_live) and not self._is_met(section, relocation):
                continue
            if kind.is_reviewed:
                formula = self._review(section, relocations, index)
                kind = kinds[relocation.type] or kind
            relocation.action = formula
            if home is not None and not symbol.is_preemptible and symbol.type != c.STT_GNU_IFUNC:
                # Most relocations end here.
                if formula == f.ADDRESS | f.FROM_PLACE or formula == f.CALL | f.FROM_PLACE:
                    continue
                if formula == f.ADDRESS and not self._is_movable:
                    continue
            self._arrange(section, relocation, kind)

    def _is_met(self, section: InputSection, relocation: Relocation) -> bool:
        """Note a reference that may be an error; false if there is no point in going on."""
        symbol = relocation.symbol
        if symbol.is_discarded:
            if not section.name.startswith(MAY_DANGLE):
                self._link.unresolved.append((section, relocation))
            return False
        if symbol.kind == UNDEFINED and symbol.binding == c.STB_GLOBAL:
            self._link.unresolved.append((section, relocation))
        return True

    def _review(self, section: InputSection, relocations: list[Relocation], index: int) -> int:
        try:
            return self._machine.review(self._link, section, relocations, index)
        except BinutilsError as error:
            cause = str(error)
        self._faults.error(section, relocations[index], cause)
        return f.NOTHING

    def _arrange(self, section: InputSection, relocation: Relocation, kind: Kind) -> None:
        slots, symbol = self._slots, relocation.symbol
        target, origin = relocation.action & f.TARGET, relocation.action & f.ORIGIN
        if origin == f.FROM_GOT or target == f.GOT_BASE:
            slots.is_base_used = True
        if target == f.ADDRESS and symbol.is_preemptible:
            self._foreign_address(section, relocation, kind)
        elif target == f.ADDRESS:
            self._own_address(section, relocation, kind)
        elif target == f.CALL:
            if symbol.is_preemptible or symbol.is_indirect:
                slots.request(symbol, s.PLT)
            elif origin == 0 or symbol.is_absolute:
                self._own_address(section, relocation, kind)
        elif target == f.GOT_ENTRY:
            slots.request(symbol, s.GOT)
            self._entry_address(section, relocation, kind)
        elif target == f.SIZE:
            is_unknown = symbol.is_preemptible and (self._is_shared or symbol.kind == UNDEFINED)
            if is_unknown or (symbol.is_preemptible and section.flags & c.SHF_WRITE):
                self._leave_to_loader(section, relocation)
        elif target >= f.TP_OFFSET:
            self._thread_local(section, relocation, kind, target)

    def _foreign_address(self, section: InputSection, relocation: Relocation, kind: Kind) -> None:
        """The symbol is preemptible. An executable would rather not have its code patched."""
        symbol = relocation.symbol
        is_writable = section.flags & c.SHF_WRITE != 0
        is_pointer = is_writable and kind.loadable != f.NOWHERE and relocation.action == f.ADDRESS
        if self._becomes_call(section, relocation):
            return
        if not self._is_shared and not is_pointer and self._settle(section, relocation):
            return
        if kind.loadable == f.ANYWHERE or (kind.loadable == f.IN_DATA and is_writable):
            self._leave_to_loader(section, relocation)
        elif symbol.kind != UNDEFINED or symbol.binding == c.STB_WEAK or self._is_shared:
            self._faults.needs_pic(section, relocation)

    def _settle(self, section: InputSection, relocation: Relocation) -> bool:
        """Try to give a preemptible symbol an address that the executable knows."""
        symbol = relocation.symbol
        if symbol.kind == UNDEFINED:
            return not self._is_movable  # It is null.
        if self._is_movable and relocation.action == f.ADDRESS:
            return False
        if symbol.type == c.STT_FUNC:
            return self._function_address(section, relocation)
        if not self._can_copy(section, relocation):
            return False
        self._slots.request(symbol, s.COPY)
        return True

    def _becomes_call(self, section: InputSection, relocation: Relocation) -> bool:
        machine = self._machine
        if relocation.action != f.ADDRESS | f.FROM_PLACE or machine.is_pic_plt_private:
            return False
        if not machine.is_branch(section, relocation):
            return False
        relocation.action = f.CALL | f.FROM_PLACE
        self._slots.request(relocation.symbol, s.PLT)
        return True

    def _can_copy(self, section: InputSection, relocation: Relocation) -> bool:
        original = relocation.symbol.original
        if original is None or original.type == c.STT_TLS or original.shndx == c.SHN_ABS:
            return False
        if original.other & 3 == c.STV_PROTECTED and self._link.options.copy_relocations:
            self._faults.copies_protected(section, relocation)
        return self._link.options.copy_relocations

    def _own_address(self, section: InputSection, relocation: Relocation, kind: Kind) -> None:
        """The symbol cannot be preempted, but the output may still be loaded anywhere."""
        symbol, slots = relocation.symbol, self._slots
        is_absolute = relocation.action & f.ORIGIN == 0
        if symbol.is_indirect:
            self._indirect_address(section, relocation, kind)
        elif not self._is_movable:
            return
        elif symbol.kind == DEFINED and not symbol.is_absolute:
            if is_absolute:
                self._rebase(section, relocation, kind, slots.relative_sites)
        elif not is_absolute:
            if symbol.kind == DEFINED:
                self._faults.reaches_absolute(section, relocation)
            elif symbol.binding == c.STB_WEAK and not self._machine.is_branch(section, relocation):
                self._faults.needs_pic(section, relocation)

    def _indirect_address(self, section: InputSection, relocation: Relocation, kind: Kind) -> None:
        if self._becomes_call(section, relocation):
            return
        if self._is_movable and relocation.action == f.ADDRESS:
            self._rebase(section, relocation, kind, self._slots.indirect_sites)
            if relocation.addend:  # Only a fixed address can be added to.
                self._slots.request(relocation.symbol, s.PLT | s.CANONICAL)
        elif not self._function_address(section, relocation):
            self._faults.needs_pic(section, relocation)

    def _function_address(self, section: InputSection, relocation: Relocation) -> bool:
        """For a function that only the loader can find. False if the code cannot be given it."""
        if not self._machine.is_pic_plt_private:
            self._slots.request(relocation.symbol, s.PLT | s.CANONICAL)
            return True
        formula = self._machine.function_address(section, relocation)
        if formula != f.NOTHING:
            relocation.action = formula
            self._slots.request(relocation.symbol, s.GOT)
        return formula != f.NOTHING

    def _entry_address(self, section: InputSection, relocation: Relocation, kind: Kind) -> None:
        if self._is_movable and relocation.action & f.ORIGIN == 0:
            self._rebase(section, relocation, kind, self._slots.relative_sites)

    def _rebase(
        self, section: InputSection, relocation: Relocation, kind: Kind, sites: list[Site]
    ) -> None:
        """The loader must add the load address."""
        if kind.size == self._word and kind.loadable:
            self._check_writable(section, relocation)
            sites.append(Site(section, relocation))
        else:
            self._faults.needs_pic(section, relocation)

    def _leave_to_loader(self, section: InputSection, relocation: Relocation) -> None:
        self._check_writable(section, relocation)
        self._slots.symbolic_sites.append(Site(section, relocation))
        if relocation.symbol.is_preemptible:
            self._slots.request(relocation.symbol, s.NAMED)
        relocation.action |= f.BY_LOADER

    def _check_writable(self, section: InputSection, relocation: Relocation) -> None:
        if not section.flags & c.SHF_WRITE:
            self._slots.read_only_sites.append(Site(section, relocation))

    def _thread_local(
        self, section: InputSection, relocation: Relocation, kind: Kind, target: int
    ) -> None:
        symbol, slots = relocation.symbol, self._slots
        if target == f.OWN_MODULE_ENTRY:
            slots.is_own_module_used = True
        elif not _may_be_thread_local(symbol):
            self._faults.error(section, relocation, "the symbol is not thread-local")
        elif target > f.DTP_OFFSET:
            slots.request(symbol, _TLS_NEEDS[target])
            slots.has_static_tls |= target <= f.NEGATED_TP_OFFSET_ENTRY
            self._entry_address(section, relocation, kind)
        elif target != f.DTP_OFFSET and (self._is_shared or symbol.kind == IMPORTED):
            if target == f.TP_OFFSET and kind.loadable:
                slots.has_static_tls = True
                self._leave_to_loader(section, relocation)
            else:
                self._faults.needs_pic(section, relocation)


def _may_be_thread_local(symbol: Symbol) -> bool:
    section = symbol.section
    if section is not None:
        return section.flags & c.SHF_TLS != 0
    return symbol.kind != IMPORTED or symbol.type == c.STT_TLS
