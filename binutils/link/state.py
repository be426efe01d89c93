"""Everything that the passes of one link hand to each other."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.elf.layout import Layout
from binutils.elf.writer import NewSegment
from binutils.link.model import (
    DEFINED,
    InputFile,
    InputSection,
    OutputSection,
    Relocation,
    Symbol,
    live_sections_of,
)
from binutils.link.options import LinkOptions
from binutils.link.report import Report
from binutils.link.symbols import SymbolTable

if TYPE_CHECKING:
    from binutils.link.inputs.archives import IndexedArchive
    from binutils.link.inputs.libraries import Library
    from binutils.link.machines.machine import Machine
    from binutils.link.script.tree import Script


class Extraction:
    """Why a member of an archive came in. Without a symbol, --whole-archive took it."""

    def __init__(self, member: InputFile, symbol: Symbol | None, by: InputFile | None) -> None:
        self.member = member
        self.symbol = symbol
        self.by = by


class Link:
    # The first ELF input settles these, unless -m has.
    machine: "Machine"
    layout: Layout

    def __init__(self, options: LinkOptions, report: Report, script: "Script") -> None:
        self.options = options
        self.report = report
        self.script = script  # All the scripts and --defsym options, as one.
        self.internal = InputFile("<linker>")  # Owns the sections and symbols that we make.
        self.symbols = SymbolTable(self.internal, options, report)
        self.objects: list[InputFile] = []  # In the order of loading.
        self.libraries: list[InputFile] = []  # The shared libraries that the output needs.
        self.library_contents: list[Library] = []  # Of those same libraries.
        self.passed_libraries: dict[str, Library] = {}  # Left out by --as-needed; by path.
        self.indirect_libraries: list[Library] = []  # Needed only by other libraries.
        self.misses_libraries = False  # Some of those were not found.
        self.archives: dict[str, IndexedArchive] = {}
        self.extractions: list[Extraction] = []
        self.paths_read: list[str] = []
        # Relocations that survive the scan, against symbols that are undefined or discarded.
        self.unresolved: list[tuple[InputSection, Relocation]] = []
        self.outputs: list[OutputSection] = []  # In the order of their headers.
        self.segments: list[NewSegment] = []
        self.tls: NewSegment | None = None
        self.flags = 0  # For e_flags.
        # Each breaks the reference cycles of a pass. Only a process that goes on calls them.
        self.releases: list[Callable[[], None]] = []

    @property
    def has_machine(self) -> bool:
        return hasattr(self, "machine")

    @property
    def is_dynamic(self) -> bool:
        """Whether the output has a dynamic section."""
        return self.options.is_position_independent or bool(self.libraries)

    @property
    def output_path(self) -> str:
        return self.options.output or self.script.output or "a.out"

    def live_sections(self) -> list[InputSection]:
        """In input order, with the linker's own last."""
        return live_sections_of([*self.objects, self.internal])

    def add_section(
        self, name: str, type: int, flags: int, alignment: int, entry_size: int = 0
    ) -> InputSection:
        """A section of the linker's own, which scripts place like any other.

        Its maker sets `size` before the layout, and `data` by the time of writing.
        """
        section = InputSection(self.internal, name, type, flags, alignment, entry_size)
        self.internal.sections.append(section)
        return section

    def provide(self, name: str, section: InputSection | None, type: int) -> Symbol | None:
        """Define a hidden symbol, if something refers to it and no object defines it."""
        symbol = self.symbols.get(name)
        if symbol is None or not symbol.is_used or symbol.kind == DEFINED:
            return None
        self.symbols.define(symbol, section, 0)
        symbol.visibility, symbol.type = c.STV_HIDDEN, type
        return symbol

    def entry_name(self) -> str:
        return self.options.entry or self.script.entry or "_start"
