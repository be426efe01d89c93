"""Writing the values of relocations into the output's sections."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from librt.strings import read_i32_le
from librt.vecs import vec
from mypy_extensions import i64

from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.link.dynamic.slots import CANONICAL
from binutils.link.model import DROPPED, UNDEFINED, InputSection, OutputSection, Relocation, Symbol
from binutils.link.relocations import formulas as f
from binutils.link.relocations.faults import Faults
from binutils.link.relocations.values import Values

if TYPE_CHECKING:
    from binutils.link.dynamic.tables import DynamicTables
    from binutils.link.machines.machine import Machine
    from binutils.link.state import Link

# In these a pair of zeros ends a list, so an address of discarded code becomes 1.
_ZERO_ENDED: Final = (".debug_ranges", ".debug_loc")
_SMALL: Final = 0x7FFFFFFF


def apply_relocations(link: "Link", tables: "DynamicTables", loaded: bool) -> None:
    """Those of the outputs that are `loaded`, or of the others.

    This adds to `link.unresolved` the undefined references that the scan has not seen.
    """
    applier = _Applier(link, tables.values())
    for section in link.live_sections():
        output = (section.holder or section).output
        if output is not None and (output.header.flags & c.SHF_ALLOC != 0) == loaded:
            applier.apply(section, output)


@final
class Shortcut:
    """Most relocations of debug information store a small address, and need no object.

    It leaves every other case, and every fault, to the general way.
    """

    def __init__(self, sizes: vec[i64], contents: bytes, data: bytearray, start: int) -> None:
        self._sizes = sizes
        self._contents = contents  # The input's, of which `data` has a copy from `start` on.
        self._data = data
        self._start = start
        self._end: i64 = 0  # Of the fields so far. Those that overlap must keep their order.

    def applies(self, offset: i64, type: i64, symbol: Symbol, addend: i64) -> bool:
        size = self._sizes[type] if type < f.TYPE_COUNT else 0
        earlier_end, end = self._end, offset + (size or 1)
        if end > earlier_end:
            self._end = end
        if offset < earlier_end:
            return False
        home, contents = symbol.section, self._contents
        if not size or end > len(contents) or home is None or not home.is_live:
            return False
        if read_i32_le(contents, offset) or read_i32_le(contents, offset + size - 4):
            return False
        value = symbol.plus(addend)
        if symbol.needs & CANONICAL or not 0 <= value <= _SMALL:
            return False
        at = self._start + int(offset)
        while value:  # The field holds zeros already.
            self._data[at] = value & 0xFF
            at, value = at + 1, value >> 8
        return True


def _shortcut_size(kind: f.Kind | None) -> i64:
    """0 unless the type stores any small address as it is."""
    if kind is None or type(kind) is not f.Kind or kind.formula not in (f.ADDRESS, f.PLAIN):
        return 0
    return kind.size if kind.size >= 4 and kind.fits(0) and kind.fits(_SMALL) else 0


@final
class _Applier:
    def __init__(self, link: "Link", values: Values) -> None:
        self._link = link
        self._machine: Machine = link.machine
        self._kinds = f.kinds_by_type(link.machine.kinds)
        self._shortcut_sizes = vec[i64]([_shortcut_size(kind) for kind in self._kinds])
        self._values = values
        self._faults = Faults(link)
        self._spare: list[Relocation] = []

    def apply(self, section: InputSection, output: OutputSection) -> None:
        relocations = self._relocations_of(section, output)
        data = output.contents() if relocations else None
        if data is None:
            return
        if not section.flags & c.SHF_ALLOC:
            self._choose_actions(section, relocations)
        self._write_all(section, relocations, data, output.header.address)

    def _relocations_of(self, section: InputSection, output: OutputSection) -> list[Relocation]:
        """Those of debug information outnumber all others, and nothing needs them afterwards."""
        is_debug = not section.flags & c.SHF_ALLOC and section.name.startswith(".debug")
        if is_debug and not self._link.options.emit_relocations:
            return section.passing_relocations(self._spare, self._shortcut(section, output))
        return section.relocations()

    def _shortcut(self, section: InputSection, output: OutputSection) -> Shortcut | None:
        data = output.contents()
        if data is None or section.offsets is not None or not self._machine.has_addends:
            return None
        start = section.address - output.header.address
        if section.relocation_table is None or start + section.data_size > len(data):
            return None
        return Shortcut(self._shortcut_sizes, bytes(section.stored()), data, start)

    def _write_all(
        self, section: InputSection, relocations: list[Relocation], data: bytearray, base: int
    ) -> None:
        kinds, values, offsets = self._kinds, self._values, section.offsets
        address = (section.holder or section).address
        start, size = address - base, len(data)
        for index, relocation in enumerate(relocations):
            action = relocation.action
            if action == f.NOTHING:
                continue
            offset = relocation.offset
            if offsets is not None:
                offset = offsets.translate(offset)
                if offset == DROPPED:
                    continue
            kind, at = kinds[relocation.type], start + offset
            try:
                if kind is None or at + kind.size > size:
                    raise f.FieldError("its bytes lie outside the section")
                if action == f.CUSTOM:
                    self._machine.apply_custom(values, section, relocations, index, data, at)
                elif action < f.BY_LOADER:
                    kind.write(data, at, values.at(address + offset, relocation, action))
                elif action == f.DANGLING:
                    kind.write(data, at, self._dangling_value(section, relocation))
                elif not self._machine.has_addends:
                    kind.write(data, at, values.loader_addend(relocation))
            except BinutilsError as error:
                self._faults.error(section, relocation, str(error))

    def _choose_actions(self, section: InputSection, relocations: list[Relocation]) -> None:
        """The scan's part, for a section that is not loaded and so can use no tables."""
        kinds, size = self._kinds, section.data_size
        for relocation in relocations:
            type = relocation.type
            kind = kinds[type] if type < f.TYPE_COUNT else None
            if kind is None or relocation.offset + kind.size > size:
                self._faults.unusable(section, relocation)
                continue
            formula, symbol = kind.formula, relocation.symbol
            home = symbol.section
            if formula > f.CUSTOM and home is not None and not home.is_live:
                formula = f.DANGLING
            elif formula > f.CALL and f.needs_entry(formula):
                self._faults.error(section, relocation, "its section is not loaded")
                formula = f.NOTHING
            elif home is None and symbol.kind == UNDEFINED and symbol.binding == c.STB_GLOBAL:
                lasting = Relocation(relocation.offset, type, symbol, relocation.addend)
                self._link.unresolved.append((section, lasting))
            relocation.action = formula

    def _dangling_value(self, section: InputSection, relocation: Relocation) -> int:
        """For a reference to a discarded section: the same place in its twin, if it has one."""
        symbol = relocation.symbol
        twin = twin_of(symbol.section)
        kind = self._kinds[relocation.type]
        if twin is not None and kind is not None and kind.formula <= f.PLAIN:
            return twin.address_of(symbol.value + relocation.addend)
        return tombstone(section)


def tombstone(section: InputSection) -> int:
    """What the section says in the place of a discarded address."""
    return 1 if section.name in _ZERO_ENDED else 0


def twin_of(section: InputSection | None) -> InputSection | None:
    group = None if section is None else section.group
    winner = None if group is None else group.winner
    if section is not None and winner is not None:
        for member in winner.members:
            if member.name == section.name and member.size == section.size and member.is_live:
                return member
    return None
