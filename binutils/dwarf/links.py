"""Separate debug files: what a file says of them, and where on the local disk they lie."""

import os
import zlib
from collections.abc import Callable, Iterable
from typing import NamedTuple

from binutils.diagnostics import FormatError
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection, DebugSections
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.image import map_file
from binutils.elf.notes import read_notes
from binutils.text import decode

DEBUG_ROOT = "/usr/lib/debug"


class Link(NamedTuple):
    """`check` is a CRC, a build ID or a checksum, as the section's kind has it."""

    name: str
    check: bytes
    version: int = 0  # This and the next are of `.debug_sup` alone.
    is_supplement: int = 0


def read_link(section: DebugSection | None) -> Link | None:
    """Of `.gnu_debuglink`, `.gnu_debugaltlink` or `.debug_sup`. None if missing or damaged."""
    if section is None:
        return None
    reader = section.reader()
    try:
        if section.kind == "sup":
            version, is_supplement, name = reader.fixed(2), reader.byte(), decode(reader.string())
            return Link(name, reader.take(reader.uleb()), version, is_supplement)
        name = decode(reader.string())
        if section.kind == "gnu_debugaltlink":
            return Link(name, reader.take(reader.end - reader.position))
        reader.skip(-reader.position % 4)
        return Link(name, reader.fixed(4).to_bytes(4))
    except DwarfError as error:
        section.warn("link", 0, error)
        return None


def build_id(elf: ElfFile) -> bytes:
    for section in elf.sections:
        for note in read_notes(section) if section.type == c.SHT_NOTE else ():
            if note.type == c.NT_GNU_BUILD_ID and note.owner == "GNU":
                return note.descriptor
    return b""


def open_first(
    owner: ElfFile, paths: Iterable[str], fits: Callable[[ElfFile], bool] = lambda elf: True
) -> ElfFile | None:
    """The first of `paths` that is an ELF file and `fits`."""
    for path in paths:
        try:
            elf = ElfFile(map_file(path), owner.diagnostics.for_part(path))
        except (OSError, FormatError):
            continue
        if fits(elf):
            return elf
    return None


def _places(elf: ElfFile, name: str) -> list[str]:
    """In the order of GNU's tools."""
    if os.path.isabs(name):
        return [name]
    folder = os.path.dirname(os.path.realpath(elf.path))
    folders = ["", ".debug/", f"{folder}/", f"{folder}/.debug/", f"{DEBUG_ROOT}/"]
    folders += [f"{DEBUG_ROOT}/{folder}/", f"{DEBUG_ROOT}/usr/", "/lib/debug/"]
    return [folder + name for folder in folders]


def _places_of_id(identity: bytes) -> list[str]:
    name = f".build-id/{identity[:1].hex()}/{identity[1:].hex()}.debug"
    folders = ("", ".debug/", f"{DEBUG_ROOT}/", f"{DEBUG_ROOT}/usr/", "/usr/lib64/debug/")
    return [folder + name for folder in folders] if identity else []


def by_debug_link(sections: DebugSections) -> ElfFile | None:
    link = read_link(sections.get("gnu_debuglink"))
    if link is None:
        return None
    crc = int.from_bytes(link.check)
    places = _places(sections.elf, link.name)
    return open_first(sections.elf, places, lambda elf: zlib.crc32(elf.image.data) == crc)


def by_build_id(sections: DebugSections) -> ElfFile | None:
    identity = build_id(sections.elf)
    return open_first(sections.elf, _places_of_id(identity), lambda elf: build_id(elf) == identity)


def by_alternate_link(sections: DebugSections) -> ElfFile | None:
    """The file in which dwz has put what several files share."""
    link = read_link(sections.get("gnu_debugaltlink"))
    if link is None:
        return None
    places = _places(sections.elf, link.name) + _places_of_id(link.check)
    return open_first(sections.elf, places, lambda elf: build_id(elf) == link.check)


def by_supplement_link(sections: DebugSections) -> ElfFile | None:
    """DWARF 5's form of `by_alternate_link`."""
    link = read_link(sections.get("sup"))
    if link is None or link.is_supplement:
        return None

    def fits(elf: ElfFile) -> bool:
        other = read_link(DebugSections(elf).get("sup"))
        return other is not None and other.check == link.check

    return open_first(sections.elf, [_beside(sections.elf, link.name)], fits)


def _beside(elf: ElfFile, name: str) -> str:
    return os.path.join(os.path.dirname(elf.path), name)


def split_file(elf: ElfFile, folder: str, name: str) -> ElfFile | None:
    """A `.dwo` file: where it was compiled or, if the build has moved, beside `elf`."""
    places = [os.path.join(folder, name), _beside(elf, name), _beside(elf, os.path.basename(name))]
    return open_first(elf, places)
