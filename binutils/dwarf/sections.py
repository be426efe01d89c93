"""A file's debug sections, each decompressed and relocated when it is first read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from binutils.dwarf.reader import DwarfError, Reader
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section

if TYPE_CHECKING:
    from binutils.dwarf.relocating import Relocator

_PREFIXES = (".debug_", ".zdebug_", ".gnu.debuglto_.debug_")
_OTHER_NAMES = (".eh_frame", ".gdb_index", ".gnu_debuglink", ".gnu_debugaltlink")


def kind_of(name: str) -> str:
    """Such as "info" for `.debug_info` and `.zdebug_info`, "info.dwo", "eh_frame"; else ""."""
    for prefix in _PREFIXES:
        if name.startswith(prefix):
            return name[len(prefix) :]
    if name.startswith(".gnu.linkonce.wi."):
        return "info"
    return name[1:] if name in _OTHER_NAMES else ""


class DebugSection:
    def __init__(self, owner: "DebugSections", header: Section, kind: str) -> None:
        self.owner = owner
        self.header = header
        self.name = header.name
        self.kind = kind.removesuffix(".dwo")
        self.suffix = kind[len(self.kind) :]  # ".dwo" in split DWARF.
        self.is_for_lto = header.name.startswith(_PREFIXES[2])
        self.relocated: set[int] = set()  # The offsets of its relocations, once `data` is read.
        self._data: bytes | None = None

    @property
    def data(self) -> bytes:
        if self._data is None:
            self._data = self.owner.relocate(self, self.header.data())
        return self._data

    def reader(self, position: int = 0, end: int = -1) -> Reader:
        return Reader(self._data or self.data, self.owner.elf.big_endian, position, end)

    def string(self, offset: int) -> bytes | None:
        """None if the offset is outside. The last string may lack its NUL."""
        data = self._data or self.data
        if offset >= len(data):
            return None
        end = data.find(0, offset)
        return data[offset:] if end < 0 else data[offset:end]

    def table_offsets(self) -> list[int]:
        """Where each unit or table starts, by the lengths alone."""
        offsets, reader = [], self.reader()
        with suppress(DwarfError):  # Reading the table reports it.
            while reader.position < reader.end:
                offsets.append(reader.position)
                if not (length := reader.length()):
                    break
                reader.skip(length)
        return offsets

    def warn(self, what: str, offset: int, fault: object) -> None:
        """As in "the unit at 0x1c in .debug_info is cut short"."""
        self.owner.elf.image.warn(f"the {what} at {offset:#x} in {self.name} {fault}")


class DebugSections:
    """In an object, `addresses` places sections by index; the others lie at zero.

    `like` is that of `Relocator`.
    """

    def __init__(
        self, elf: ElfFile, addresses: Mapping[int, int] | None = None, like: str = ""
    ) -> None:
        self.elf = elf
        self.addresses = addresses or {}
        self.like = like
        self.all: list[DebugSection] = []
        self._by_kind: dict[str, list[DebugSection]] = {}
        self._relocator: Relocator | None = None
        for header in elf.sections:
            if kind := kind_of(header.name):
                self.all.append(DebugSection(self, header, kind))
                if header.type != c.SHT_NOBITS:
                    self._by_kind.setdefault(kind, []).append(self.all[-1])
        # A fat LTO object has a second set of sections, which refer to one another.
        for found in self._by_kind.values():
            found.sort(key=lambda section: section.is_for_lto)

    def every(self, kind: str) -> list[DebugSection]:
        """COMDAT groups give an object several sections of one kind."""
        return self._by_kind.get(kind, [])

    def get(self, kind: str) -> DebugSection | None:
        found = self._by_kind.get(kind)
        return found[0] if found else None

    def beside(self, section: DebugSection, kind: str) -> DebugSection | None:
        """The section of `kind` that offsets in `section` refer to."""
        found = self._by_kind.get(kind + section.suffix)
        if not found:
            return None
        return found[-1] if section.is_for_lto else found[0]

    @contextmanager
    def unpacking(self, kind: str) -> Iterator[None]:
        """Decompress a section on another core while the block, which must not need it, runs."""
        section = self.get(kind)
        if section is None or not section.header.is_compressed or self.elf.is_relocatable:
            yield
            return
        from threading import Thread

        def unpack() -> None:
            with suppress(MemoryError):
                section.reader()

        thread = Thread(target=unpack)
        with suppress(RuntimeError):  # Without a thread, its first reader unpacks it.
            thread.start()
        try:
            yield
        finally:
            if thread.is_alive():
                thread.join()

    def relocate(self, section: DebugSection, contents: bytes) -> bytes:
        if not self.elf.is_relocatable:
            return contents
        if self._relocator is None:
            from binutils.dwarf.relocating import Relocator

            self._relocator = Relocator(self.elf, self.addresses, self.like)
        return self._relocator.apply(section.header, contents, section.relocated)
