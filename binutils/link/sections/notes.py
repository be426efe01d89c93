"""The notes that identify the output: its build ID and its package."""

import os
from collections.abc import Callable, Iterable, Iterator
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
        self._begun: list[tuple[list[Part], Callable[[], list[bytes]]]] = []
        self._style = style = link.options.build_id
        if not style:
            return
        if style in HASH_SIZES:
            identity = bytes(HASH_SIZES[style])
        else:
            identity = os.urandom(16) if style == "uuid" else bytes.fromhex(style[2:])
        self._note = link.add_section(".note.gnu.build-id", c.SHT_NOTE, c.SHF_ALLOC, 4)
        self._note.set_data(build_note(link.layout, "GNU", c.NT_GNU_BUILD_ID, identity))

    def begin(self, loaded: bool) -> None:
        """The outputs that are `loaded`, or the others, are complete: other cores can hash them."""
        # Emitting relocations may yet put addends into them.
        if self._style in HASH_SIZES and not self._link.options.emit_relocations:
            import_module("hashlib")  # In a thread, each file that it reads would cost a turn.
            headers = [output.header for output in self._link.outputs]
            parts = [h.data for h in headers if bool(h.flags & c.SHF_ALLOC) == loaded]
            large = sorted((p for p in parts if len(p) >= background.LARGE), key=len, reverse=True)
            self._begun.append((large, background.begin([partial(self._hash, [p]) for p in large])))

    def _hash(self, parts: Iterable[Part]) -> bytes:
        import hashlib

        digest = hashlib.new(self._style, usedforsecurity=False)
        for part in parts:
            digest.update(part)
        return digest.digest()

    def _stand_ins(self, parts: list[Part]) -> Iterator[Part]:
        known: dict[int, bytes] = {}
        for large, finish in reversed(self._begun):
            known.update(zip(map(id, large), finish(), strict=True))
        for part in parts:
            yield (
                part if len(part) < background.LARGE else known.get(id(part)) or self._hash([part])
            )

    def fill(self, parts: list[Part]) -> None:
        """The note's bytes are among the parts, so they are changed in place."""
        if self._style not in HASH_SIZES or self._note.output is None:
            return
        header = self._note.output.header
        if isinstance(header.data, bytearray):
            digest = self._hash(self._stand_ins(parts))
            end = self._note.address - header.address + self._note.size
            header.data[end - len(digest) : end] = digest
