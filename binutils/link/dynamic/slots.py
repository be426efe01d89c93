"""The entries of the GOT and the PLT: which symbols need them, and where they lie."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from binutils.elf import constants as c
from binutils.link.model import NO_SLOT, InputSection, Relocation, Symbol

if TYPE_CHECKING:
    from binutils.link.machines.machine import Machine
    from binutils.link.state import Link

# The bits of `Symbol.needs`.
GOT: Final = 0x1
PLT: Final = 0x2
CANONICAL: Final = 0x4  # Its PLT entry is its address, for the whole process.
COPY: Final = 0x8
TP_OFFSET: Final = 0x10
NEGATED_TP_OFFSET: Final = 0x20
MODULE_AND_OFFSET: Final = 0x40
DESCRIPTOR: Final = 0x80
NAMED: Final = 0x100  # A dynamic relocation of an input section names it.

_DATA: Final = c.SHF_ALLOC | c.SHF_WRITE
_CODE: Final = c.SHF_ALLOC | c.SHF_EXECINSTR


@final
class Site:
    """A relocation of an input section that is left to the loader."""

    def __init__(self, section: InputSection, relocation: Relocation) -> None:
        self.section = section
        self.relocation = relocation


@final
class Stub:
    """Where one entry of the PLT lies, and the things that it refers to."""

    def __init__(self, index: int, address: int, slot: int, plt: int, plt_got: int) -> None:
        self.index = index  # Also that of its relocation in .rela.plt.
        self.address = address
        self.slot = slot  # The address of its word in .got.plt.
        self.plt = plt
        self.plt_got = plt_got


@final
class Slots:
    def __init__(self, link: "Link") -> None:
        self._machine: Machine = link.machine
        self._is_dynamic = link.is_dynamic
        self._word = word = link.machine.bits // 8
        entry_size = link.machine.plt_entry_size
        self.got = link.add_section(".got", c.SHT_PROGBITS, _DATA, word, word)
        self.plt_got = link.add_section(".got.plt", c.SHT_PROGBITS, _DATA, word, word)
        name = ".plt" if link.is_dynamic else ".iplt"
        self.plt = link.add_section(name, c.SHT_PROGBITS, _CODE, 16, entry_size)
        self.second_plt = link.add_section(".plt.sec", c.SHT_PROGBITS, _CODE, 16, entry_size)
        self.base_section = self.plt_got if link.machine.is_got_base_in_plt_got else self.got
        self.plt_header_size = link.machine.plt_header_size if link.is_dynamic else 0

        self.symbols: list[Symbol] = []  # Those with needs, in the order of their first.
        self.stubs: list[Symbol] = []  # Those of the PLT, in its order.
        self.relative_sites: list[Site] = []
        self.indirect_sites: list[Site] = []  # Pointers to IFUNCs of the output's own.
        self.symbolic_sites: list[Site] = []
        self.read_only_sites: list[Site] = []  # Those of the above that are text relocations.
        self.is_base_used = False
        self.is_own_module_used = False
        self.own_module_slot = NO_SLOT
        self.has_static_tls = False
        self.is_stale = False  # Something was requested after `allot`.

    def request(self, symbol: Symbol, needs: int) -> None:
        if symbol.needs == 0:
            self.symbols.append(symbol)
        symbol.needs |= needs
        self.is_stale = True

    def allot(self) -> None:
        """Number the entries and size the sections. This can be repeated after more requests."""
        machine, self.is_stale = self._machine, False
        got_count = self._allot_got()
        # IFUNCs come last, so that their resolvers can call through the other entries.
        stubs = [symbol for symbol in self.symbols if symbol.needs & PLT]
        self.stubs = [symbol for symbol in stubs if symbol.is_preemptible]
        self.stubs += [symbol for symbol in stubs if not symbol.is_preemptible]
        for index, symbol in enumerate(self.stubs):
            symbol.plt_slot = index
        count = len(stubs)
        has_got = got_count > machine.got_header_slots
        has_base = self.is_base_used or has_got or count > 0 or self._is_dynamic
        has_got = has_got or (has_base and self.base_section is self.got)
        has_plt_got = count > 0 or (has_base and self.base_section is self.plt_got)
        self.got.size = got_count * self._word if has_got else 0
        self.plt_got.size = (machine.plt_got_header_slots + count) * self._word * int(has_plt_got)
        self.plt.size = self.plt_header_size + count * machine.plt_entry_size if count else 0
        self.second_plt.size = count * machine.plt_entry_size if machine.has_second_plt else 0

    def first_stub(self) -> int:
        """The address that calls through the first entry go to."""
        if self._machine.has_second_plt:
            return self.second_plt.address
        return self.plt.address + self.plt_header_size

    def _allot_got(self) -> int:
        count = self._machine.got_header_slots
        if self.is_own_module_used:
            self.own_module_slot = count
            count += 2
        for symbol in self.symbols:
            needs = symbol.needs
            if needs & GOT:
                symbol.got_slot = count
                count += 1
            if needs & (TP_OFFSET | NEGATED_TP_OFFSET):
                symbol.tls_offset_slot = count
                count += 2 if needs & TP_OFFSET and needs & NEGATED_TP_OFFSET else 1
            if needs & MODULE_AND_OFFSET:
                symbol.tls_module_slot = count
                count += 2
            if needs & DESCRIPTOR:
                symbol.tls_descriptor_slot = count
                count += 2
        return count


def negated_offset_slot(symbol: Symbol) -> int:
    return symbol.tls_offset_slot + (1 if symbol.needs & TP_OFFSET else 0)
