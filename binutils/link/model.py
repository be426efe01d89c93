"""What a link works on: files, their sections and symbols, and the sections of the output."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

from librt.strings import read_i32_le, read_i64_le
from librt.vecs import append, vec
from mypy_extensions import i64

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.layout import Layout
from binutils.elf.symbols import Symbol as ElfSymbol
from binutils.elf.writer import NewSection

if TYPE_CHECKING:
    from binutils.link.relocations.apply import Shortcut

# The kinds of symbol. A common symbol becomes a defined one when it is given room.
UNDEFINED: Final = 0
IMPORTED: Final = 1  # A shared library defines it.
COMMON: Final = 2
DEFINED: Final = 3

NO_SLOT: Final = -1
DROPPED: Final = -1

_MOST_RUNS_UNINDEXED: Final = 32


@final
class InputFile:
    """An object, a shared library, or the stand-in that holds what the linker itself makes."""

    def __init__(self, label: str, elf: ElfFile | None = None) -> None:
        self.label = label  # As messages name it: "main.o" or "libc.a(puts.o)".
        self.is_elf = elf is not None
        self._elf = elf
        self._reopen: Callable[[], ElfFile] | None = None
        self.flags = 0 if elf is None else elf.header.e_flags
        self.view = memoryview(b"" if elf is None else elf.image.data)
        self.name = label  # The path, or the member's name: what a script's pattern matches.
        self.archive = ""  # The path of the archive that it came from.
        self.sections: list[InputSection] = []  # Those that can reach the output.
        self.symbols: list[Symbol] = []  # An object's, by index. The first stands for idle labels.
        self.first_global = 0
        self.warnings: list[Section] = []  # Its .gnu.warning sections.
        self.soname = ""  # Only a shared library has one.
        # From an object's .note.GNU-stack; None if it has no such note.
        self.wants_executable_stack: bool | None = None

    def __repr__(self) -> str:
        return f"<InputFile {self.label}>"

    @property
    def elf(self) -> ElfFile | None:
        if self._elf is None and self._reopen is not None:
            self._elf = self._reopen()
        return self._elf

    def close(self, view: memoryview, reopen: Callable[[], ElfFile]) -> None:
        """An open member of an archive is a copy. `view` has the same bytes in the archive."""
        self.view, self._elf, self._reopen = view, None, reopen


@final
class TableForm:
    """Where the fields lie in the entries of a REL or RELA table."""

    def __init__(self, layout: Layout, has_addends: bool) -> None:
        record = layout.record(schemas.rela if has_addends else schemas.rel)
        self.has_addends, self.is_64 = has_addends, layout.bits == 64
        self.size: i64 = record.size
        self.offset_at: i64 = record.offset_of("r_offset")
        self.info_at: i64 = record.offset_of("r_info")
        self.addend_at: i64 = record.offset_of("r_addend") if has_addends else 0


@final
class RelocationTable:
    """The bytes of a file from `start` to `end`, which relocate its section number `index`."""

    def __init__(self, form: TableForm, start: int, end: int, index: int) -> None:
        self.form, self.start, self.end, self.index = form, start, end, index
        self.expanded = b""  # Takes their place, if the file has them in compact form.


@final
class OffsetMap:
    """Where a section's bytes went: the run from `starts[i]` now lies at `targets[i]`.

    `starts` ascend from 0. A target may be `DROPPED`.
    """

    def __init__(self, starts: vec[i64], targets: vec[i64]) -> None:
        self.starts = starts
        self.targets = targets
        # For each block of offsets, the run in which it begins. A block holds about one run.
        self._block_runs = vec[i64]()
        self._block_bits: i64 = 0

    def run_of(self, offset: int) -> i64:
        starts = self.starts
        low: i64 = 0
        high: i64 = len(starts) - 1
        if not 0 <= offset < int(starts[high]):
            return low if offset < 0 else high
        place = i64(offset)
        if high >= _MOST_RUNS_UNINDEXED:
            if len(self._block_runs) == 0:
                self._index_runs()
            block = place >> self._block_bits
            low, high = self._block_runs[block], self._block_runs[block + 1]
        while low < high:
            middle = (low + high + 1) >> 1
            if starts[middle] <= place:
                low = middle
            else:
                high = middle - 1
        return low

    def _index_runs(self) -> None:
        starts, block_runs = self.starts, vec[i64]([0])
        last: i64 = len(starts) - 1
        bits = self._block_bits = int(starts[last] // last).bit_length()
        run: i64 = 0
        while run < last:
            if i64(len(block_runs)) << bits < starts[run + 1]:
                block_runs = append(block_runs, run)
            else:
                run += 1
        self._block_runs = append(block_runs, last)

    def translate(self, offset: int) -> int:
        return self.translate_in(self.run_of(offset), offset)

    def translate_in(self, run: i64, offset: int) -> int:
        target = self.targets[run]
        return DROPPED if target == DROPPED else offset + int(target - self.starts[run])


@final
class InputSection:
    """A section of an object, or one that the linker makes.

    Symbols and relocations always keep the offsets of the input. A pass that moves bytes
    (merging, unwind tables, relaxation) sets `offsets` and `size`, and `data` by the time of
    writing; if the bytes now lie in another section, it also sets `holder`.
    """

    def __init__(
        self, file: InputFile, name: str, type: int, flags: int, alignment: int, entry_size: int
    ) -> None:
        self.file = file
        self.name = name
        self.type = type
        self.flags = flags
        self.alignment = alignment  # A power of two.
        self.entry_size = entry_size
        self._data: bytes | None = b""  # None while it lies only in the file, from `_start` on.
        self._start = 0
        self.data_size = 0
        self.size = 0
        self.link: InputSection | None = None  # What sh_link names.
        self.info = 0
        self.info_link: InputSection | None = None  # What sh_info names, if a section.
        self.group: Group | None = None
        self.is_live = True  # Cleared by a duplicate group, /DISCARD/ and garbage collection.
        self.is_kept = False  # KEEP names it.
        self.is_reached = False  # The garbage collector's mark.
        self.rule = -1  # The number of the script's input description that takes it.
        self.output: OutputSection | None = None
        self.address = 0  # Set by each layout; in an output that is not loaded, its offset.
        self.offsets: OffsetMap | None = None
        self.holder: InputSection | None = None
        self.holders: list[InputSection] | None = None  # For each run, where they differ.
        self.relocation_table: RelocationTable | None = None
        self._relocations: list[Relocation] | None = None

    def __repr__(self) -> str:
        return f"<InputSection {self.file.label}:({self.name})>"

    @property
    def data(self) -> bytes:
        """Decompressed. Zeros follow it if it is shorter than `size`."""
        data = self._data
        if data is None:
            data = self._data = bytes(self.stored())
        return data

    @data.setter
    def data(self, data: bytes) -> None:
        self._data, self.data_size = data, len(data)

    def set_data(self, data: bytes) -> None:
        self.data = data
        self.size = len(data)

    def leave_in_file(self, start: int) -> None:
        """Most sections go from the file to the output without anything looking at them."""
        self._data, self._start, self.data_size = None, start, self.size

    def stored(self) -> bytes | memoryview:
        """`data`, without making a copy."""
        data, start = self._data, self._start
        return self.file.view[start : start + self.data_size] if data is None else data

    def address_of(self, offset: int) -> int:
        """Where the byte that the input has at `offset` lies; 0 if it was dropped."""
        offsets = self.offsets
        if offsets is None:
            return self.address + offset
        run = offsets.run_of(offset)
        moved, holder = offsets.translate_in(run, offset), self.holder
        if moved == DROPPED:
            return 0
        if self.holders is not None:
            holder = self.holders[run]
        return moved + (self.address if holder is None else holder.address)

    def relocations(self) -> list["Relocation"]:
        """Read once, and then kept with whatever the passes have changed."""
        relocations = self._relocations
        if relocations is None:
            relocations = self._relocations = _read_relocations(self, [], None)
        return relocations

    def passing_relocations(
        self, spare: list["Relocation"], shortcut: "Shortcut | None"
    ) -> list["Relocation"]:
        """Unless they have been read, they overwrite the objects in `spare`, and are not kept.

        Those that `shortcut` applies as they are read are left out.
        """
        relocations = self._relocations
        return _read_relocations(self, spare, shortcut) if relocations is None else relocations

    def set_relocations(self, relocations: list["Relocation"]) -> None:
        self._relocations = relocations


@final
class Group:
    """A section group. Its members stay or go together."""

    def __init__(self, signature: "Symbol", name: str, is_comdat: bool) -> None:
        self.signature = signature
        self.name = name
        self.is_comdat = is_comdat
        self.members: list[InputSection] = []
        self.winner: Group | None = None  # The earlier group that it duplicates.


@final
class OutputSection:
    """`header` holds its name, type, flags, address, size, alignment and place in the file."""

    def __init__(self, header: NewSection) -> None:
        self.header = header
        self.load_address = 0
        self.inputs: list[InputSection] = []  # In order, with a script's data and fill.

    def __repr__(self) -> str:
        return f"<OutputSection {self.header.name}>"

    def contents(self) -> bytearray | None:
        """Its bytes once they are gathered; None if the file holds none."""
        data = self.header.data
        return data if isinstance(data, bytearray) and self.header.type != c.SHT_NOBITS else None


@final
class Symbol:
    """A local symbol of one object, or the one record that all files share for a global name.

    A defined symbol lies `value` bytes into `section`. Without one, `value` is its address, and
    it belongs to `output`, as a script's symbols may, or else is absolute.
    """

    def __init__(self, name: str, file: InputFile) -> None:
        self.name = name  # Without the version.
        self.kind = UNDEFINED
        self.file = file  # The one that defines it, or else the first that refers to it.
        self.section: InputSection | None = None
        self.output: OutputSection | None = None
        self.value = 0  # For a common symbol, its alignment.
        self.size = 0
        self.type = c.STT_NOTYPE
        # Unless an object defines it, this is weak if every reference from an object is.
        self.binding = c.STB_WEAK
        self.visibility = c.STV_DEFAULT  # The strictest that any object gives.
        self.other = 0  # The rest of st_other.
        self.version = ""
        self.original: ElfSymbol | None = None  # An imported symbol's entry in its library.
        self.wanted_by: InputFile | None = None  # The first file with a strong reference.
        self.address = 0  # Set by `locate`; for most, only after the last layout.

        self.version_index = c.VER_NDX_GLOBAL
        self.needs = 0  # The bits of `slots.py`: which entries relocations have asked for.
        self.got_slot = NO_SLOT
        self.tls_offset_slot = NO_SLOT
        self.tls_module_slot = NO_SLOT
        self.tls_descriptor_slot = NO_SLOT
        self.plt_slot = NO_SLOT
        self.dynamic_index = 0
        self.output_index = 0  # In .symtab.

        # Side by side, these share a word when compiled.
        self.is_version_hidden = False  # It is name@version, not name@@version.
        self.is_used = False  # An object, a script or an option names it.
        self.is_seen_in_library = False  # A shared library refers to it or defines it.
        self.is_assigned = False  # A script will define it, so no archive need.
        self.is_localised = False  # Hidden, or local by a version script.
        self.is_exported = False
        self.is_preemptible = False  # The loader decides what it refers to.

    def __repr__(self) -> str:
        return f"<Symbol {self.name}>"

    @property
    def key(self) -> str:
        """What the table of global symbols knows it by."""
        return f"{self.name}@{self.version}" if self.is_version_hidden else self.name

    @property
    def is_absolute(self) -> bool:
        return self.kind == DEFINED and self.section is None and self.output is None

    @property
    def is_indirect(self) -> bool:
        """An IFUNC of the output's own."""
        return self.type == c.STT_GNU_IFUNC and self.kind == DEFINED

    @property
    def is_discarded(self) -> bool:
        section = self.section
        return section is not None and not section.is_live

    def locate(self) -> int:
        """Its address in the present layout; 0 if it is not defined here."""
        section = self.section
        if section is not None:
            self.address = section.address_of(self.value) if section.is_live else 0
        else:
            self.address = self.value if self.kind == DEFINED else 0
        return self.address

    def plus(self, addend: int) -> int:
        """S + A. Against a section's symbol, it is the addend that says which bytes are meant."""
        if self.type == c.STT_SECTION:
            section = self.section
            if section is not None and section.offsets is not None:
                return section.address_of(self.value + addend)
        return self.address + addend

    def home(self) -> OutputSection | None:
        section = self.section
        return self.output if section is None else section.output


@final
class Relocation:
    """`addend` is explicit, also where the input keeps it in the relocated bytes."""

    def __init__(self, offset: int, type: int, symbol: Symbol, addend: int) -> None:
        self.offset = offset
        self.type = type
        self.symbol = symbol
        self.addend = addend
        self.action = 0  # What the scan decided to do with it.

    def become(self, offset: int, type: int, symbol: Symbol, addend: int) -> None:
        self.offset, self.type, self.symbol, self.addend = offset, type, symbol, addend
        self.action = 0

    def target(self) -> int:
        return self.symbol.plus(self.addend)


def live_sections_of(files: list[InputFile]) -> list[InputSection]:
    return [section for file in files for section in file.sections if section.is_live]


def _read_relocations(
    section: InputSection, spare: list[Relocation], shortcut: "Shortcut | None"
) -> list[Relocation]:
    """`spare` grows if it holds too few."""
    table = section.relocation_table
    if table is None:
        return []
    form, symbols, size = table.form, section.file.symbols, section.data_size
    raw, is_64 = table.expanded or bytes(section.file.view[table.start : table.end]), form.is_64
    start: i64 = 0
    count: i64 = 0
    # Field by field, no tuple is built. Every machine that we link for is little-endian.
    while start + form.size <= len(raw):
        offset = _word(raw, start + form.offset_at, is_64)
        info = _word(raw, start + form.info_at, is_64)
        index = info >> 32 & 0xFFFFFFFF if is_64 else info >> 8 & 0xFFFFFF
        type = info & 0xFFFFFFFF if is_64 else info & 0xFF
        if not 0 <= offset <= size:
            raise FormatError(section.file.label, f"a relocation of {section.name} lies outside it")
        if index >= len(symbols):
            cause = f"a relocation of {section.name} refers to missing symbol {index}"
            raise FormatError(section.file.label, cause)
        addend: i64 = 0
        if form.has_addends:
            addend = _word(raw, start + form.addend_at, is_64)
        start += form.size
        symbol = symbols[index]
        if shortcut is not None and shortcut.applies(offset, type, symbol, addend):
            continue
        if count < len(spare):
            spare[count].become(offset, type, symbol, addend)
        else:
            spare.append(Relocation(offset, type, symbol, addend))
        count += 1
    relocations = spare if count == len(spare) else spare[: int(count)]
    if not form.has_addends:
        from binutils.link.machines.i386_addends import read_addends

        read_addends(section, relocations)
    return relocations


def _word(raw: bytes, at: i64, is_64: bool) -> i64:
    if is_64:
        return read_i64_le(raw, at)
    return i64(read_i32_le(raw, at))
