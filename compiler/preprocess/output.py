"""Where the preprocessor's lines go: to the parser, or into the text that -E prints."""

# Compiled by mypyc.

from typing import Final, final

from compiler.diagnostics import Reporter
from compiler.preprocess.expander import quoted, retexted
from compiler.preprocess.lexer import DIGRAPHS, LONG_PUNCTUATORS
from compiler.preprocess.macros import DefinitionReader, Macro
from compiler.source import Source, Stretch
from compiler.tokens import (
    CHARACTER,
    DIGRAPH,
    IDENTIFIER,
    NUMBER,
    PRAGMA,
    PUNCTUATOR,
    STRAY,
    STRING,
    Token,
)

_MAX_BLANK_LINES: Final = 7  # A longer gap gets a line marker.
_BUILT_IN_TYPES: Final = ("_Float32", "_Float64", "_Float32x", "_Float64x")
_OTHER_JOINS: Final = frozenset(["//", "/*", "..", "%:%"])


class Output:
    """This one keeps nothing, for -M and -dM."""

    def __init__(self) -> None:
        self.is_text = True

    def line(self, first: Token, tokens: list[Token]) -> None:
        """`first` began the line, before macros were replaced."""

    def move(self, source: Source, offset: int) -> None:
        """Reading goes on in another file, or under another name."""

    def definition(self, name: Token, macro: Macro | None) -> None:
        """Without a macro, it is an `#undef`."""


@final
class TokenOutput(Output):
    def __init__(self, reporter: Reporter) -> None:
        self.is_text = False
        self.tokens: list[Token] = []
        self._reporter = reporter

    def line(self, first: Token, tokens: list[Token]) -> None:
        for token in tokens:
            if token.kind < DIGRAPH:
                self.tokens.append(token)
            elif token.kind == DIGRAPH:
                self.tokens.append(retexted(token, PUNCTUATOR, DIGRAPHS[token.text]))
            elif (quote := token.text.lstrip("LuU8")[0]) in "'\"":
                self._reporter.error(token, f"missing terminating {quote} character")
            else:
                self._reporter.error(token, f"stray '{token.text}' in program")


@final
class TextOutput(Output):
    def __init__(self, has_markers: bool, definitions: DefinitionReader | None = None) -> None:
        """With `definitions`, `#define` and `#undef` are written too."""
        self.is_text = True
        self.pieces: list[str] = []
        self._has_markers = has_markers
        self._definitions = definitions
        self._stretch: Stretch | None = None
        self._line = 1  # Where the next piece will seem to be.

    def move(self, source: Source, offset: int) -> None:
        stretch, former = source.stretch_at(offset), self._stretch
        flag = ""
        if former is not None and stretch.includer is not former.includer:
            includer = stretch.includer
            if includer is not None and includer.stretch().includer is former.includer:
                self._go_to(includer.source, includer.offset)
                flag = " 1"
            else:
                flag = " 2"
        self._mark(stretch, source.real_line(offset) + stretch.shift, flag)

    def _mark(self, stretch: Stretch, line: int, flag: str) -> None:
        if self._has_markers:
            flags = flag + " 3" * stretch.is_system
            self.pieces.append(f"# {line} {quoted(stretch.path)}{flags}\n")
        self._stretch, self._line = stretch, line

    def _go_to(self, source: Source, offset: int) -> None:
        if not self._has_markers or self._stretch is None:
            return
        stretch = source.stretch_at(offset)
        line = source.real_line(offset) + stretch.shift
        if stretch is self._stretch and 0 <= line - self._line <= _MAX_BLANK_LINES:
            self.pieces.append("\n" * (line - self._line))
            self._line = line
        else:
            self._mark(stretch, line, "")

    def _end_line(self) -> None:
        self.pieces.append("\n")
        self._line += 1

    def definition(self, name: Token, macro: Macro | None) -> None:
        if self._definitions is not None:
            self._go_to(name.source, name.offset)
            text = f"#undef {name.text}"
            if macro is not None:
                text = f"#define {self._definitions.complete(macro).spelling()}"
            self.pieces.append(text)
            self._end_line()

    def line(self, first: Token, tokens: list[Token]) -> None:
        if _declares_built_in_type(tokens):
            return
        pieces = self.pieces
        previous: Token | None = None
        for token in tokens:
            if previous is not None and PRAGMA in (previous.kind, token.kind):
                self._end_line()
                previous = None
            if previous is None:
                self._go_to(first.source, first.offset)
                pieces.append(self._indentation(first, token))
            elif token.is_spaced or would_join(previous, token):
                pieces.append(" ")
            pieces.append(token.text)
            previous = token
        if previous is not None:
            self._end_line()

    def _indentation(self, first: Token, token: Token) -> str:
        if token.kind == PRAGMA:
            return ""
        column = first.offset - first.source.text.rfind("\n", 0, first.offset) - 1
        # A `#` from a macro must not look like a directive.
        return " " * max(column, int(token.text == "#" and token is not first))


def _declares_built_in_type(tokens: list[Token]) -> bool:
    """glibc has `typedef float _Float32;` for GCC 4.2. We need none, and a later GCC refuses it."""
    if len(tokens) < 4 or tokens[0].text != "typedef" or tokens[-1].text != ";":
        return False
    return tokens[-2].text in _BUILT_IN_TYPES and tokens[0].is_in_system_header()


def would_join(left: Token, right: Token) -> bool:
    """Whether the two, written together, might be read as other tokens."""
    is_adjacent = left.offset + len(left.text) == right.offset and left.source is right.source
    if is_adjacent and left.origin is right.origin:
        return False
    if left.kind == IDENTIFIER:
        is_literal = right.kind == STRING or right.kind == CHARACTER
        if is_literal:
            return right.text[0] not in "'\"" or left.text in ("L", "u", "U", "u8")
        return right.kind == IDENTIFIER or (right.kind == NUMBER and right.text[0] != ".")
    if left.kind == NUMBER:
        start = right.text[0]
        is_exponent = start in "+-" and left.text[-1] in "eEpP"
        return right.kind == IDENTIFIER or start.isalnum() or start == "." or is_exponent
    if left.kind == STRAY:
        return left.text == "\\" and right.text[0] in "uU"
    joined = left.text + right.text[0]
    is_fraction = left.text == "." and right.kind == NUMBER
    return joined in LONG_PUNCTUATORS or joined in _OTHER_JOINS or is_fraction
