"""From a path or bytes to an ELF file or an archive, whichever it holds."""

import os
from collections.abc import Callable

from binutils.diagnostics import Diagnostics, Listener
from binutils.elf.archive import ARCHIVE_MAGIC, THIN_MAGIC, Archive
from binutils.elf.constants import ELF_MAGIC
from binutils.elf.file import ElfFile
from binutils.elf.image import Buffer, map_file

Source = str | os.PathLike[str] | bytes | bytearray | memoryview
RAW_FORMATS = ("binary", "ihex", "srec")


def open_file(source: Source, on_warning: Listener | None = None) -> ElfFile | Archive:
    """Raises `FormatError` for what is neither, and `OSError` for what cannot be read."""
    if isinstance(source, bytes | bytearray | memoryview):
        return _open(bytes(source), Diagnostics("<bytes>", on_warning))
    path = os.fspath(source)
    return _open(map_file(path), Diagnostics(path, on_warning))


def image_opener(form: str, big_endian: bool) -> Callable[[str, Listener], ElfFile | Archive]:
    """Like `open_file`, but for firmware images too. Hex records are known without a `form`."""

    def open_image(path: str, on_warning: Listener) -> ElfFile | Archive:
        data, diagnostics = map_file(path), Diagnostics(path, on_warning)
        if form or data[:4] != ELF_MAGIC:
            from binutils.elf.hex_records import text_format_of
            from binutils.elf.raw import wrap_raw

            if found := form or text_format_of(data):
                return wrap_raw(data, found, diagnostics, big_endian)
        return _open(data, diagnostics)

    return open_image


def _open(data: Buffer, diagnostics: Diagnostics) -> ElfFile | Archive:
    if data[: len(ARCHIVE_MAGIC)] in (ARCHIVE_MAGIC, THIN_MAGIC):
        return Archive(data, diagnostics)
    return ElfFile(data, diagnostics)
