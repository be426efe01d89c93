"""The listing of `-a`: each source line with its address and bytes, laid out as GNU's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from binutils.asm.actions import Observer
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.listing_pages import Pages, Style, symbol_lines
from binutils.asm.model import Fragment
from binutils.asm.places import Source
from binutils.asm.statements import directive_at, labels_end
from binutils.diagnostics import BinutilsError
from binutils.files import read_source

_DEBUG_DIRECTIVES = (".type", ".size", ".line", ".ln", ".stabs", ".stabn")
_LOOSE_BLANKS = re.compile(r'("(?:\\.|[^"\\])*")|(?<=[\w.$%])(\s)\s*(?=[\w.$%])|\s+')


class _Line:
    """A line that was carried out, and the stretch of a subsection that it made."""

    def __init__(self, asm: Assembler, source: Source, index: int) -> None:
        self.source = source
        self.index = index  # For an expansion, of the file's line at which it took place.
        self.expansion = ""
        self.fragments = asm.section.subsections[asm.subsection]
        self.out = asm.out
        self.start = self.end = asm.fragment, asm.offset
        self.first_message = len(asm.messages)
        self.directive, self.operands = "", ""
        self.origin: tuple[str, int] | None = None  # What a `.loc` names.

    @property
    def is_in_debug_section(self) -> bool:
        return self.start[0].section.name.startswith((".debug", ".line"))


def _address(position: tuple[Fragment, int]) -> int:
    return position[0].address + position[1]


def _tidied(text: str) -> str:
    """A line of an expansion has only the blanks that matter."""
    labels = text[: labels_end(text)]
    head, operands = [*text[len(labels) :].split(None, 1), "", ""][:2]
    operands = _LOOSE_BLANKS.sub(lambda found: found[1] or " " * bool(found[2]), operands)
    return f"{''.join(labels.split())} {head} {operands}".rstrip()


class Listing(Observer):
    """Add it to `asm.line_observers`. After a run without errors, `text` is the listing."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.text = ""
        self._lines: list[_Line] = []
        self._message_count = 0
        self._files: dict[str, str] = {}  # By `.file`'s number.
        self._shown: dict[Source | str, int] = {}  # How many lines of each file.
        self._last_origin = "", 0
        self._origins: dict[str, list[str]] = {}

    def line(self, asm: Assembler) -> None:
        source, index = asm.places.find(asm.place)
        frames = asm.reader.frames
        if source.origins is None:
            self._begin(asm, _Line(asm, source, index), source.lines[index])
            return
        frame = next(f for f in reversed(frames) if f.source.origins is None)
        last = self._lines[-1]
        if last.source is not frame.source or last.index != frame.index - 1:
            self._begin(asm, _Line(asm, frame.source, frame.index - 1), "")  # An `.endr`.
        if self.style.shows_expansions:
            line = _Line(asm, frame.source, frame.index - 1)
            depth = len(frames) - 1 - frames.index(frame)
            line.expansion = f"{'>' * depth} {_tidied(source.lines[index].strip())}"
            self._begin(asm, line, source.lines[index])

    def _begin(self, asm: Assembler, line: _Line, text: str) -> None:
        self._close()
        self._lines.append(line)
        text = text.strip()
        start = labels_end(text)
        line.directive = directive_at(text, start)
        line.operands = text[start + len(line.directive) :].partition("#")[0].strip()
        if line.directive in (".title", ".sbttl", ".file"):
            line.operands = text[start + len(line.directive) :].strip()
        if line.directive == ".file":
            number, *names = re.findall(r'^\d*|"[^"]*"', line.operands)
            self._files[number] = "/".join(name[1:-1] for name in names)
        elif line.directive == ".psize":
            with suppress(SourceError):
                self.style.page_height = asm.parser(line.operands).constant()
        elif line.directive == ".loc" and (found := re.match(r"(\d+)\s+(\d{1,9})", line.operands)):
            line.origin = self._files.get(found[1], ""), int(found[2])

    def _close(self) -> None:
        if self._lines:
            last = self._lines[-1]
            last.end = last.fragments[-1], len(last.out)

    def end_of_input(self, asm: Assembler) -> None:
        self._close()
        self._message_count = len(asm.messages)

    def finished(self, asm: Assembler) -> None:
        sources = asm.places.sources
        pages = Pages(self.style, sources[0].name if sources else "")
        if self.style.shows_code:
            self._list_code(asm, pages)
        if self.style.shows_symbols:
            pages.eject()
            for text in symbol_lines(asm):
                pages.add(text)
        self.text = pages.text()

    def _list_code(self, asm: Assembler, pages: Pages) -> None:
        lines, depth = self._lines, 1
        ends = [line.first_message for line in lines[1:]] + [self._message_count]
        for number, line in enumerate(lines):
            pages.upcoming = [(o.directive, o.operands) for o in lines[number : number + 10]]
            depth += (line.directive == ".list") - (line.directive == ".nolist")
            is_debugging = line.directive in _DEBUG_DIRECTIVES or any(
                other.is_in_debug_section for other in lines[number : number + 2]
            )
            is_shown = depth > 0 and not (self.style.omits_debugging and is_debugging)
            self._list_passed_over(pages, line.source, line.index, is_shown)
            pages.note_title(line.directive, line.operands)
            if is_shown:
                if line.origin and self.style.shows_origins:
                    pages.add_all(self._origin_lines(*line.origin))
                pages.add_all(self._code_lines(line))
                for message in asm.messages[line.first_message : ends[number]]:
                    pages.add(f"****  Warning: {message.cause}")
            if line.directive == ".eject":
                pages.eject()
        for source in asm.places.sources:
            if source.origins is None and not source.parent and not asm.reader.has_ended:
                self._list_passed_over(pages, source, source.line_count, depth > 0)

    def _list_passed_over(self, pages: Pages, source: Source, end: int, is_shown: bool) -> None:
        """The lines of a macro's body or a false condition, up to `end`."""
        start = self._shown.get(source, 0)
        self._shown[source] = max(start, end + 1)
        opener = directive_at(source.lines[start - 1].strip(), 0) if 0 < start < end else ""
        if self.style.omits_false and opener.startswith((".if", ".else")):
            start = end - 1
        for index in range(start, end if is_shown else 0):
            if (text := _written(source, index)) is not None:
                pages.add(f"{index + 1:4}{'':{self.style.data_width}}\t{self.style.cut(text)}")

    def _code_lines(self, line: _Line) -> Iterator[str]:
        text = line.expansion or _written(line.source, line.index)
        if text is None:
            return
        style, section = self.style, line.start[0].section
        start = _address(line.start)
        size = min(_address(line.end) - start, style.most_bytes)
        data = section.contents[start : start + size].ljust(size, b"\0")
        first = 4 * style.first_words
        shown = f" {start:04x} {_words(data[:first]):{9 * style.first_words}}" if data else ""
        yield f"{line.index + 1:4}{shown:{style.data_width}}\t{style.cut(text)}"
        for offset in range(first, size, 4 * style.later_words):
            yield f"{line.index + 1:4}      {_words(data[offset:][: 4 * style.later_words])}"

    def _origin_lines(self, path: str, last: int) -> Iterator[str]:
        """The compiler's source up to this line; a line that was shown already is shown again."""
        if path not in self._origins:
            self._origins[path] = []
            with suppress(OSError, BinutilsError):
                if Path(path).is_file():
                    self._origins[path] = read_source(path).removesuffix("\n").split("\n")
        shown, lines = self._shown.get(path, 0), self._origins[path]
        is_new_place = self._last_origin != (path, last)
        self._shown[path], self._last_origin = max(shown, last), (path, last)
        first = shown if last > shown else last - is_new_place
        for index in range(max(first, 0), min(last, len(lines))):
            yield f"{index + 1:4}:{path:13} **** {self.style.cut(lines[index])}"


def _written(source: Source, index: int) -> str | None:
    """None for the nothing after the last newline."""
    text = source.written[index]
    return text if text or index + 1 < len(source.written) else None


def _words(data: bytes | bytearray) -> str:
    """A blank follows each whole word."""
    return data.hex(" ", -4).upper() + " " * (len(data) % 4 == 0)
