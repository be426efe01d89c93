"""From a path or bytes to an ELF file or an archive, whichever it holds."""

import os

from binutils.diagnostics import Diagnostics, Listener
from binutils.elf.archive import ARCHIVE_MAGIC, THIN_MAGIC, Archive
from binutils.elf.file import ElfFile
from binutils.elf.image import Buffer, map_file

Source = str | os.PathLike[str] | bytes | bytearray | memoryview


def open_file(source: Source, on_warning: Listener | None = None) -> ElfFile | Archive:
    """Raises `FormatError` for what is neither, and `OSError` for what cannot be read."""
    if isinstance(source, bytes | bytearray | memoryview):
        return _open(bytes(source), Diagnostics("<bytes>", on_warning))
    path = os.fspath(source)
    return _open(map_file(path), Diagnostics(path, on_warning))


def _open(data: Buffer, diagnostics: Diagnostics) -> ElfFile | Archive:
    if data[: len(ARCHIVE_MAGIC)] in (ARCHIVE_MAGIC, THIN_MAGIC):
        return Archive(data, diagnostics)
    return ElfFile(data, diagnostics)
