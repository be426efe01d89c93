"""The parser's place among the tokens, the names it knows, and how it reports an error."""

# Compiled by mypyc.

from typing import Final

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.parse.syntax.declarations import MAXIMUM_NESTING
from compiler.parse.words import BUILT_IN_TYPEDEFS, standard_spellings
from compiler.tokens import PUNCTUATOR, Token

# The word of a token that is no keyword or punctuator, by its kind.
_KINDS: Final = ["<end>", "<name>", "<number>", "<character>", "<string>", "<stray>", "<pragma>"]
_PLACES: Final = {
    "<end>": "at end of input",
    "<number>": "before numeric constant",
    "<string>": "before string constant",
    "<pragma>": "before '#pragma'",
}
_LOOKAHEAD: Final = 3

# What a name means.
UNDECLARED: Final = 0
ORDINARY: Final = 1
TYPEDEF: Final = 2


class Abandoned(Exception):
    """An error has been reported, and the rule that met it cannot go on."""


class Cursor:
    """`word` is the current token's standard spelling, or its kind, like "<name>"."""

    def __init__(self, tokens: list[Token], options: CompileOptions, reporter: Reporter) -> None:
        spellings = standard_spellings(options)
        self.tokens = tokens
        self.words = [spellings.get(token.text) or _KINDS[token.kind] for token in tokens]
        self.words += ["<end>"] * _LOOKAHEAD
        self._mark_bracketed_attributes()
        self.reporter = reporter
        self.index = 0
        self.token = tokens[0]
        self.word = self.words[0]
        self.meanings = dict.fromkeys(BUILT_IN_TYPEDEFS, TYPEDEF)
        self.hidden: list[tuple[str, int]] = []  # The meanings to restore as scopes end.
        self.tags: dict[str, str] = {}  # The keyword of each, for hints alone.
        self.depth = 0
        self.deepest = 0
        self.extension_depth = 0  # How many `__extension__` are in force.
        self.last_error = -1
        self.has_lost_names = False  # A declaration was skipped, so its uses would seem wrong.

    def _mark_bracketed_attributes(self) -> None:
        """`[[` can only start C23's attributes, which then go wherever GNU's do."""
        words = self.words
        for index in range(len(self.tokens)):
            if words[index] == "[" and words[index + 1] == "[":
                words[index] = "__attribute__"

    # Tokens.

    def move_to(self, index: int) -> None:
        self.index = index
        self.token = self.tokens[index]
        self.word = self.words[index]

    def take(self) -> Token:
        """Never at the end."""
        token = self.token
        self.move_to(self.index + 1)
        return token

    def peek(self, distance: int) -> str:
        return self.words[self.index + distance]

    def accept(self, word: str) -> bool:
        if self.word != word:
            return False
        self.take()
        return True

    def expect(self, word: str) -> Token:
        if self.word != word:
            self.report_missing(f"'{word}'", word in (")", "]", ":", ";", ","))
            raise Abandoned
        return self.take()

    def identifier(self) -> Token:
        if self.word != "<name>":
            raise self.expected("identifier")
        return self.take()

    def semicolon(self, wanted: str = "';'") -> None:
        """One that is missing where something new plainly starts is taken as read."""
        if self.word == ";":
            self.take()
            return
        is_forgotten = self.word == "}" or self.word == "<end>" or self.starts_line()
        self.report_missing(wanted, is_forgotten or wanted == "';'")
        if not is_forgotten:
            raise Abandoned

    def starts_line(self) -> bool:
        here, before = self.token.place(), self.tokens[self.index - 1].place()
        return here.line != before.line or here.path != before.path

    def after_attributes(self, index: int) -> int:
        words = self.words
        while words[index] == "__attribute__" and words[index + 1] in ("(", "["):
            depth = 1 if words[index + 1] == "(" else 2
            index += 2
            while depth and words[index] not in ("<end>", ";"):
                depth += int(words[index] in ("(", "[")) - int(words[index] in (")", "]"))
                index += 1
        return index

    # Names. A scope is known by the length that `hidden` had when it began.

    def declare(self, name: str, meaning: int) -> None:
        old = self.meanings.get(name, UNDECLARED)
        if old != meaning:
            self.hidden.append((name, old))
            self.meanings[name] = meaning

    def end_scope(self, scope: int) -> None:
        while len(self.hidden) > scope:
            name, meaning = self.hidden.pop()
            self.meanings[name] = meaning

    def meaning_at(self, index: int) -> int:
        return self.meanings.get(self.tokens[index].text, UNDECLARED)

    # Nesting. Who calls `nest` takes one from `depth` afterwards.

    def nest(self) -> None:
        self.depth += 1
        if self.depth > self.deepest:
            self.reach(self.depth)

    def reach(self, depth: int) -> None:
        self.deepest = depth
        if depth > MAXIMUM_NESTING:
            self.reporter.fatal(self.token, f"nesting is deeper than {MAXIMUM_NESTING} levels")

    # Errors.

    def report(self, token: Token, cause: str) -> None:
        """Only the first error at any one place is worth showing."""
        if self.index != self.last_error:
            self.last_error = self.index
            self.reporter.error(token, cause)

    def report_missing(self, wanted: str, after_previous: bool) -> None:
        token = self.token
        place = _PLACES.get(self.word) or f"before '{token.text}'"
        if token.kind == PUNCTUATOR:
            place += " token"
        elif self.word == "<character>":
            place = f"before {token.text}"
        if self.index and (after_previous or self.word == "<end>"):
            last = self.tokens[self.index - 1]
            if last.origin is None:
                token = Token(PUNCTUATOR, " ", last.source, last.offset + len(last.text))
            elif self.word == "<end>" or self.starts_line():
                token = last.site()
        self.report(token, f"expected {wanted} {place}")

    def expected(self, wanted: str) -> Abandoned:
        self.report_missing(wanted, False)
        return Abandoned()

    def refused(self, token: Token, cause: str) -> Abandoned:
        self.report(token, cause)
        return Abandoned()

    def pedantic(self, token: Token, cause: str) -> None:
        if not self.extension_depth:
            self.reporter.warn(token, "pedantic", cause)
