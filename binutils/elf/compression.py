"""Compressed sections: `SHF_COMPRESSED` with zlib or zstd, and the older `.zdebug` form."""

import sys
import zlib
from typing import NamedTuple

from binutils.elf import schemas
from binutils.elf.constants import ELFCOMPRESS_ZLIB, ELFCOMPRESS_ZSTD, SHF_COMPRESSED
from binutils.elf.headers import Section

# Up to the first limit any section may expand; beyond it only as far as real data does.
FREE_EXPANSION = 1 << 26
MAX_RATIO = 1100

_ZDEBUG_MAGIC = b"ZLIB"
_ZDEBUG_HEADER_SIZE = 12


class CompressionHeader(NamedTuple):
    type: int
    size: int
    alignment: int
    header_size: int


def compression_header(section: Section) -> CompressionHeader | None:
    """What the section expands to, or None if it is not compressed."""
    if not section.is_compressed:
        return None
    image = section.image
    record = image.layout.record(schemas.compression_header)
    start = image.read(section.offset, min(section.size, record.size), section.label)
    if not section.flags & SHF_COMPRESSED:
        if not start.startswith(_ZDEBUG_MAGIC) or len(start) < _ZDEBUG_HEADER_SIZE:
            return None
        size = int.from_bytes(start[len(_ZDEBUG_MAGIC) : _ZDEBUG_HEADER_SIZE], "big")
        return CompressionHeader(ELFCOMPRESS_ZLIB, size, section.alignment, _ZDEBUG_HEADER_SIZE)
    if len(start) < record.size:
        image.warn(f"{section.label} is too small for its compression header")
        return None
    fields = record.unpack(start)
    return CompressionHeader(
        fields["ch_type"], fields["ch_size"], fields["ch_addralign"], record.size
    )


def decompress(section: Section) -> bytes:
    """The expanded contents; the raw ones, with a warning, if they cannot be expanded."""
    raw = section.raw()
    header = compression_header(section)
    if header is None:
        return raw
    try:
        return _expand(header, raw[header.header_size :])
    except ValueError as error:
        section.image.warn(f"cannot decompress {section.label}: {error}")
        return raw


def _expand(header: CompressionHeader, stream: bytes) -> bytes:
    limit = max(FREE_EXPANSION, MAX_RATIO * len(stream))
    if header.size > limit:
        raise ValueError(f"it claims {header.size} bytes, over the limit of {limit}")
    # One byte more than stated is asked for, to notice a stream that goes on.
    if header.type == ELFCOMPRESS_ZLIB:
        data = _expand_zlib(stream, header.size + 1)
    elif header.type == ELFCOMPRESS_ZSTD:
        data = _expand_zstd(stream, header.size + 1)
    else:
        raise ValueError(f"compression type {header.type} is unknown")
    if len(data) != header.size:
        raise ValueError(f"it does not expand to the {header.size} bytes that its header states")
    return data


def _expand_zlib(stream: bytes, limit: int) -> bytes:
    try:
        return zlib.decompressobj().decompress(stream, limit)
    except zlib.error as error:
        raise ValueError(error) from error


def _expand_zstd(stream: bytes, limit: int) -> bytes:
    from io import BytesIO

    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    # Linkers that compress in parallel write several frames, which a file object joins.
    try:
        with zstd.ZstdFile(BytesIO(stream)) as file:
            data: bytes = file.read(limit)
            return data
    except (zstd.ZstdError, EOFError) as error:
        raise ValueError(error) from error
