"""Finding and opening the files that options, scripts and libraries name."""

import os
from collections.abc import Iterator

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf.archive import ARCHIVE_MAGIC, THIN_MAGIC, Archive
from binutils.elf.bitcode import BITCODE_MAGIC
from binutils.elf.file import ElfFile
from binutils.elf.image import map_file
from binutils.files import source_text
from binutils.link.inputs.objects import only_lto_code
from binutils.link.machines import emulation_of
from binutils.link.report import stop_at_fault
from binutils.link.state import Link

Opened = ElfFile | Archive | str  # What is neither ELF nor an archive is a script's text.


class Finder:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._opened: dict[str, Opened] = {
            name: ElfFile(data, Diagnostics(name, stop_at_fault))
            for name, data in link.options.objects_in_memory.items()
        }
        self.passed_over: list[str] = []  # In the last search, as meant for another machine.

    def open(self, path: str) -> Opened:
        if path not in self._opened:
            self._opened[path] = _open(path)
        return self._opened[path]

    def rooted(self, path: str) -> str:
        for mark in ("=", "$SYSROOT"):
            if path.startswith(mark):
                return self._link.options.sysroot.rstrip("/") + path.removeprefix(mark)
        return path

    def folders(self) -> list[str]:
        options, script = self._link.options, self._link.script
        folders = [*options.library_folders]
        if options.default_folders:
            folders += script.search_folders + self.system_folders()
        return [self.rooted(folder) for folder in folders]

    def system_folders(self) -> list[str]:
        if not self._link.has_machine:
            return []
        machine = self._link.machine
        libs = [*(f"lib/{triple}" for triple in machine.triples), f"lib{machine.bits}", "lib"]
        folders = [f"={prefix}/{lib}" for lib in libs for prefix in ("/usr/local", "", "/usr")]
        return folders + [f"=/usr/{triple}/lib" for triple in machine.triples]

    def library(self, name: str, only_static: bool) -> str | None:
        """The file that -l means."""
        return self.first_fit(self._in_folders(library_file_names(name, only_static)))

    def named_in_script(self, name: str, script: str) -> str | None:
        """A script within the sysroot speaks of that as the root."""
        root = self._link.options.sysroot
        if self.rooted(name) != name:
            return self.first_fit([self.rooted(name)])
        if os.path.isabs(name):
            inside = os.path.join(os.path.realpath(root), "")
            is_rooted = bool(root) and os.path.realpath(script).startswith(inside)
            return self.first_fit([self.rooted("=" + name) if is_rooted else name])
        beside = os.path.join(os.path.dirname(script), name)
        return self.first_fit([beside, name, *self._in_folders([name])])

    def script(self, name: str) -> str:
        """The file that -T means; the name itself, whose opening then fails, if there is none."""
        return next(filter(os.path.exists, [name, *self._in_folders([name])]), name)

    def first_fit(self, paths: list[str] | Iterator[str]) -> str | None:
        self.passed_over = []
        for path in filter(os.path.isfile, paths):
            if self._fits(self.open(path)):
                return path
            self.passed_over.append(path)
        return None

    def _in_folders(self, names: list[str]) -> Iterator[str]:
        return (os.path.join(folder, name) for folder in self.folders() for name in names)

    def _fits(self, opened: Opened) -> bool:
        if not self._link.has_machine:
            return True
        machine = self._link.machine
        if isinstance(opened, str):
            return "OUTPUT_FORMAT" not in opened or machine.format_name in opened
        elf = _first_object(opened) if isinstance(opened, Archive) else opened
        return elf is None or emulation_of(elf) == machine.emulation


def library_file_names(name: str, only_static: bool) -> list[str]:
    if name.startswith(":"):
        return [name[1:]]
    return [f"lib{name}.a"] if only_static else [f"lib{name}.so", f"lib{name}.a"]


def _first_object(archive: Archive) -> ElfFile | None:
    for member in archive.members:
        if archive.member_data(member)[:4] == c.ELF_MAGIC:
            return archive.open(member)
    return None


def _open(path: str) -> Opened:
    data = map_file(path) if path != os.devnull else b""
    start = data[: len(ARCHIVE_MAGIC)]
    if start.startswith(BITCODE_MAGIC):
        raise only_lto_code(path)
    if start in (ARCHIVE_MAGIC, THIN_MAGIC):
        return Archive(data, Diagnostics(path, stop_at_fault))
    if start.startswith(c.ELF_MAGIC):
        return ElfFile(data, Diagnostics(path, stop_at_fault))
    if b"\0" in data[:4096] and not start.startswith((b"\xff\xfe", b"\xfe\xff")):
        cause = "file format not recognized: it is no ELF file, archive or linker script"
        raise FormatError(path, cause)
    return source_text(data[:], path)
