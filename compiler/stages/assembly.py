"""The assembly text as rows, and a copy of it in which symbols mark where each line's code starts.

The symbols add no byte to a section and move with relaxation, so they lead from an address in the
object or the program back to the source.
"""

from bisect import bisect_right

from binutils.elf.file import ElfFile
from compiler.backend.emit import Onlooker
from compiler.backend.machine import MachineFunction
from compiler.backend.names import name_of
from compiler.backend.selection import Selector
from compiler.backend.writer import Writer
from compiler.ir.model import Position
from compiler.stages.journey import Journey
from compiler.stages.rows import FAINT, HEADING, PLAIN, Row

MARK = "pycc.line."
Lines = tuple[int, ...]


class Assembly(Onlooker):
    """Runs the back end, after `Journey.optimise`."""

    def __init__(self, journey: Journey) -> None:
        self.rows: list[Row] = []
        self.marks: list[Lines] = []
        self._own = journey.own
        self._marked: list[str] = []
        self._located: dict[int, Position] = {}
        self._starts = {f"{name_of(d.symbol)}:": each for d, each in journey.data_lines().items()}
        for function in journey.module.functions:
            self._starts[f"{name_of(function.symbol)}:"] = self._own.lines_at(function.position)
        journey.write_assembly(self)

    def marked_text(self) -> str:
        return "\n".join(self._marked) + "\n"

    def written(self, function: MachineFunction, selector: Selector, writer: Writer) -> None:
        self._located.update(writer.located)

    def finish(self, writer: Writer) -> None:
        lines: Lines = ()
        for index, text in enumerate(writer.lines):
            if index in self._located:
                lines = self._own.lines_at(self._located[index])
                self._mark(lines)
            elif text in self._starts:
                lines = self._starts[text]
                self._add(text, lines, HEADING)
                self._mark(lines)
            elif not text or text.startswith("\t.size\t"):
                self._mark(())
                self._add(text, lines * bool(text), FAINT)
                lines = ()
            elif not (text.startswith("\t.file\t") and text[7].isdigit()):
                is_aside = text.startswith(("\t.cfi", "\t#", "\t.balign"))
                is_directive = text.startswith("\t.") and not lines
                self._add(text, () if is_aside else lines, FAINT * (is_aside or is_directive))

    def _add(self, text: str, lines: Lines, kind: str = PLAIN) -> None:
        self._marked.append(text)
        for part in text.split("\n"):
            self.rows.append(Row(part.replace("\t", "    ", 1).expandtabs(12), lines, kind))

    def _mark(self, lines: Lines) -> None:
        self._marked.append(f"{MARK}{len(self.marks)}:")
        self.marks.append(lines)


class Marks:
    """Those that an object or a program has."""

    def __init__(self, elf: ElfFile, marks: list[Lines]) -> None:
        self._marks = marks
        numbers = {f"{MARK}{number}": number for number in range(len(marks))}
        self._places = sorted(
            (each.shndx, each.value, numbers[each.name])
            for each in elf.symbols
            if each.name in numbers
        )

    def lines_at(self, section: int, address: int) -> Lines:
        place = bisect_right(self._places, (section, address, len(self._marks))) - 1
        if place < 0 or self._places[place][0] != section:
            return ()
        return self._marks[self._places[place][2]]

    def starts_in(self, section: int) -> set[int]:
        return {address for index, address, _ in self._places if index == section}
