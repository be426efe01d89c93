"""The bytes of one file, and reads that never go past them."""

# Compiled by mypyc.

import mmap
import os
import stat
import sys
from typing import Final

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf.layout import Layout

Buffer = bytes | mmap.mmap

# Windows lets nobody replace or remove a file while it is mapped, so there only big ones are.
_MOST_READ_WHOLE: Final = 1 << 26 if os.name == "nt" else 0


def map_file(path: str) -> Buffer:
    """Map a regular file. Anything else could block or never end."""
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        raise FormatError(path, "is a directory")
    if not stat.S_ISREG(status.st_mode):
        raise FormatError(path, "is not an ordinary file")
    if status.st_size == 0:
        return b""
    with open(path, "rb", buffering=0) as file:
        if status.st_size <= _MOST_READ_WHOLE or _are_descriptors_scarce(file.fileno()):
            return file.readall()
        try:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError:  # Some file systems cannot map.
            return file.readall()


def _are_descriptors_scarce(newest: int) -> bool:
    """Each mapping holds one, and a link may have more inputs than a process may open."""
    return sys.platform != "win32" and 0 < os.sysconf("SC_OPEN_MAX") < 2 * newest


class Image:
    """What every part of an ELF file needs in order to read itself."""

    def __init__(self, data: Buffer, layout: Layout, diagnostics: Diagnostics) -> None:
        self.data = data
        self.size = len(data)
        self.layout = layout
        self.diagnostics = diagnostics

    def read(self, offset: int, size: int, what: str) -> bytes:
        """As many of these bytes as the file holds, with a warning if that is not all."""
        if size and offset + size > self.size:
            self.warn(
                f"{what} at offset {offset:#x} ({size:#x} bytes) runs past "
                f"the end of the file ({self.size:#x} bytes)"
            )
        return self.data[offset : offset + size]

    def warn(self, cause: str) -> None:
        self.diagnostics.warn(cause)
