"""Collects the rows of the line table: from `.loc`, or under `-g` from the source's own lines."""

# Compiled by mypyc.

from __future__ import annotations

from typing import Final, final

from binutils.asm.actions import Observer
from binutils.asm.assembler import Assembler
from binutils.asm.debug.emitting import Position
from binutils.asm.debug.file_table import FileTable
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fragment, Section, Symbol
from binutils.asm.parser import Parser
from binutils.elf.constants import SHF_ALLOC, SHF_EXECINSTR, SHT_NOBITS

IS_STMT: Final = 1
BASIC_BLOCK: Final = 2
PROLOGUE_END: Final = 4
EPILOGUE_BEGIN: Final = 8
RESETS_VIEW: Final = 16  # `view -0`
COUNTS_VIEW: Final = 32  # `view SYMBOL`, or `view 0`, which asserts the count.
_FLAGS: Final = {
    "basic_block": BASIC_BLOCK,
    "prologue_end": PROLOGUE_END,
    "epilogue_begin": EPILOGUE_BEGIN,
}
_CODE: Final = SHF_ALLOC | SHF_EXECINSTR
_LARGEST: Final = 0xFFFFFFFF
UNKNOWN: Final = -1


@final
class Row:
    """`view` counts the rows before it at its address. As in GNU as, it is 0 unless asked for."""

    def __init__(self, fragment: Fragment, offset: int, file: int, line: int, flags: int) -> None:
        self.fragment = fragment
        self.offset = offset
        self.file = file
        self.line = line
        self.flags = flags
        self.column = 0
        self.discriminator = 0
        self.isa = 0
        self.view = 0
        self.label: Symbol | None = None  # Only where relocations will need it.


@final
class Rows(Observer):
    """A `.loc` waits for the next instruction or `.loc`, unless it has a view."""

    def __init__(self, asm: Assembler, files: FileTable) -> None:
        self.files = files
        self.sequences: dict[Section, dict[int, list[Row]]] = {}  # By section and subsection.
        # Rows whose view only layout can tell, with the symbol that is to get it, and the place.
        self.open_views: list[tuple[Row, Symbol | None, int]] = []
        self.ends: dict[Section, Position] = {}  # Before any padding that the machine adds.
        self.describes_source = asm.options.debug
        self._is_relaxed = asm.target.links_relax
        self._is_watching = False
        self._marks_labels = False
        self._is_waiting = False
        self._unlisted: Symbol | None = None

        self._file = 1
        self._line = 1
        self._column = 0
        self._flags = IS_STMT
        self._discriminator = 0
        self._isa = 0
        self._view = ""
        self._known_file = -1

        self._rows: list[Row] = []
        self._section: Section | None = None
        self._subsection = 0
        if self.describes_source:
            self._line = 0
            self._watch(asm)

    def _watch(self, asm: Assembler) -> None:
        """Only now do instructions cost a call."""
        if not self._is_watching:
            self._is_watching = True
            asm.statement_observers.append(self)

    def file_directive(self, asm: Assembler, text: str) -> None:
        if self.describes_source:
            # A compiler's own description takes the place of `-g`'s.
            self.describes_source, self._line = False, 1
            self.files.clear()
            self.sequences = {section: {} for section in self.sequences}
            self._section = None
        self.files.read(asm.parser(text))

    def mark_labels_directive(self, asm: Assembler, text: str) -> None:
        value = asm.constant(asm.parse(text))
        if value != 0 and value != 1:
            raise SourceError("expected 0 or 1")
        self._marks_labels = value == 1
        self._watch(asm)

    def loc_directive(self, asm: Assembler, text: str) -> None:
        if self._is_waiting:
            self._list(asm, self._add(asm))
        self._watch(asm)
        if not self._read_plain(text.split()):
            self._read(asm.parser(text))
        if self._file != self._known_file:
            if self._file not in self.files.files:
                raise SourceError(f"no '.file {self._file}' comes before")
            self._known_file = self._file
        self.describes_source = False
        self._is_waiting = True
        if self._flags & (RESETS_VIEW | COUNTS_VIEW):
            self._list(asm, self._add(asm))

    def _read_plain(self, words: list[str]) -> bool:
        """Quickly read what compilers write. Reading the same again does no harm."""
        count = len(words)
        if count < 3:
            return False
        self._file, self._line, column = _plain(words[0]), _plain(words[1]), _plain(words[2])
        if self._file < 0 or self._line < 0 or column < 0:
            return False
        self._column = column
        index = 3
        while index + 1 < count:
            word, operand = words[index], words[index + 1]
            if word == "view" and operand.startswith(".LVU") and operand[4:].isdigit():
                self._view = operand
                self._flags |= COUNTS_VIEW
            elif word == "is_stmt" and (operand == "0" or operand == "1"):
                self._flags = self._flags & ~IS_STMT | (IS_STMT if operand == "1" else 0)
            elif word == "discriminator" and _plain(operand) >= 0:
                self._discriminator = _plain(operand)
            else:
                return False
            index += 2
        return index == count

    def _read(self, parser: Parser) -> None:
        """`FILE LINE [COLUMN] [OPTION...]`."""
        self._file = _number(parser, "a file number")
        self._line = _number(parser, "a line number")
        if 48 <= parser.peek() <= 57:
            self._column = _number(parser, "a column")
        while not parser.at_end():
            word = parser.word()
            if word in _FLAGS:
                self._flags |= _FLAGS[word]
            elif word == "is_stmt":
                self._flags = self._flags & ~IS_STMT | _number(parser, "is_stmt", 1)
            elif word == "isa":
                self._isa = _number(parser, "an isa")
            elif word == "discriminator":
                self._discriminator = _number(parser, "a discriminator")
            elif word == "view":
                self._read_view(parser)
            else:
                raise SourceError(f"'.loc' has no option '{word or parser.rest()}'")

    def _read_view(self, parser: Parser) -> None:
        code = parser.peek()
        if code != 45 and not 48 <= code <= 57:
            self._view = parser.name()
            self._flags |= COUNTS_VIEW
        elif parser.constant():
            raise SourceError("a view is a symbol, 0 or -0")
        else:
            self._flags |= RESETS_VIEW if code == 45 else COUNTS_VIEW

    def label(self, asm: Assembler, symbol: Symbol) -> None:
        if not self._marks_labels or not asm.section.flags & SHF_EXECINSTR:
            return
        if self.describes_source and not self._follow_source(asm):
            return
        if self.files.files:
            self._flags |= BASIC_BLOCK
            self._add(asm, symbol)

    def before_instruction(self, asm: Assembler, text: str) -> None:
        if self._is_waiting or (self.describes_source and self._follow_source(asm)):
            self._unlisted = self._add(asm)

    def after_instruction(self, asm: Assembler, text: str) -> None:
        """The row's label comes after the symbols that the instruction itself makes."""
        if self._unlisted is not None:
            self._list(asm, self._unlisted)
            self._unlisted = None

    def end_of_input(self, asm: Assembler) -> None:
        for _, symbol, _ in self.open_views:
            if symbol is not None:
                symbol.definition = Expr(0)  # For now, so that it does not count as undefined.
        for section in self.sequences:
            last = section.subsections[max(section.subsections)][-1]
            self.ends[section] = last, len(last.data)

    def _list(self, asm: Assembler, label: Symbol | None) -> None:
        if label is not None:
            asm.symbols.enlist(label)

    def _follow_source(self, asm: Assembler) -> bool:
        """Take the statement's own file and line, and tell whether they are new."""
        if asm.section.flags & _CODE != _CODE:
            return False
        path, line = asm.places.written_at(_outside_macros(asm))
        file = self.files.source_number(path)
        is_new = line != self._line or file != self._file
        self._file, self._line = file, line
        return is_new

    def _add(self, asm: Assembler, label: Symbol | None = None) -> Symbol | None:
        """Make a row of the present state. If it has a label, that is returned."""
        row = Row(asm.fragment, asm.offset, self._file, self._line, self._flags)
        row.column, row.discriminator, row.isa = self._column, self._discriminator, self._isa
        view = self._view
        self._flags &= IS_STMT
        self._discriminator, self._view, self._is_waiting = 0, "", False
        if (not row.line and label is None) or not self._enter(asm):
            if view:
                asm.assign(view, Expr(0))
            return None
        rows = self._rows
        if row.flags & COUNTS_VIEW:
            row.view = _view_after(rows[-1], row) if rows else 0
            if len(rows) == 0 and asm.subsection > 0:
                row.view = UNKNOWN  # An earlier subsection may yet end at this address.
        rows.append(row)
        if view and row.view != UNKNOWN:
            asm.assign(view, Expr(row.view))
        elif row.view:
            self.open_views.append((row, asm.definable(view) if view else None, asm.place))
        row.label = asm.here() if label is None and self._is_relaxed else label
        return row.label

    def _enter(self, asm: Assembler) -> bool:
        """Go to the rows of the present subsection, if it may have any."""
        section = asm.section
        if section is not self._section or asm.subsection != self._subsection:
            if section.flags & _CODE != _CODE or section.type == SHT_NOBITS:
                asm.warn(f"line numbers are ignored in {section.name}, which is not code")
                return False
            section.has_instructions = True  # If only as data. So it is laid out with the code.
            self._section, self._subsection = section, asm.subsection
            self._rows = self.sequences.setdefault(section, {}).setdefault(asm.subsection, [])
        return True


def _outside_macros(asm: Assembler) -> int:
    """What a macro makes counts as the line that invokes it. A repetition keeps its own lines."""
    place = asm.place
    for frame in reversed(asm.reader.frames):
        if frame.source.origins is None:
            break
        if frame.is_macro:
            place = frame.source.parent
    return place


def _view_after(old: Row, new: Row) -> int:
    first, second = old.fragment, new.fragment
    if first.run == second.run:
        if first.lead + old.offset != second.lead + new.offset:
            return 0
        return UNKNOWN if old.view == UNKNOWN else old.view + 1
    tail = first.tail
    has_moved = new.offset or old.offset < len(first.data) or (tail is not None and tail.is_branch)
    return 0 if has_moved else UNKNOWN


def _plain(word: str) -> int:
    """A small decimal number, or -1."""
    number = 0
    size = len(word)
    if size > 9 or (size > 1 and ord(word[0]) == 48):
        return -1
    for index in range(size):
        digit = ord(word[index]) - 48
        if digit < 0 or digit > 9:
            return -1
        number = 10 * number + digit
    return number


def _number(parser: Parser, what: str, largest: int = _LARGEST) -> int:
    number = parser.constant()
    if not 0 <= number <= largest:
        raise SourceError(f"{what} must be from 0 to {largest}, not {number}")
    return number
