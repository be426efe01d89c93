"""The notes that identify the output: its build ID and its package."""

import os

from binutils.elf import constants as c
from binutils.elf.table_writers import build_note
from binutils.elf.writer import Part
from binutils.link.state import Link
from binutils.text import encode

HASH_SIZES = {"sha1": 20, "md5": 16}


def add_package_note(link: Link) -> None:
    """Crash reporters read from it which package the file came in."""
    if link.options.package_metadata:
        text = encode(link.options.package_metadata) + b"\0"
        text += bytes(-len(text) % 4)
        note = link.add_section(".note.package", c.SHT_NOTE, c.SHF_ALLOC, 4)
        note.set_data(build_note(link.layout, "FDO", c.NT_FDO_PACKAGING_METADATA, text))


class BuildId:
    def __init__(self, link: Link) -> None:
        self._style = style = link.options.build_id
        if not style:
            return
        if style in HASH_SIZES:
            identity = bytes(HASH_SIZES[style])
        else:
            identity = os.urandom(16) if style == "uuid" else bytes.fromhex(style[2:])
        self._note = link.add_section(".note.gnu.build-id", c.SHT_NOTE, c.SHF_ALLOC, 4)
        self._note.set_data(build_note(link.layout, "GNU", c.NT_GNU_BUILD_ID, identity))

    def fill(self, parts: list[Part]) -> None:
        """The note's bytes are among the parts, so they are changed in place."""
        if self._style not in HASH_SIZES or self._note.output is None:
            return
        import hashlib

        header = self._note.output.header
        if isinstance(header.data, bytearray):
            digest = hashlib.new(self._style, usedforsecurity=False)
            for part in parts:
                digest.update(part)
            end = self._note.address - header.address + self._note.size
            header.data[end - digest.digest_size : end] = digest.digest()
