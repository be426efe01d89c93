"""Puts the views that were asked for in order, as text or as JSON."""

import os
import sys
from importlib import import_module
from types import ModuleType

from binutils.elf.archive import Archive, Member
from binutils.elf.file import ElfFile
from binutils.text import display
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions

# In GNU's order. Each is a JSON key, and a module with `show` and `describe`.
VIEWS = (
    "header",
    "sections",
    "groups",
    "segments",
    "dynamic",
    "relocations",
    "unwind_tables",
    "symbols",
    "histograms",
    "versions",
    "dumps",
    "debug",
    "notes",
    "arch_specific",
)
_SMALLEST_HEADER = 52


def _view(name: str) -> ModuleType:
    module = f"{__package__}.{name}"
    return sys.modules.get(module) or import_module(module)


def member_label(archive: Archive, member: Member) -> str:
    if not archive.is_thin:
        return f"{archive.path}({member.name})"
    if member.nested_offset is None:
        return f"{archive.path}[{member.name}]"
    from binutils.views.archive_names import stored_member

    return f"{archive.path}[{member.external_path}({stored_member(archive, member).name})]"


class Report:
    def __init__(self, options: ReadelfOptions, out: Output, several_files: bool) -> None:
        self._options = options
        self._out = out
        self._several_files = several_files
        self._views = {name: _view(name) for name in VIEWS if name in options.views}

    def begin_archive(self, archive: Archive) -> bool:
        if self._options.archive_index:
            if archive.index_member and not archive.index:
                archive.diagnostics.warn("the archive has an index, but no symbols in it")
                return False
            _view("archive_index").show(archive, self._options, self._out)
        return bool(self._views)

    def announce_refused(self, path: str, archive: Archive | None, member: Member | None) -> None:
        """What is not ELF still gets its heading, if there is enough of it to tell."""
        file = member.external_path if member else path
        if file is None or (os.path.isfile(file) and os.path.getsize(file) >= _SMALLEST_HEADER):
            self._announce(path, archive, member)

    def _announce(self, path: str, archive: Archive | None, member: Member | None) -> None:
        if archive and member:
            self._out.line(f"\nFile: {display(member_label(archive, member))}")
        elif self._several_files:
            self._out.line(f"\nFile: {display(path)}")

    def show(self, elf: ElfFile, archive: Archive | None, member: Member | None) -> None:
        self._check_index_request(elf, member)
        self._announce(elf.path, archive, member)
        self._check_against_loader(elf)
        for view in self._views.values():
            view.show(elf, self._options, self._out)

    def describe_archive(self, archive: Archive) -> dict[str, object]:
        if not self._options.archive_index:
            return {}
        return {"index": _view("archive_index").describe(archive)}

    def describe(self, elf: ElfFile, member: Member | None) -> dict[str, object]:
        self._check_index_request(elf, member)
        self._check_against_loader(elf)
        return {name: view.describe(elf, self._options) for name, view in self._views.items()}

    def _check_against_loader(self, elf: ElfFile) -> None:
        """Views of the tables as written would otherwise let false ones pass without a word."""
        if self._views.keys() - {"header"}:
            elf.check_sections()

    def _check_index_request(self, elf: ElfFile, member: Member | None) -> None:
        if self._options.archive_index and member is None:
            self._options.remark(f"{elf.path}: is not an archive, so it has no index to show")
