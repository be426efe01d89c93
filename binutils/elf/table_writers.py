"""String, symbol and relocation tables, and notes, as the contents of sections to be written."""

# Compiled by mypyc.

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.layout import Layout
from binutils.text import encode

# A symbol's section is an index, or a reserved index negated: real ones can be as high as those.
UNDEFINED: Final = 0
ABSOLUTE: Final = -c.SHN_ABS
COMMON: Final = -c.SHN_COMMON
_BATCH: Final = 4096  # Symbols that are gathered before they are packed.


@final
class StringWriter:
    """With `share_endings`, a string that ends another takes no room of its own.

    Offsets are then known only after `settle`; without it, `add` returns the final one.
    """

    def __init__(self, share_endings: bool = False) -> None:
        self._share_endings = share_endings
        self._numbers: dict[str, int] = {"": 0}
        self._offsets = vec[i64]([0])  # By number.
        self._stored: list[str] = []  # By `settle`, when there were `_settled` strings.
        self._settled = 0
        self.size = 1

    def number(self, string: str) -> int:
        """Add it, and return what `offsets` knows it by: a large table is slow to look in twice."""
        count = len(self._numbers)
        number = self._numbers.setdefault(string, count)
        if number == count:
            self._offsets = append(self._offsets, self.size)
            self.size += _byte_length(string) + 1
        return number

    def add(self, string: str) -> int:
        number = self.number(string)
        return self._offsets[number]

    def add_all(self, strings: list[str]) -> list[int]:
        """Return their numbers."""
        return [self.number(string) for string in strings]

    def offsets(self, numbers: list[int]) -> list[int]:
        return [int(self._offsets[number]) for number in numbers]

    def settle(self) -> None:
        """Make `offsets` final."""
        if self._share_endings and self._settled != len(self._numbers):
            self._stored, self._settled = self._share(), len(self._numbers)

    def build(self) -> bytes:
        self.settle()
        stored = self._stored if self._share_endings else list(self._numbers)
        return encode("\0".join(stored) + "\0")

    def _share(self) -> list[str]:
        """Give new offsets, and return the strings that are stored."""
        strings, offsets = list(self._numbers), self._offsets
        hosts = _find_hosts(self._numbers)
        stored: list[str] = []
        self.size = 0
        for number, string in enumerate(strings):
            if not hosts[number]:
                stored.append(string)
                offsets[number] = self.size
                self.size += _byte_length(string) + 1
        for number, string in enumerate(strings):
            if host := hosts[number]:
                offsets[number] = offsets[host] + _byte_length(strings[host]) - _byte_length(string)
        return stored


def _find_hosts(numbers: dict[str, int]) -> vec[i64]:
    """For each string but the first, the number of a stored one that it ends, or 0."""
    reversals = [string[::-1] for string in numbers]
    hosts = vec[i64]([0] * len(numbers))
    host = 0
    # Sorted by their reversals, the strings that end a string come right after it.
    for number in sorted(list(numbers.values())[1:], key=reversals.__getitem__, reverse=True):
        if reversals[host].startswith(reversals[number]):
            hosts[number] = host
        else:
            host = number
    return hosts


def _byte_length(string: str) -> int:
    return len(string) if string.isascii() else len(encode(string))


@final
class SymbolWriter:
    """A symbol table that starts with the null symbol. Local symbols must be added first."""

    def __init__(self, layout: Layout, strings: StringWriter) -> None:
        self.strings = strings
        self.local_count = 1
        self._layout = layout
        self._mask = (1 << layout.bits) - 1
        self._names = [0]  # Their numbers among the strings.
        self._sections = [UNDEFINED]
        self._table = bytearray()  # Without the names, whose offsets are not known yet.
        # The fields of the symbols that are not yet in the table.
        self._values = [0]
        self._sizes = [0]
        self._infos = [0]
        self._others = [0]

    def add(
        self, name: str, value: int, size: int, type: int, binding: int, other: int, section: int
    ) -> int:
        """Return the symbol's index."""
        index = len(self._names)
        if binding == c.STB_LOCAL:
            self.local_count = index + 1
        self._names.append(self.strings.number(name))
        self._values.append(self._wrapped(value))
        self._sizes.append(self._wrapped(size))
        self._infos.append(binding << 4 | type)
        self._others.append(other)
        self._sections.append(section)
        if len(self._values) == _BATCH:
            self._pack()
        return index

    def _wrapped(self, number: int) -> int:
        """Compiled, a mask of 64 bits is many times as slow as a comparison."""
        return number if 0 <= number <= 0xFFFFFFFF else number & self._mask

    def _pack(self) -> None:
        sections = self._sections[len(self._sections) - len(self._values) :]
        self._table += self._layout.record(schemas.symbol).build_table(
            st_name=[0] * len(sections),
            st_value=self._values,
            st_size=self._sizes,
            st_info=self._infos,
            st_other=self._others,
            st_shndx=[abs(s) if s < c.SHN_LORESERVE else c.SHN_XINDEX for s in sections],
        )
        self._values, self._sizes, self._infos, self._others = [], [], [], []

    def build(self) -> bytearray:
        self._pack()
        self.strings.settle()
        record, word = self._layout.record(schemas.symbol), self._layout.record(schemas.word)
        names = word.build_table(value=self.strings.offsets(self._names))
        for byte in range(word.size):
            self._table[record.offset_of("st_name") + byte :: record.size] = names[
                byte :: word.size
            ]
        return self._table

    def extended_indexes(self) -> bytes:
        """The contents of `.symtab_shndx`; empty if the table needs none."""
        if max(self._sections) < c.SHN_LORESERVE:
            return b""
        indexes = [s if s >= c.SHN_LORESERVE else 0 for s in self._sections]
        return self._layout.record(schemas.word).build_table(value=indexes)


@final
class RelocationWriter:
    """A REL table leaves the addends out: they belong in the relocated bytes."""

    def __init__(self, layout: Layout, has_addends: bool) -> None:
        self.section_type = c.SHT_RELA if has_addends else c.SHT_REL
        self.prefix = ".rela" if has_addends else ".rel"
        self._record = layout.record(schemas.rela if has_addends else schemas.rel)
        self.entry_size = self._record.size
        self._shift = 32 if layout.bits == 64 else 8
        self._sign = 1 << layout.bits - 1
        self._offsets: list[int] = []
        self._infos: list[int] = []
        self._addends: list[int] = []

    def __len__(self) -> int:
        return len(self._offsets)

    def add(self, offset: int, type: int, symbol: int, addend: int) -> None:
        if not -0x80000000 <= addend <= 0x7FFFFFFF:
            addend = (addend + self._sign) % (2 * self._sign) - self._sign
        self._offsets.append(offset)
        self._infos.append(symbol << self._shift | type)
        self._addends.append(addend)

    def build(self) -> bytes:
        return self._record.build_table(
            r_offset=self._offsets, r_info=self._infos, r_addend=self._addends
        )


def build_note(layout: Layout, owner: str, type: int, description: bytes) -> bytes:
    name = encode(owner) + b"\0"
    record = layout.record(schemas.note_header)
    header = record.build(n_namesz=len(name), n_descsz=len(description), n_type=type)
    return header + name + bytes(-len(name) % 4) + description + bytes(-len(description) % 4)
