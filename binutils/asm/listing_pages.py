"""What a listing shows, its pages, and its table of symbols."""

from collections.abc import Iterable, Iterator

from binutils.asm.assembler import Assembler
from binutils.asm.model import Symbol
from binutils.diagnostics import UsageError
from binutils.text import decode, encode, escape

_LETTERS = "cdhlmns"
_HEADER_LINES = 3


class Style:
    """`letters` are those after `-a`. With none of h, l and s, all three are meant."""

    def __init__(self, letters: str = "") -> None:
        if unknown := set(letters) - set(_LETTERS):
            raise UsageError(f"listing option '{min(unknown)}' is not supported; known: {_LETTERS}")
        if not set(letters) & set("hls"):
            letters += "hls"
        self.shows_code = "l" in letters or "h" in letters
        self.shows_origins = "h" in letters
        self.shows_symbols = "s" in letters
        self.shows_expansions = "m" in letters
        self.omits_false = "c" in letters
        self.omits_debugging = "d" in letters
        self.has_pages = "n" not in letters
        # Words of four bytes on a statement's first line and on those after, and how many of those.
        self.first_words = self.later_words = 1
        self.later_lines = 4
        self.text_width = 100
        self.page_height = 60  # 0 for no limit. The last `.psize` counts for all pages.

    @property
    def data_width(self) -> int:
        return 5 + 9 * self.first_words

    @property
    def most_bytes(self) -> int:
        return 4 * (self.first_words + self.later_words * self.later_lines)

    def cut(self, text: str) -> str:
        shown = decode(encode(text)[: self.text_width - 1])
        return "\t".join(map(escape, shown.split("\t")))


class Pages:
    def __init__(self, style: Style, name: str) -> None:
        self.upcoming: list[tuple[str, str]] = []  # A new page takes its titles from these.
        self._style = style
        self._name = "" if name == "{standard input}" else escape(name)
        self._titles = {".title": "", ".sbttl": ""}
        self._lines: list[str] = []
        self._page = 0
        self._used = 0
        self._is_ejected = True

    def note_title(self, directive: str, operands: str) -> None:
        if directive in self._titles:
            text = operands.split('"')[1] if operands.startswith('"') else operands
            self._titles[directive] = escape(text)

    def eject(self) -> None:
        self._is_ejected = True

    def add(self, text: str) -> None:
        is_full = 0 < self._style.page_height <= self._used
        if self._style.has_pages and (self._is_ejected or is_full):
            self._start_page()
        self._lines.append(text)
        self._used += 1

    def add_all(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.add(text)

    def _start_page(self) -> None:
        for directive, operands in reversed(self.upcoming):
            self.note_title(directive, operands)
        self._page += 1
        feed = "\f" * (self._page > 1)
        self._lines += [f"{feed}GAS LISTING {self._name} \t\t\tpage {self._page}"]
        self._lines += self._titles.values()
        self._used, self._is_ejected = _HEADER_LINES, False

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines)


def symbol_lines(asm: Assembler) -> Iterator[str]:
    symbols = [
        symbol
        for symbol in [*asm.symbols.files, *asm.symbols.listed]
        if symbol.index and not (symbol.section and symbol is symbol.section.symbol)
    ]
    symbols = list(dict.fromkeys(symbols))
    defined = [symbol for symbol in symbols if symbol.is_defined or symbol.common_alignment]
    yield "DEFINED SYMBOLS" if defined else "NO DEFINED SYMBOLS"
    yield from (_definition(asm, symbol) for symbol in defined)
    yield ""
    undefined = [s for s in symbols if not s.is_defined and not s.common_alignment]
    yield "UNDEFINED SYMBOLS" if undefined else "NO UNDEFINED SYMBOLS"
    yield from (escape(symbol.name) for symbol in undefined)


def _definition(asm: Assembler, symbol: Symbol) -> str:
    if symbol.section:
        home, value = symbol.section.name, symbol.address
    elif symbol.definition:
        home, value = "*ABS*", asm.resolve(symbol.definition).number
    else:
        home, value = "*COM*", asm.resolve(symbol.size).number if symbol.size else 0
    bits = asm.target.bits
    rest = f"{value % (1 << bits):0{bits // 4}x} {symbol.name}"
    if not symbol.place or symbol.common_alignment or symbol in asm.symbols.files:
        return escape(f"{home:>33}:{rest}")
    source, index = asm.places.find(asm.places.invoked_at(symbol.place))
    return escape(f"{source.name:>20}:{index + 1:<5}  {home}:{rest}")
