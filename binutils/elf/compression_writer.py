"""`--compress-debug-sections`."""

import sys
import zlib

from binutils.elf import schemas
from binutils.elf.constants import ELFCOMPRESS_ZLIB, ELFCOMPRESS_ZSTD, SHF_ALLOC, SHF_COMPRESSED
from binutils.elf.layout import Layout
from binutils.elf.writer import NewSection

_SMALLEST = 32


def compress(section: NewSection, layout: Layout, method: str) -> None:
    """Compress the section, if that makes it smaller."""
    size = len(section.data)
    if size < _SMALLEST or section.flags & SHF_ALLOC:
        return
    if method == "zlib-gnu":
        header = b"ZLIB" + size.to_bytes(8, "big")
    else:
        header = layout.record(schemas.compression_header).build(
            ch_type=ELFCOMPRESS_ZSTD if method == "zstd" else ELFCOMPRESS_ZLIB,
            ch_reserved=0,
            ch_size=size,
            ch_addralign=section.alignment,
        )
    data = header + (_zstd(section.data) if method == "zstd" else zlib.compress(section.data))
    if len(data) >= size:
        return
    section.data, section.size = data, len(data)
    if method == "zlib-gnu":
        section.name, section.alignment = ".z" + section.name[1:], 1
    else:
        section.flags |= SHF_COMPRESSED
        section.alignment = layout.bits // 8


def _zstd(data: bytes | bytearray) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    compressed: bytes = zstd.compress(data)
    return compressed
