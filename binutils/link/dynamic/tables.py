"""The sections that the linker adds for relocations and for the loader: their sizes and bytes."""

from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.table_writers import RelocationWriter
from binutils.link.dynamic.got import Contents, Row, pack_addresses, relocation_table
from binutils.link.dynamic.slots import Site, Slots
from binutils.link.model import InputSection, Symbol
from binutils.link.relocations.faults import Faults
from binutils.link.relocations.values import Values
from binutils.link.state import Link

if TYPE_CHECKING:
    from binutils.link.dynamic.entries import DynamicSection

_EMPTY_BITMAP = 1


class DynamicTables:
    """In a static executable the only relocations are those of IFUNCs, all in `jumps`."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._word = word = link.machine.bits // 8
        self._dynamic: DynamicSection | None = None
        if link.is_dynamic:
            from binutils.link.dynamic import entries

            self._dynamic = entries.DynamicSection(link, self)
            link.provide("_DYNAMIC", self._dynamic.section, type=c.STT_OBJECT)
        self.general = self._relocation_section(".dyn")
        self.jumps = self._relocation_section(".plt" if link.is_dynamic else ".iplt")
        self.packed = link.add_section(".relr.dyn", c.SHT_RELR, c.SHF_ALLOC, word, word)
        self.relative_count = 0
        self.slots = slots = Slots(link)
        self.jumps.flags |= c.SHF_INFO_LINK
        self.jumps.info_link = slots.plt_got
        base = link.provide("_GLOBAL_OFFSET_TABLE_", slots.base_section, type=c.STT_OBJECT)
        slots.is_base_used = base is not None
        self._module_base = link.provide("_TLS_MODULE_BASE_", None, type=c.STT_TLS)

    def _relocation_section(self, suffix: str) -> InputSection:
        link = self._link
        writer = RelocationWriter(link.layout, link.machine.has_addends)
        section = link.add_section(
            writer.prefix + suffix, writer.section_type, c.SHF_ALLOC, self._word, writer.entry_size
        )
        section.link = self._dynamic.symbols.table if self._dynamic else None
        return section

    def values(self) -> Values:
        return Values(self._link, self.slots)

    def text_relocations(self) -> list[Site]:
        """A script may put a read-only section among writable ones."""
        return [
            site
            for site in self.slots.read_only_sites
            if not (site.section.output and site.section.output.header.flags & c.SHF_WRITE)
        ]

    def set_sizes(self) -> None:
        """After the scan. A section that is not needed stops being live."""
        dynamic = self._dynamic
        if dynamic:
            if not self._link.options.shared:
                from binutils.link.dynamic.copies import allocate_copies

                allocate_copies(self._link, self.slots)
            dynamic.symbols.choose()
        self._size_tables()
        if dynamic:
            dynamic.build_tables()
            dynamic.resize()
        growing = []
        if self._link.machine.may_grow_got(self._link):
            growing = [self.slots.got, self.general] if dynamic else [self.slots.got]
        for section in self._sections():
            section.is_live = section.is_live and (section.size > 0 or section in growing)

    def resize(self) -> bool:
        """After a layout; true if that must be done again."""
        sizes = [section.size for section in self._sections()]
        if self.packed.size or self.slots.is_stale:
            self._size_tables()
        if self._dynamic:
            self._dynamic.resize()
        return sizes != [section.size for section in self._sections()]

    def _sections(self) -> list[InputSection]:
        slots = self.slots
        own = [slots.got, slots.plt_got, slots.plt, slots.second_plt]
        own += [self.general, self.jumps, self.packed]
        return own + (self._dynamic.sections() if self._dynamic else [])

    def _contents(self, called: list[Symbol]) -> Contents:
        address = self._dynamic.section.address if self._dynamic else 0
        return Contents(self._link, self.slots, self.values(), address, called)

    def _rows(self, contents: Contents) -> tuple[list[Row], list[Row]]:
        """Those of `general` and of `jumps`."""
        if not self._dynamic:
            return [], contents.jumps + contents.indirect
        return contents.relative + contents.symbolic + contents.indirect, contents.jumps

    def _size_tables(self) -> None:
        self.slots.allot()
        contents = self._contents([])
        for section, rows in zip((self.general, self.jumps), self._rows(contents), strict=True):
            section.size = len(rows) * section.entry_size
        self.jumps.size += len(self.slots.stubs) * self.jumps.entry_size
        self.relative_count = len(contents.relative)
        # It never shrinks, or the layouts might not settle.
        words = (
            pack_addresses(contents.packed, self._word) if self.packed.size else contents.packed[:1]
        )
        self.packed.size = max(self.packed.size, len(words) * self._word)

    def fill(self) -> None:
        self._check_presence()
        Faults(self._link).text_relocations(self.text_relocations())
        self._place_module_base()
        slots, contents = self.slots, self._contents(self.slots.stubs)
        contents.relative.sort()
        contents.symbolic.sort()  # By symbol, which saves the loader look-ups.
        slots.got.data = self._words(contents.got)
        slots.plt_got.data = self._words(contents.plt_got)
        for section, rows in zip((self.general, self.jumps), self._rows(contents), strict=True):
            section.data = relocation_table(self._link, rows)
        words = pack_addresses(contents.packed, self._word)
        padding = [_EMPTY_BITMAP] * (self.packed.size // self._word - len(words))
        self.packed.data = self._words(words + padding)
        self._fill_plt(contents)
        if self._dynamic:
            self._dynamic.fill(self.values())

    def _check_presence(self) -> None:
        for section in (self.general, self.jumps, self.packed):
            if section.size and not section.is_live:
                self._link.report.warn(
                    f"the script discards {section.name}, so its relocations will not be applied"
                )

    def _place_module_base(self) -> None:
        """Offsets are added to it, which in an executable are from the thread pointer."""
        link, symbol, values = self._link, self._module_base, self.values()
        if symbol is not None:
            symbol.value = values.tls_start if link.options.shared else values.thread_pointer
            symbol.output = next((o for o in link.outputs if o.header.flags & c.SHF_TLS), None)
            symbol.locate()

    def _words(self, words: list[int]) -> bytes:
        mask = (1 << 8 * self._word) - 1
        return self._link.layout.record(schemas.wide).build_table(value=[w & mask for w in words])

    def _fill_plt(self, contents: Contents) -> None:
        slots, machine = self.slots, self._link.machine
        stubs = contents.stubs
        if not stubs:
            return
        header = b""
        if slots.plt_header_size:
            header = machine.plt_header(slots.plt.address, slots.plt_got.address)
        slots.plt.data = header + b"".join(map(machine.plt_entry, stubs))
        if machine.has_second_plt:
            start, size = slots.second_plt.address, machine.plt_entry_size
            for stub in stubs:
                stub.address = start + stub.index * size
            slots.second_plt.data = b"".join(map(machine.second_plt_entry, stubs))
