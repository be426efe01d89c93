"""The notes that identify the output: its build ID and its package."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module

from binutils.elf import constants as c
from binutils.elf.table_writers import build_note
from binutils.elf.writer import Part
from binutils.link import background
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
    """A hash of the file's parts, in which each large part's own hash stands for it."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._begun: list[tuple[Part, Callable[[], bytes]]] = []
        self._style = style = link.options.build_id
        if not style:
            return
        if style in HASH_SIZES:
            identity = bytes(HASH_SIZES[style])
        else:
            identity = os.urandom(16) if style == "uuid" else bytes.fromhex(style[2:])
        self._note = link.add_section(".note.gnu.build-id", c.SHT_NOTE, c.SHF_ALLOC, 4)
        self._note.set_data(build_note(link.layout, "GNU", c.NT_GNU_BUILD_ID, identity))

    def begin(self) -> None:
        """Other cores can hash the sections that are complete while the symbols are written."""
        # Emitting relocations may yet put addends into them.
        if self._style in HASH_SIZES and not self._link.options.emit_relocations:
            import_module("hashlib")  # In a thread, each file that it reads would cost a turn.
            for part in [output.header.data for output in self._link.outputs]:
                if len(part) >= background.LARGE:
                    self._begun.append((part, background.begin(partial(self._hash, [part]))))

    def _hash(self, parts: Iterable[Part]) -> bytes:
        import hashlib

        digest = hashlib.new(self._style, usedforsecurity=False)
        for part in parts:
            digest.update(part)
        return digest.digest()

    def _stand_in(self, part: Part) -> Part:
        if len(part) < background.LARGE:
            return part
        begun = (result for known, result in self._begun if known is part)
        return next(begun, partial(self._hash, [part]))()

    def fill(self, parts: list[Part]) -> None:
        """The note's bytes are among the parts, so they are changed in place."""
        if self._style not in HASH_SIZES or self._note.output is None:
            return
        header = self._note.output.header
        if isinstance(header.data, bytearray):
            digest = self._hash(map(self._stand_in, parts))
            end = self._note.address - header.address + self._note.size
            header.data[end - len(digest) : end] = digest
