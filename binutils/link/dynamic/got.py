"""The contents of the GOT and the PLT, and every relocation that is left to the loader."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, final

from binutils.elf import constants as c
from binutils.elf.table_writers import RelocationWriter
from binutils.link.dynamic import slots as s
from binutils.link.dynamic.slots import Site, Slots, Stub
from binutils.link.machines.machine import DynamicTypes, Machine
from binutils.link.model import DEFINED, Symbol
from binutils.link.relocations import formulas as f
from binutils.link.relocations.values import Values

if TYPE_CHECKING:
    from binutils.link.state import Link

Row = tuple[int, int, int, int]  # A relocation's symbol index, address, type and addend.


@final
class Contents:
    """Before the first layout the addresses in it mean nothing, but the counts are right.

    Each of `called` gets its PLT entry's stub, and one row of `jumps`.
    """

    def __init__(
        self, link: "Link", slots: Slots, values: Values, dynamic_address: int, called: list[Symbol]
    ) -> None:
        self._machine: Machine = link.machine
        self._types: DynamicTypes = link.machine.dynamic_types
        self._slots = slots
        self._values = values
        self._word = link.machine.bits // 8
        self._stub_size = link.machine.plt_entry_size
        self._header_slots = link.machine.plt_got_header_slots
        self._is_shared = link.options.shared
        self._is_movable = link.options.is_position_independent
        self._packs = link.options.pack_relative_relocations
        self.got = [0] * (slots.got.size // self._word)
        self.plt_got = [0] * (slots.plt_got.size // self._word)
        self.packed: list[int] = []  # The addresses for .relr.dyn.
        self.relative: list[Row] = []
        self.symbolic: list[Row] = []
        self.indirect: list[Row] = []  # Resolvers run last, when all that they use is ready.
        self.jumps: list[Row] = []
        self.stubs: list[Stub] = []
        self._fill_headers(dynamic_address)
        if slots.is_own_module_used:
            self._module_entry(slots.own_module_slot, None)
        for symbol in called:
            self._jump_entry(symbol)
        for symbol in slots.symbols:
            self._entries_of(symbol)
        self._add_sites()

    def _stub(self, symbol: Symbol) -> Stub:
        slots, index = self._slots, symbol.plt_slot
        address = slots.plt.address + slots.plt_header_size + index * self._stub_size
        slot = slots.plt_got.address + (self._header_slots + index) * self._word
        return Stub(index, address, slot, slots.plt.address, slots.plt_got.address)

    def _fill_headers(self, dynamic_address: int) -> None:
        if self.plt_got:
            self.plt_got[0] = self._machine.plt_got_filler
        base = self.plt_got if self._machine.is_got_base_in_plt_got else self.got
        if base:
            base[0] = dynamic_address

    def _address_of(self, slot: int) -> int:
        return self._slots.got.address + slot * self._word

    def _bind(self, slot: int, type: int, symbol: Symbol | None, addend: int = 0) -> None:
        index = 0 if symbol is None else symbol.dynamic_index
        self.symbolic.append((index, self._address_of(slot), type, addend))

    def _entries_of(self, symbol: Symbol) -> None:
        needs = symbol.needs
        if needs & s.GOT:
            self._address_entry(symbol)
        if needs & s.COPY:
            self.symbolic.append((symbol.dynamic_index, symbol.address, self._types.copy, 0))
        if needs & s.TP_OFFSET:
            self._tp_offset_entry(symbol, symbol.tls_offset_slot, self._types.tp_offset, 1)
        if needs & s.NEGATED_TP_OFFSET:
            slot = s.negated_offset_slot(symbol)
            self._tp_offset_entry(symbol, slot, self._types.negated_tp_offset, -1)
        if needs & s.MODULE_AND_OFFSET:
            self._module_and_offset_entry(symbol, symbol.tls_module_slot)
        if needs & s.DESCRIPTOR:
            self._descriptor_entry(symbol, symbol.tls_descriptor_slot)

    def _address_entry(self, symbol: Symbol) -> None:
        slot = symbol.got_slot
        if symbol.is_preemptible:
            self._bind(slot, self._types.got_entry, symbol)
            return
        address = self.got[slot] = self._values.address(symbol)
        if _is_resolved_late(symbol):
            self.indirect.append((0, self._address_of(slot), self._types.indirect, address))
        elif self._is_movable and symbol.kind == DEFINED and not symbol.is_absolute:
            self._add_relative(self._address_of(slot), address, True)

    def _block_offset(self, symbol: Symbol) -> int:
        return symbol.address - self._values.tls_start

    def _tp_offset_entry(self, symbol: Symbol, slot: int, type: int, sign: int) -> None:
        if symbol.is_preemptible:
            self._bind(slot, type, symbol)
        elif self._is_shared:
            self.got[slot] = sign * self._block_offset(symbol)
            self._bind(slot, type, None, self.got[slot])
        else:
            self.got[slot] = sign * (symbol.address - self._values.thread_pointer)

    def _module_entry(self, slot: int, symbol: Symbol | None) -> None:
        if symbol is not None or self._is_shared:
            self._bind(slot, self._types.module, symbol)
        else:
            self.got[slot] = 1  # The executable is always the first module.

    def _module_and_offset_entry(self, symbol: Symbol, slot: int) -> None:
        if symbol.is_preemptible:
            self._module_entry(slot, symbol)
            self._bind(slot + 1, self._types.dtp_offset, symbol)
        else:
            self._module_entry(slot, None)
            self.got[slot + 1] = self._block_offset(symbol) - self._machine.dtp_bias

    def _descriptor_entry(self, symbol: Symbol, slot: int) -> None:
        index = symbol.dynamic_index if symbol.is_preemptible else 0
        addend = self.got[slot + 1] = 0 if symbol.is_preemptible else self._block_offset(symbol)
        rows = self.jumps if self._machine.has_lazy_descriptors else self.symbolic
        rows.append((index, self._address_of(slot), self._types.descriptor, addend))

    def _jump_entry(self, symbol: Symbol) -> None:
        stub = self._stub(symbol)
        self.stubs.append(stub)
        if symbol.is_preemptible:
            self.jumps.append((symbol.dynamic_index, stub.slot, self._types.jump_slot, 0))
            content = self._machine.lazy_target(stub)
        else:
            self.jumps.append((0, stub.slot, self._types.indirect, symbol.address))
            content = symbol.address
        self.plt_got[self._header_slots + stub.index] = content

    def _add_relative(self, place: int, value: int, is_aligned: bool) -> None:
        if self._packs and is_aligned:
            self.packed.append(place)
        else:
            self.relative.append((0, place, self._types.relative, value))

    def _add_relative_site(self, site: Site) -> None:
        section, relocation = site.section, site.relocation
        place = section.address_of(relocation.offset)
        # Whether it is packed must not depend on the layout.
        is_aligned = section.alignment >= self._word and relocation.offset % self._word == 0
        value = self._values.at(place, relocation, relocation.action)
        self._add_relative(place, value, is_aligned and not section.flags & c.SHF_EXECINSTR)

    def _add_sites(self) -> None:
        for site in self._slots.relative_sites:
            self._add_relative_site(site)
        for site in self._slots.indirect_sites:
            symbol = site.relocation.symbol
            if _is_resolved_late(symbol):
                place = site.section.address_of(site.relocation.offset)
                self.indirect.append((0, place, self._types.indirect, symbol.address))
            else:
                self._add_relative_site(site)
        for site in self._slots.symbolic_sites:
            relocation = site.relocation
            symbol, is_tls = relocation.symbol, relocation.action & f.TARGET == f.TP_OFFSET
            self.symbolic.append(
                (
                    symbol.dynamic_index if symbol.is_preemptible else 0,
                    site.section.address_of(relocation.offset),
                    self._types.tp_offset if is_tls else relocation.type,
                    self._values.loader_addend(relocation),
                )
            )


def _is_resolved_late(symbol: Symbol) -> bool:
    return symbol.is_indirect and not symbol.needs & s.CANONICAL


def relocation_table(link: "Link", rows: list[Row]) -> bytes:
    writer = RelocationWriter(link.layout, link.machine.has_addends)
    for symbol, address, type, addend in rows:
        writer.add(address, type, symbol, addend)
    return writer.build()


def pack_addresses(addresses: list[int], word: int) -> list[int]:
    """RELR: an even word is an address, and an odd one a bitmap of the words that follow."""
    span = (8 * word - 1) * word
    words: list[int] = []
    start, bitmap = 0, 0
    for address in sorted(set(addresses)):
        if bitmap and address - start >= span:
            words.append(bitmap | 1)
            start, bitmap = start + span, 0
        if words and address - start < span and (address - start) % word == 0:
            bitmap |= 2 << (address - start) // word
        else:
            words += [bitmap | 1, address] if bitmap else [address]
            start, bitmap = address + word, 0
    return [*words, bitmap | 1] if bitmap else words
