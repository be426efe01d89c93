"""The messages about relocations that cannot be applied."""

from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.link.model import IMPORTED, UNDEFINED, InputFile, InputSection, Relocation, Symbol
from binutils.link.report import place, shown_name

if TYPE_CHECKING:
    from binutils.link.dynamic.slots import Site
    from binutils.link.state import Link


class Faults:
    """What a new compilation would cure is told once for each object."""

    def __init__(self, link: "Link") -> None:
        self._link = link
        self._told: set[InputFile | Symbol] = set()

    def error(self, section: InputSection, relocation: Relocation, cause: str) -> None:
        self._link.report.error(f"{self._subject(section, relocation)}: {cause}")

    def unusable(self, section: InputSection, relocation: Relocation) -> None:
        machine = self._link.machine
        if relocation.type in machine.kinds:
            self.error(section, relocation, "its bytes lie outside the section")
        elif self._is_first(section.file):
            name = machine.relocation_name(relocation.type)
            self._link.report.error(
                f"{place(section, relocation.offset)}: unsupported relocation {name}"
            )

    def needs_pic(self, section: InputSection, relocation: Relocation) -> None:
        if not self._is_first(section.file):
            return
        options, symbol = self._link.options, relocation.symbol
        output = "a PIE" if options.pie else "an executable"
        output = "a shared object" if options.shared else output
        flag = "-fPIE" if options.pie and not options.shared else "-fPIC"
        notes = []
        if symbol.kind == IMPORTED:
            notes.append(f"it is defined in {symbol.file.label}")
            flag = "-fPIC"
        elif symbol.type == c.STT_GNU_IFUNC:
            notes.append("it is an IFUNC, which must be reached through the PLT or the GOT")
            flag = "-fPIC"
        elif symbol.kind == UNDEFINED:
            notes.append("it is undefined, so only the loader can tell its address")
        elif symbol.is_preemptible:
            notes.append("it is exported, so another module may take its place; it could be hidden")
        if flag == "-fPIE":
            notes.append("or link with -no-pie")
        self._link.report.error(
            f"{self._subject(section, relocation)} can not be used when making {output}; "
            f"recompile with {flag}",
            *notes,
        )

    def reaches_absolute(self, section: InputSection, relocation: Relocation) -> None:
        """Who gives a number, or writes a script, may know where the output will be loaded."""
        link = self._link
        message = (
            f"{self._subject(section, relocation)}: the symbol is absolute, so its distance "
            "from position-independent code is not known"
        )
        if self._is_first(relocation.symbol):
            is_meant = relocation.symbol.file is link.internal or not relocation.symbol.name
            (link.report.warn if is_meant else link.report.error)(message)

    def copies_protected(self, section: InputSection, relocation: Relocation) -> None:
        if self._is_first(relocation.symbol):
            library = relocation.symbol.file.label
            cause = f"it is protected in {library}, so it cannot be copied; recompile with -fPIC"
            self.error(section, relocation, cause)

    def text_relocations(self, sites: list["Site"]) -> None:
        report, policy = self._link.report, self._link.options.text_relocations
        for site in sites:
            if policy == "allow" or not self._is_first(site.section.file):
                continue
            message = f"{self._subject(site.section, site.relocation)} in a read-only section"
            if policy == "error":
                report.error(f"{message}, which -z text forbids; recompile with -fPIC")
            else:
                report.warn(f"{message}: creating DT_TEXTREL; recompile with -fPIC")

    def _is_first(self, subject: InputFile | Symbol) -> bool:
        is_first = subject not in self._told
        self._told.add(subject)
        return is_first

    def _subject(self, section: InputSection, relocation: Relocation) -> str:
        name, symbol = self._link.machine.relocation_name(relocation.type), relocation.symbol
        is_named = symbol.name or symbol.type == c.STT_SECTION
        against = f" against `{shown_name(symbol)}'" if is_named else ""
        return f"{place(section, relocation.offset)}: relocation {name}{against}"
