"""Gives each differing instruction its file and line, where there is debug information."""

from functools import cached_property
from typing import TYPE_CHECKING

from binutils.disasm.bodies import Function
from binutils.disasm.program import Program
from binutils.elf.constants import SHF_EXECINSTR
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.forensics.diff.code import CodeComparison
from binutils.forensics.diff.model import Line, Row

if TYPE_CHECKING:
    from binutils.dwarf.locating import Locator


class _Side:
    def __init__(self, elf: ElfFile, program: Program) -> None:
        self._elf = elf
        self._program = program

    @cached_property
    def _locator(self) -> "Locator | None":
        from binutils.dwarf.locating import quiet_locator

        locator = quiet_locator(self._elf)
        return locator if locator.info.main_section else None

    @cached_property
    def _code(self) -> dict[int, Section]:
        """By where it starts in the file."""
        return {it.offset: it for it in self._elf.sections if it.flags & SHF_EXECINSTR and it.size}

    def lines(
        self, function: Function | None, lines: list[Line | None], rows: tuple[Row, ...]
    ) -> list[Line | None]:
        """`lines` are this side's of `rows`."""
        if function is None or self._locator is None:
            return lines
        parts = iter(function.parts)
        part, last = next(parts), -1
        for index, line in enumerate(lines):
            if line is None:
                continue
            # In an object, the parts lie in sections that all start at zero.
            start = self._program.shown_address(part[0])
            if line.address < last or line.address >= start + part[1] - part[0]:
                part = next(parts, part)
            last = line.address
            if rows[index].mark != "same":
                lines[index] = self._located(self._locator, line, part[0])
        return lines

    def _located(self, locator: "Locator", line: Line, part: int) -> Line:
        section = None
        if self._elf.is_relocatable:
            area = self._program.memory.area_at(part)
            section = self._code.get(area.offset_of(area.start)) if area else None
            if section is None:
                return line
        found = locator.locate(line.address, section)
        if not (found and found[0].file and found[0].line):
            return line
        return line._replace(file=found[0].file, line=found[0].line)


def add_sources(code: CodeComparison, old: ElfFile, new: ElfFile) -> None:
    before, after = _Side(old, code.old), _Side(new, code.new)
    for found in code.found:
        rows = found.change.rows
        olds = before.lines(found.old, [row.old for row in rows], rows)
        news = after.lines(found.new, [row.new for row in rows], rows)
        if any(line and line.file for line in olds + news):
            located = tuple(map(Row, [row.mark for row in rows], olds, news))
            found.change = found.change._replace(rows=located)
