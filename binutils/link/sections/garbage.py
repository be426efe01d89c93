"""--gc-sections: mark what the roots reach through relocations, and drop the rest."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from binutils.elf import constants as c
from binutils.link.inputs.objects import DEBUG_PREFIXES
from binutils.link.model import DEFINED, Group, InputFile, InputSection, Relocation, Symbol
from binutils.link.relocations.apply import twin_of
from binutils.link.sections.eh_frame import Frames
from binutils.link.state import Link
from binutils.text import escape

if TYPE_CHECKING:
    from binutils.link.sections.sframe import StackTables

_LINE_FRAGMENT: Final = ".debug_line."  # The name of its code's section follows.


def find_stack_tables(link: Link) -> "StackTables | None":
    """Take the `.sframe` sections out of the collector's way. Few links have any."""
    sections = [section for section in link.live_sections() if section.name == ".sframe"]
    if not sections:
        return None
    from binutils.link.sections.sframe import StackTables

    return StackTables(link, sections)


def collect_garbage(link: Link, frames: Frames) -> None:
    if not link.options.gc_sections:
        return
    marker = _Marker(link, frames)
    roots = _root_symbols(link)
    for symbol in roots:
        marker.reach_symbol(symbol)
    if link.options.relocatable and not any(symbol.kind == DEFINED for symbol in roots):
        raise link.report.fatal("--gc-sections with -r needs a defined symbol from -e or -u")
    for section in link.live_sections():
        if _is_root(link, section):
            marker.reach(section)
    marker.follow()
    for file in link.objects:
        _keep_descriptions(file, marker)
    marker.follow_descriptions()
    for file in link.objects:
        _sweep(link, file)


def _root_symbols(link: Link) -> list[Symbol]:
    options = link.options
    names = [link.entry_name(), *options.undefined, *options.required]
    if link.is_dynamic:
        names += [options.init, options.fini]
    roots = [symbol for name in names if (symbol := link.symbols.get(name)) is not None]
    roots += link.symbols.requested
    for symbol in link.symbols.all():
        if symbol.is_exported or (options.gc_keep_exported and _is_visible(symbol)):
            roots.append(symbol)
    return roots


def _is_visible(symbol: Symbol) -> bool:
    return symbol.visibility in (c.STV_DEFAULT, c.STV_PROTECTED) and not symbol.is_localised


def _is_root(link: Link, section: InputSection) -> bool:
    if section.is_kept or section.flags & c.SHF_GNU_RETAIN or section.file is link.internal:
        return True
    if section.type == c.SHT_NOTE:
        return section.group is None and _owner(section) is None
    # In a program it is the script's KEEP that saves these.
    return section.type in c.ARRAY_SECTION_TYPES and link.options.relocatable


def _owner(section: InputSection) -> InputSection | None:
    """The section that it tells about, and stays or goes with."""
    return section.link if section.flags & c.SHF_LINK_ORDER else None


def _is_debug(section: InputSection) -> bool:
    return not section.flags & c.SHF_ALLOC and section.name.startswith(DEBUG_PREFIXES)


@final
class _Marker:
    def __init__(self, link: Link, frames: Frames) -> None:
        self._frames = frames
        self._records = frames.records_by_code()
        self._pending: list[InputSection] = []
        self._descriptions: list[InputSection] = []
        self._groups: set[Group] = set()
        self._dependents: dict[InputSection, list[InputSection]] = {}
        # What a reference to __start_NAME or __stop_NAME keeps.
        self._by_name: dict[str, list[InputSection]] = {}
        for section in link.live_sections():
            if (owner := _owner(section)) is not None:
                self._dependents.setdefault(owner, []).append(section)
            if link.options.bounds_keep_sections and not section.name.startswith("."):
                self._by_name.setdefault(section.name, []).append(section)

    def reach(self, section: InputSection) -> None:
        if section.is_live and not section.is_reached:
            section.is_reached = True
            # Debug information keeps no code alive.
            (self._descriptions if _is_debug(section) else self._pending).append(section)

    def reach_symbol(self, symbol: Symbol) -> None:
        section = symbol.section
        if section is not None and section.file.is_elf:
            self.reach(section)
        elif symbol.name.startswith(("__start_", "__stop_")):
            for named in self._by_name.pop(symbol.name[2:].partition("_")[2], []):
                self.reach(named)
        elif section is not None:
            self.reach(section)

    def follow(self) -> None:
        while self._pending:
            section = self._pending.pop()
            if not self._frames.is_table(section):
                self._reach_targets(section.relocations())
            for record in self._records.get(section, []):
                self._reach_targets(record.relocations)
                if record.common is not None:
                    self._reach_targets(record.common.relocations)
            for companion in self._companions(section):
                self.reach(companion)

    def _reach_targets(self, relocations: list[Relocation]) -> None:
        for relocation in relocations:
            section = relocation.symbol.section
            if section is None or not section.is_reached:
                self.reach_symbol(relocation.symbol)

    def _companions(self, section: InputSection) -> list[InputSection]:
        companions = self._dependents.get(section, [])
        if (owner := _owner(section)) is not None:
            companions = [*companions, owner]
        group = section.group
        if group is not None and group not in self._groups:
            self._groups.add(group)
            companions = companions + group.members
        return companions

    def follow_descriptions(self) -> None:
        """Debug sections keep the debug sections that they refer to, as after LTO."""
        while self._descriptions:
            for relocation in self._descriptions.pop().relocations():
                target = relocation.symbol.section
                if target is not None and not target.is_reached and _is_debug(target):
                    self.reach(target if target.is_live else twin_of(target) or target)


def _keep_descriptions(file: InputFile, marker: _Marker) -> None:
    """If some of an object is loaded, so that they say something, keep its other sections."""
    if not any(
        s.is_reached and s.flags & c.SHF_ALLOC and s.type != c.SHT_NOTE for s in file.sections
    ):
        return
    dead_code = {s.name for s in file.sections if s.flags & c.SHF_EXECINSTR and not s.is_reached}
    plain_groups: dict[Group, bool] = {}
    for section in file.sections:
        name, group = section.name, section.group
        if section.is_reached or not _is_description(section) or _owner(section) is not None:
            continue
        if name.startswith(_LINE_FRAGMENT) and name[len(_LINE_FRAGMENT) - 1 :] in dead_code:
            continue
        if group is not None and group not in plain_groups:
            plain_groups[group] = all(_is_description(member) for member in group.members)
        if group is None or plain_groups[group]:
            marker.reach(section)


def _is_description(section: InputSection) -> bool:
    if section.flags & c.SHF_ALLOC:
        return False
    return _is_debug(section) or section.relocation_table is None


def _sweep(link: Link, file: InputFile) -> None:
    for section in file.sections:
        if section.is_live and not section.is_reached:
            section.is_live = False
            if link.options.print_gc_sections and section.size:
                group = section.group
                name = section.name if group is None else f"{section.name}[{group.name}]"
                link.report.tell(escape(f"removing unused section '{name}' in file '{file.label}'"))
