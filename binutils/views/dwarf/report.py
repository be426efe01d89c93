"""Follows a file's links, and hands each debug section to the views that were asked for."""

from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType

from binutils.dwarf import links
from binutils.dwarf.info import DebugInfo, split_name
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection, DebugSections
from binutils.dwarf.units import Unit
from binutils.elf.constants import SHT_NOBITS
from binutils.elf.file import ElfFile
from binutils.text import display, unicode_text
from binutils.views.dwarf.dump import Dump
from binutils.views.dwarf.options import VIEWS, DwarfOptions
from binutils.views.output import Output

_MAX_LINKED_FILES = 16  # Split units apart.


class DebugReport:
    """Opens the linked files at once. `announcement` is what GNU says as it finds them."""

    def __init__(
        self, elf: ElfFile, options: DwarfOptions, name: str = "", as_gnu: bool = True
    ) -> None:
        self._options = options
        self._name = name or elf.path  # objdump calls a member by its own name alone.
        tool = "objdump" if options.is_objdump else "readelf"
        sections = DebugSections(elf, like=tool if as_gnu else "")
        self._main = DebugInfo(sections, options.follow_links)
        self._linked: list[DebugInfo] = []  # The latest first.
        self._seen = {elf.path}
        self.announcement = ""
        self._find_split_files()
        if options.follow_links:
            self._follow(self._main)

    def _find_split_files(self) -> None:
        info, lists_links = self._main, "links" in self._options.views
        if not (lists_links or self._options.follow_links):
            return
        units = [unit for unit in reversed(info.units) if unit.may_be_skeleton]
        found = [(unit, place) for unit in units if (place := split_name(unit))]
        if lists_links and found:
            name = display(found[0][0].section.name)
            self.announcement += f"The {name} section contains link(s) to dwo file(s):\n\n"
        splits: dict[DebugInfo, None] = {}
        for unit, (folder, name) in found:
            if lists_links:
                self.announcement += _split_link(unit, folder, name)
            if split := info.split_file(unit):
                self._announce(info, "separate debug object file", split, "", "\n")
                splits[split] = None
                split.join(unit)
            elif info.follow_links:
                self._options.remark(f"{info.elf.path}: split debug file {name} was not found")
        self._linked += reversed(splits)

    def _announce(
        self, info: DebugInfo, what: str, other: DebugInfo, before: str, after: str
    ) -> None:
        name = self._name if info is self._main else info.elf.path
        line = f"{display(name)}: Found {what}: {display(other.elf.path)}\n"
        self.announcement += before + line + after

    def _follow(self, info: DebugInfo) -> None:
        sections, supplement = info.sections, info.supplement
        is_alternate = sections.get("gnu_debugaltlink") is not None
        by_link = links.by_debug_link(sections)
        # As in GNU's tools, a file is shown once for each way in which it is found.
        by_id = links.by_build_id(sections)
        for other in (
            supplement if is_alternate else None,
            info.of_other(by_link) if by_link else None,
        ):
            if other and self._add(other):
                if "links" in self._options.views:
                    self._announce(info, "separate debug info file", other, "\n", "")
                self._follow(other)
        if supplement and not is_alternate and self._add(supplement):
            self._announce(info, "supplementary debug file", supplement, "", "\n")
        if by_id:
            self._linked.insert(0, info.of_other(by_id))
        if set(self._options.views) <= {"frames", "frames-interp"}:
            return  # Stripping leaves the frames, and diffoscope reports any message as a change.
        for kind, found in ("gnu_debuglink", by_link or by_id), ("gnu_debugaltlink", supplement):
            if not found and (link := links.read_link(sections.get(kind))):
                cause = f"no separate debug file {link.name} that matches was found"
                self._options.remark(f"{info.elf.path}: {cause}")

    def _add(self, info: DebugInfo) -> bool:
        if info.elf.path in self._seen or len(self._seen) > _MAX_LINKED_FILES:
            return False
        self._seen.add(info.elf.path)
        self._linked.insert(0, info)
        return True

    def _chosen(self, info: DebugInfo) -> Iterator[tuple[DebugSection, list[str]]]:
        wanted = self._options.views
        for section in info.sections.all:
            if section.is_for_lto:
                continue
            views = [view for view in VIEWS if view in wanted and section.kind in VIEWS[view][1]]
            if not self._options.is_objdump and not self._options.everything:
                # readelf chooses strings by the start of a section's name.
                if section.kind == "line_str":
                    continue
                if section.kind == "str_offsets" and "str" in wanted:
                    views = ["str-offsets"]
            if views or (self._options.everything and _is_unknown(section)):
                yield section, views

    def lend_symbols(self) -> None:
        """objdump lists, and labels code with, the symbols of the linked files too."""
        for info in () if self._main.elf.is_relocatable else self._linked:
            self._main.elf.adopt_symbols(info.elf)

    def show_main(self, out: Output, before: Callable[[int], None] | None = None) -> None:
        """`before` is told the index of each section that is about to be shown."""
        self._show(self._main, out, before)

    def show_linked(self, out: Output) -> None:
        for info in self._linked:
            self._show(info, out)

    def _show(
        self, info: DebugInfo, out: Output, before: Callable[[int], None] | None = None
    ) -> None:
        dump = Dump(info, self._options, out)
        dump.program = self._main
        dump.names_file = bool(self._linked)
        for section, views in self._chosen(info):
            if before:
                before(section.header.index)
            if section.header.size and section.header.type != SHT_NOBITS:
                for view in views:
                    _show_view(dump, section, view)
                if not views and not self._options.is_objdump:
                    out.line(f"Unrecognized debug section: {display(section.name)}")
            elif self._options.is_objdump:
                is_empty_table = section.kind == "eh_frame" and not section.header.size
                for view in views if is_empty_table and not info.elf.is_relocatable else ():
                    _show_view(dump, section, view)
            else:
                _show_absence(section, out)
                if section.header.size:
                    self._options.fail()

    def describe(self) -> Iterator[object]:
        """An object for each section and view."""
        from io import BytesIO

        for info in self._main, *self._linked:
            dump = Dump(info, self._options, Output(BytesIO()))
            for section, views in self._chosen(info):
                for view in views if section.data else ():
                    place = {"file": unicode_text(info.elf.path), "index": section.header.index}
                    name = {"view": view, "section": unicode_text(section.name)}
                    yield name | place | _module(view).describe(dump, section)


def _split_link(unit: Unit, folder: str, name: str) -> str:
    text = f"  Name:      {display(name)}\n  Directory: {display(folder) or '<not-found>'}\n"
    if unit.version < 5 and unit.split_id is not None:
        text += f"  ID:        {unit.split_id.to_bytes(8, unit.info.elf.byte_order).hex(' ')}"
    return text + "\n\n"


def _is_unknown(section: DebugSection) -> bool:
    return not any(section.kind in kinds for _, kinds, _ in VIEWS.values())


def _module(view: str) -> ModuleType:
    return import_module(f"{__package__}.{VIEWS[view][2]}")


def _show_view(dump: Dump, section: DebugSection, view: str) -> None:
    try:
        _module(view).show(dump, section)
    except DwarfError as error:
        dump.elf.image.warn(f"{section.header.label} {error}")


def _show_absence(section: DebugSection, out: Output) -> None:
    name = display(section.name)
    if section.header.size:
        out.line(f"section '{name}' has the NOBITS type - its contents are unreliable.")
    else:
        out.line(f"\nSection '{name}' has no debugging data.")
