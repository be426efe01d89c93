"""A draft as raw bytes, Intel hex, S-records or a Verilog memory file."""

from collections.abc import Iterable, Iterator

from binutils.elf.flat import Chunk, binary_parts
from binutils.elf.writer import Part
from binutils.rewrite.hex_lines import hex_lines
from binutils.rewrite.model import Draft
from binutils.rewrite.options import CopyOptions
from binutils.text import encode

MAX_BINARY_SIZE = 1 << 36

_FILL_BLOCK = 8192  # GNU starts a new record, or a new address, after so many bytes of filling.
_LINE = 16
_SEGMENTED_REACH = 1 << 20
_LONGEST_TITLE = 40
_LINES_A_PART = 4096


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
    """Or several, if there is more than a line of data."""
    return hex_lines(b":", offset, 2, bytes(data), _LINE, kind)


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
            yield _intel_record(0, address - page, data)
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


def _s_record(kind: int, address: int, width: int, data: Part, length: int = 0xFF) -> bytes:
    return hex_lines(b"S%d" % kind, address, width, bytes(data), length, -1)


def _s_records(chunks: list[Chunk], entry: int, options: CopyOptions, path: str) -> Iterator[bytes]:
    highest = max([chunk.end - 1 for chunk in chunks], default=0)
    width = 4 if options.force_s3 and chunks else max(2, (highest.bit_length() + 7) // 8)
    length = min(max(options.record_length, 1), 0xFF - width - 1)
    yield _s_record(0, 0, 2, encode(path)[:_LONGEST_TITLE])
    step = length * _LINES_A_PART
    for address, data in chunks:
        for at in range(0, len(data), step):
            yield _s_record(width - 1, address + at, width, data[at : at + step], length)
    yield _s_record(11 - width, entry % (1 << 8 * width), width, b"")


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
