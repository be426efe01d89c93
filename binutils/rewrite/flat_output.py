"""A draft as raw bytes, Intel hex, S-records or a Verilog memory file."""

import struct
from collections.abc import Iterable, Iterator

from binutils.elf.flat import Chunk, binary_parts
from binutils.elf.writer import Part
from binutils.rewrite.model import Draft
from binutils.rewrite.options import CopyOptions
from binutils.text import encode

MAX_BINARY_SIZE = 1 << 36

_FILL_BLOCK = 8192  # GNU starts a new record, or a new address, after so many bytes of filling.
_LINE = 16
_SEGMENTED_REACH = 1 << 20
_LONGEST_TITLE = 40
_NEGATED = bytes([0, *range(0xFF, 0, -1)])


def flat_parts(draft: Draft, options: CopyOptions, path: str) -> Iterable[Part]:
    """Whatever can be refused is refused now, before any part is written."""
    form = options.output_format
    chunks = _chunks(draft, options)
    if form == "binary":
        _check_extent(draft, chunks)
        return binary_parts(chunks)
    chunks = _by_address(chunks)
    if form == "verilog":
        return _verilog(draft, chunks, options.verilog_width)
    chunks = [Chunk(_narrow(draft, chunk, form), chunk.data) for chunk in chunks]
    if form == "ihex":
        return _intel_hex(chunks, draft.entry)
    return _s_records(chunks, draft.entry, options, path)


def _chunks(draft: Draft, options: CopyOptions) -> list[Chunk]:
    is_binary = options.output_format == "binary"
    block = bytes([options.gap_fill or 0]) * (1 << 20 if is_binary else _FILL_BLOCK)
    chunks = []
    for piece in draft.kept:
        if piece.is_in_binary if is_binary else piece.is_loaded:
            chunks += [piece.chunk] if piece.data else []
            end = piece.chunk.end + piece.padding
            starts = range(piece.chunk.end, end, len(block))
            chunks += [Chunk(start, block[: end - start]) for start in starts]
    return chunks


def _by_address(chunks: list[Chunk]) -> list[Chunk]:
    """Of several at one address, GNU puts a latecomer last only if none lies higher."""
    keys, highest = [], 0
    for number, chunk in enumerate(chunks):
        highest = max(highest, chunk.address)
        keys.append((chunk.address, number if chunk.address == highest else -number, number))
    return [chunks[key[2]] for key in sorted(keys)]


def _check_extent(draft: Draft, chunks: list[Chunk]) -> None:
    low = min([chunk.address for chunk in chunks], default=0)
    high = max([chunk.end for chunk in chunks], default=0)
    if high - low > MAX_BINARY_SIZE:
        extent = f"from {low:#x} to {high:#x}"
        raise draft.error(f"a binary image {extent} is over the limit of 64 GiB; see -j and -R")


def _narrow(draft: Draft, chunk: Chunk, form: str) -> int:
    """An address of 32 bits, which may have been extended by its sign."""
    address = chunk.address
    if address >> 31 == (1 << 33) - 1:
        address &= 0xFFFFFFFF
    if address + len(chunk.data) > 1 << 32:
        raise draft.error(f"the bytes at {chunk.address:#x} are out of the 32-bit range of {form}")
    return address


def _intel_record(kind: int, offset: int, data: Part) -> bytes:
    body = bytes((len(data), offset >> 8, offset & 0xFF, kind)) + data
    return b":%s%02X\r\n" % (body.hex().upper().encode(), -sum(body) & 0xFF)


def _intel_lines(offset: int, data: Part) -> bytes:
    """Full data records. They are made a column at a time, ten times as fast as one by one."""
    count = len(data) // _LINE
    offsets = struct.pack(f">{count}H", *range(offset, offset + len(data), _LINE))
    columns = [bytes([_LINE]) * count, offsets[::2], offsets[1::2], bytes(count)]
    columns += [bytes(data[at::_LINE]) for at in range(_LINE)]
    # One long number holds every record's sum, in two bytes each.
    sums, spaced = 0, bytearray(2 * count)
    for column in columns:
        spaced[1::2] = column
        sums += int.from_bytes(spaced)
    columns.append(sums.to_bytes(2 * count)[1::2].translate(_NEGATED))
    records = bytearray(len(columns) * count)
    for at, column in enumerate(columns):
        records[at :: len(columns)] = column
    return b":%s\r\n" % records.hex(":", len(columns)).upper().encode().replace(b":", b"\r\n:")


def _intel_hex(chunks: list[Chunk], entry: int) -> Iterator[bytes]:
    base = 0
    for chunk in chunks:
        address = chunk.address
        while address < chunk.end:
            page = address & ~0xFFFF
            if page != base:
                yield _intel_base(base, page)
                base = page
            stop = min(chunk.end, page + 0x10000)
            data = chunk.data[address - chunk.address : stop - chunk.address]
            offset, whole = address - page, len(data) - len(data) % _LINE
            if whole:
                yield _intel_lines(offset, data[:whole])
            if whole < len(data):
                yield _intel_record(0, offset + whole, data[whole:])
            address = stop
    if entry >= _SEGMENTED_REACH:
        yield _intel_record(5, 0, (entry & 0xFFFFFFFF).to_bytes(4))
    elif entry:
        yield _intel_record(3, 0, ((entry & 0xF0000) << 12 | entry & 0xFFFF).to_bytes(4))
    yield _intel_record(1, 0, b"")


def _intel_base(former: int, page: int) -> bytes:
    """The first MiB is reached by 8086 segments. Readers add both kinds of base."""
    if page < _SEGMENTED_REACH and former < _SEGMENTED_REACH:
        return _intel_record(2, 0, (page >> 4).to_bytes(2))
    reset = _intel_record(2, 0, bytes(2)) if 0 < former < _SEGMENTED_REACH else b""
    if page < _SEGMENTED_REACH:
        return _intel_record(4, 0, bytes(2)) + _intel_base(0, page)
    return reset + _intel_record(4, 0, (page >> 16).to_bytes(2))


def _s_record(kind: int, address: bytes, data: Part) -> bytes:
    body = bytes((len(address) + len(data) + 1,)) + address + data
    return b"S%d%s%02X\r\n" % (kind, body.hex().upper().encode(), ~sum(body) & 0xFF)


def _s_records(chunks: list[Chunk], entry: int, options: CopyOptions, path: str) -> Iterator[bytes]:
    highest = max([chunk.end - 1 for chunk in chunks], default=0)
    width = 4 if options.force_s3 and chunks else max(2, (highest.bit_length() + 7) // 8)
    length = min(max(options.record_length, 1), 0xFF - width - 1)
    yield _s_record(0, bytes(2), encode(path)[:_LONGEST_TITLE])
    for address, data in chunks:
        for at in range(0, len(data), length):
            yield _s_record(width - 1, (address + at).to_bytes(width), data[at : at + length])
    yield _s_record(11 - width, (entry % (1 << 8 * width)).to_bytes(width), b"")


def _verilog(draft: Draft, chunks: list[Chunk], width: int) -> Iterator[bytes]:
    for chunk in chunks:
        if chunk.address % width:
            raise draft.error(f"the address {chunk.address:#x} is no multiple of the data width")
    is_little = draft.is_elf and not draft.layout.big_endian and width > 1
    return (line for chunk in chunks for line in _verilog_lines(chunk, width, is_little))


def _verilog_lines(chunk: Chunk, width: int, is_little: bool) -> Iterator[bytes]:
    address = chunk.address // width
    yield b"@%0*X\r\n" % (16 if address >> 32 else 8, address)
    for at in range(0, len(chunk.data), _LINE):
        row = chunk.data[at : at + _LINE]
        if is_little:
            text = " ".join(reversed(row[::-1].hex(" ", width).split()))
        else:
            text = row.hex(" ", -width) + " " * (width > 1 and len(row) % width == 0)
        yield text.upper().encode() + b"\r\n"
