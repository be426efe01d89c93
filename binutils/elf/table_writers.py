"""String, symbol and relocation tables, and notes, as the contents of sections to be written."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter, write_i64_le, write_u16_le, write_u32_le

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.layout import Layout
from binutils.text import encode

# A symbol's section is an index, or a reserved index negated: real ones can be as high as those.
UNDEFINED: Final = 0
ABSOLUTE: Final = -c.SHN_ABS
COMMON: Final = -c.SHN_COMMON


@final
class StringWriter:
    """With `share_endings`, a string that ends another takes no room of its own.

    Offsets are then known only after `build`; without it, `add` returns the final one.
    """

    def __init__(self, share_endings: bool = False) -> None:
        self.shares_endings = share_endings
        self._offsets: dict[str, int] = {"": 0}
        self._stored: list[str] = []  # By `settle`, when there were `_settled` strings.
        self._settled = 0
        self.size = 1

    def add(self, string: str) -> int:
        offset = self._offsets.setdefault(string, self.size)
        if offset == self.size:
            self.size += _byte_length(string) + 1
        return offset

    def add_all(self, strings: list[str]) -> None:
        for string in strings:
            self.add(string)

    def offsets(self, strings: list[str]) -> list[int]:
        return [self._offsets[string] for string in strings]

    def settle(self) -> None:
        """Make `offsets` final."""
        if self.shares_endings and self._settled != len(self._offsets):
            self._stored, self._settled = self._share(), len(self._offsets)

    def build(self) -> bytes:
        self.settle()
        stored = self._stored if self.shares_endings else list(self._offsets)
        return encode("\0".join(stored) + "\0")

    def _share(self) -> list[str]:
        """Renumber, and return the strings that are stored."""
        strings = list(self._offsets)[1:]
        hosts: dict[str, str] = {}
        host = ""
        # Sorted by their reversals, the strings that end a string come right after it.
        for string in sorted(strings, key=_reversal, reverse=True):
            if host.endswith(string):
                hosts[string] = host
            else:
                host = string
        if hosts:
            self._offsets, self.size = {"": 0}, 1
            self.add_all([string for string in strings if string not in hosts])
        stored = list(self._offsets)
        for string, host in hosts.items():
            self._offsets[string] = self._offsets[host] + _byte_length(host) - _byte_length(string)
        return stored


def _reversal(string: str) -> str:
    return string[::-1]


def _byte_length(string: str) -> int:
    return len(string) if string.isascii() else len(encode(string))


@final
class SymbolWriter:
    """A symbol table that starts with the null symbol. Local symbols must be added first."""

    def __init__(self, layout: Layout, strings: StringWriter) -> None:
        self.strings = strings
        self.local_count = 1
        self._layout = layout
        self._names: list[str] = []
        self._extended: dict[int, int] = {}  # The sections that `st_shndx` cannot name.
        self._table = BytesWriter()
        record = layout.record(schemas.symbol)
        self._is_extent_first = record.offset_of("st_value") < record.offset_of("st_info")
        self.add("", 0, 0, c.STT_NOTYPE, c.STB_LOCAL, 0, UNDEFINED)

    def add(
        self, name: str, value: int, size: int, type: int, binding: int, other: int, section: int
    ) -> int:
        """Return the symbol's index."""
        index = len(self._names)
        if binding == c.STB_LOCAL:
            self.local_count = index + 1
        if section >= c.SHN_LORESERVE:
            self._extended[index], section = section, c.SHN_XINDEX
        self._names.append(name)
        # Field by field, no object is made for a row or a number.
        self._put(self.strings.add(name), 4)
        if self._is_extent_first:
            self._put_extent(value, size)
        self._table.append(binding << 4 | type)
        self._table.append(other)
        self._put(-section if section < 0 else section, 2)
        if not self._is_extent_first:
            self._put_extent(value, size)
        return index

    def _put_extent(self, value: int, size: int) -> None:
        self._put(value, self._layout.bits // 8)
        self._put(size, self._layout.bits // 8)

    def _put(self, number: int, size: int) -> None:
        big_endian = self._layout.big_endian
        if big_endian or not 0 <= number <= 0xFFFFFFFF:
            number &= (1 << 8 * size) - 1
            self._table.write(number.to_bytes(size, "big" if big_endian else "little"))
        elif size == 8:
            write_i64_le(self._table, number)
        elif size == 4:
            write_u32_le(self._table, number)
        else:
            write_u16_le(self._table, number)

    def build(self) -> bytes | bytearray:
        if not self.strings.shares_endings:
            return self._table.getvalue()
        self.strings.settle()  # The names have moved.
        table = bytearray(self._table.getvalue())
        record, word = self._layout.record(schemas.symbol), self._layout.record(schemas.word)
        names = word.build_table(value=self.strings.offsets(self._names))
        for byte in range(word.size):
            table[record.offset_of("st_name") + byte :: record.size] = names[byte :: word.size]
        return table

    def extended_indexes(self) -> bytes:
        """The contents of `.symtab_shndx`; empty if the table needs none."""
        if not self._extended:
            return b""
        indexes = [self._extended.get(index, 0) for index in range(len(self._names))]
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
