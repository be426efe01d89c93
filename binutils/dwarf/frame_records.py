"""The records of `.eh_frame` and `.debug_frame`: common entries, and descriptions of code."""

# Compiled by mypyc.

from collections.abc import Iterator
from typing import Final, final

from binutils.dwarf import constants as d
from binutils.dwarf.frame_program import pointer_size
from binutils.dwarf.reader import DwarfError, Reader, wrapped

EXTENDED_LENGTH: Final = 0xFFFFFFFF


def read_pointer(reader: Reader, encoding: int, size: int, address: int) -> int:
    """`size` is that of an address, and `address` where the reader's first byte is loaded."""
    base = address + reader.position if encoding & 0x70 == d.DW_EH_PE_pcrel else 0
    form = encoding & 15
    if stored := pointer_size(form, size):
        value = reader.signed(stored) if form & d.DW_EH_PE_signed else reader.fixed(stored)
    elif form in (d.DW_EH_PE_uleb128, d.DW_EH_PE_sleb128):
        value = reader.uleb() if form == d.DW_EH_PE_uleb128 else reader.sleb()
    else:
        raise DwarfError(f"has unknown pointer encoding {encoding:#x}")
    return wrapped(base + value, size)


@final
class Common:
    """What descriptions share. Reads itself from after its ID, up to its instructions."""

    def __init__(self, reader: Reader, address_size: int) -> None:
        self.version = reader.byte()
        self.augmentation = reader.string()
        self.address_size, self.segment_size = address_size, 0
        if self.augmentation == b"eh":
            reader.skip(address_size)
        if self.version >= 4:
            self.address_size, self.segment_size = reader.take(2)
            if not 1 <= self.address_size <= 8:
                raise DwarfError(f"has addresses of {self.address_size} bytes")
        self.code_factor, self.data_factor = reader.uleb(), reader.sleb()
        self.return_register = reader.byte() if self.version == 1 else reader.uleb()
        self.has_data = self.augmentation.startswith(b"z")
        self.data = reader.take(reader.uleb()) if self.has_data else b""
        self.encoding = self._encoding(Reader(self.data, reader.big_endian))
        self.instructions = reader.position, reader.end

    def _encoding(self, data: Reader) -> int:
        """That of the descriptions' addresses."""
        for letter in self.augmentation[1:].decode("latin-1") if self.has_data else "":
            if letter == "R":
                return data.byte()
            if letter == "P":
                read_pointer(data, data.byte(), self.address_size, 0)
            elif letter == "L":
                data.byte()
        return d.DW_EH_PE_absptr


@final
class Record:
    """A common entry or, if it has `code`, a description. Without `common` it ends a table."""

    def __init__(self, offset: int, end: int) -> None:
        self.offset = offset
        self.end = end
        self.length = 0
        self.offset_size = 4
        self.identifier = 0  # As stored: a common entry's mark, or the pointer to one.
        self.common: Common | None = None
        self.common_offset = 0
        self.code: tuple[int, int] | None = None  # An address and a size.
        self.data = b""
        self.instructions = 0, 0  # From one offset up to another.


@final
class FrameTable:
    """`address` is where `data` is loaded. `.debug_frame` differs in how records are linked."""

    def __init__(
        self, data: bytes, big_endian: bool, bits: int, address: int, is_debug: bool = False
    ) -> None:
        self.data = data
        self.big_endian = big_endian
        self.address = address
        self.position = 0  # Of the record that `records` reads next.
        self._address_size = bits // 8
        self._is_debug = is_debug
        self._commons: dict[int, Common] = {}

    def records(self) -> Iterator[Record]:
        """Raises `DwarfError` at a damaged one."""
        while self.position < len(self.data):
            record = self.record_at(self.position)
            self.position = record.end
            yield record

    def skip(self) -> None:
        """Go past a damaged record."""
        try:
            self.position = self._body(self.position).end
        except DwarfError:
            self.position = len(self.data)

    def _body(self, offset: int) -> Reader:
        reader = Reader(self.data, self.big_endian, offset)
        return reader.part(reader.length())

    def _is_common(self, identifier: int, size: int) -> bool:
        return identifier == ((1 << 8 * size) - 1 if self._is_debug else 0)

    def record_at(self, offset: int) -> Record:
        body = self._body(offset)
        start, size = body.position, body.offset_size
        record = Record(offset, body.end)
        if start == body.end:
            return record
        record.length, record.offset_size = body.end - start, size
        record.identifier = identifier = body.offset()
        if self._is_common(identifier, size):
            record.common = common = self._common(offset)
            record.common_offset, record.data = offset, common.data
            record.instructions = common.instructions
            return record
        record.common_offset = place = identifier if self._is_debug else start - identifier
        record.common = common = self._commons.get(place) or self._common(place)
        body.skip(common.segment_size)
        address = read_pointer(body, common.encoding, common.address_size, self.address)
        record.code = address, read_pointer(body, common.encoding & 15, common.address_size, 0)
        record.data = body.take(body.uleb()) if common.has_data else b""
        record.instructions = body.position, body.end
        return record

    def _common(self, offset: int) -> Common:
        try:
            body = self._body(offset) if offset >= 0 else None
            is_common = body is not None and self._is_common(body.offset(), body.offset_size)
        except DwarfError:
            body = None
        if body is None or not is_common:
            raise DwarfError("refers to no common entry")
        common = self._commons[offset] = Common(body, self._address_size)
        return common
