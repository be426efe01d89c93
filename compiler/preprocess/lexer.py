"""Cutting a source into tokens, a line at a time, and passing quickly over what is not needed.

The text ends in a new line, so a loop that stops there needs no other bound.
"""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.preprocess.characters import extended_letter
from compiler.source import Source
from compiler.tokens import (
    CHARACTER,
    DIGRAPH,
    IDENTIFIER,
    NUMBER,
    PUNCTUATOR,
    STRAY,
    STRING,
    Token,
)

DIGRAPHS: Final = {"<:": "[", ":>": "]", "<%": "{", "%>": "}", "%:": "#", "%:%:": "##"}
# Each of these but "%:%:" and "..." is a shorter one and one more character.
_OPERATORS: Final = "-> ++ -- << >> <= >= == != && || *= /= %= += -= &= ^= |= ## <<= >>="
LONG_PUNCTUATORS: Final = frozenset([*_OPERATORS.split(), *DIGRAPHS])

# Classes of characters.
_LETTER: Final = 0
_DIGIT: Final = 1
_BLANK: Final = 2
_ALONE: Final = 3  # A punctuator that is part of no other.
_OPERATOR: Final = 4
_QUOTE: Final = 5
_OTHER: Final = 6

_NEW_LINE: Final = 10
_SPACE: Final = 32
_HASH: Final = 35
_PERCENT: Final = 37
_STAR: Final = 42
_PLUS: Final = 43
_MINUS: Final = 45
_DOT: Final = 46
_SLASH: Final = 47
_BACKSLASH: Final = 92


def _classes(more_letters: str) -> bytes:
    letters = "abcdefghijklmnopqrstuvwxyz"
    members = [letters + letters.upper() + more_letters, "0123456789", " \t\f\v\r\0"]
    members += ["()[]{},;~?", "+-*/%&|^!<>=:#.", "'\""]
    table = bytearray([_OTHER] * 128)
    for kind, characters in enumerate(members):
        for character in characters:
            table[ord(character)] = kind
    return bytes(table)


_C_CLASSES: Final = _classes("_$")
_ASSEMBLY_CLASSES: Final = _classes("_")  # There `$` marks an immediate operand.


@final
class Lexer:
    def __init__(self, source: Source, options: CompileOptions, reporter: Reporter) -> None:
        self.source = source
        self.text = source.text
        self.at: i64 = 0
        self.end: i64 = len(source.text)
        self._reporter = reporter
        self._classes = _ASSEMBLY_CLASSES if options.is_assembly else _C_CLASSES
        self._is_c89 = options.standard == 1989 and not options.gnu
        self._has_unicode_literals = options.standard >= (1999 if options.gnu else 2011)
        self._next_hash: i64 = -1
        self._next_digraph: i64 = -1

    def _class_at(self, at: i64) -> i64:
        code: i64 = ord(self.text[at])
        return self._classes[code] if code < 128 else _OTHER

    def skip_blanks(self) -> None:
        """Comments too, but not the end of the line."""
        text, at = self.text, self.at
        while True:
            code: i64 = ord(text[at])
            if code == _SPACE or (code < _SPACE and self._classes[code] == _BLANK):
                at += 1
            elif code != _SLASH:
                break
            elif ord(text[at + 1]) == _STAR:
                at = self._comment_end(at)
            elif ord(text[at + 1]) == _SLASH and not (self._is_c89 and text[at + 2] == "*"):
                at = text.find("\n", at)
            else:
                break
        self.at = at

    def _comment_end(self, start: i64) -> i64:
        end: i64 = self.text.find("*/", start + 2)
        if end < 0:
            self._reporter.fatal(Token(STRAY, "/*", self.source, start), "unterminated comment")
        return end + 2

    def skip_empty_lines(self) -> bool:
        """False at the end of the file."""
        while self.at < self.end:
            self.skip_blanks()
            if ord(self.text[self.at]) != _NEW_LINE:
                return True
            self.at += 1
        return False

    def is_at_directive(self) -> bool:
        text, at = self.text, self.at
        if ord(text[at]) == _HASH:
            return ord(text[at + 1]) != _HASH
        return ord(text[at]) == _PERCENT and text[at + 1] == ":" and text[at : at + 4] != "%:%:"

    def rest_of_line(self) -> list[Token]:
        tokens: list[Token] = []
        while (token := self.next_in_line()) is not None:
            tokens.append(token)
        self.at += 1
        return tokens

    def next_in_line(self) -> Token | None:
        before = self.at
        self.skip_blanks()
        text, start = self.text, self.at
        category = self._class_at(start)
        kind, end = PUNCTUATOR, start + 1
        if category == _LETTER:
            return self._name(start, start > before)
        if category == _DIGIT or (ord(text[start]) == _DOT and self._class_at(end) == _DIGIT):
            kind, end = NUMBER, self._number_end(end)
        elif category == _OPERATOR:
            if self._class_at(end) == _OPERATOR:
                end = self._operator_end(start)
                kind = DIGRAPH if text[start:end] in DIGRAPHS else PUNCTUATOR
        elif category == _QUOTE:
            return self._literal(start, start, start > before)
        elif category == _OTHER:
            if ord(text[start]) == _NEW_LINE:
                return None
            if extended_letter(text, start)[1]:
                return self._name(start, start > before)
            kind = STRAY
        self.at = end
        return Token(kind, text[start:end], self.source, start, start > before)

    def _word_end(self, at: i64) -> i64:
        text, classes = self.text, self._classes
        while True:
            code: i64 = ord(text[at])
            if code >= 128 or classes[code] > _DIGIT:
                return at
            at += 1

    def _name(self, start: i64, is_spaced: bool) -> Token:
        text, end = self.text, self._word_end(start)
        name = text[start:end]
        following = self._class_at(end)
        if following == _QUOTE and self._is_prefix(name, text[end]):
            return self._literal(start, end, is_spaced)
        while following == _OTHER and ord(text[end]) != _NEW_LINE:
            letter, length = extended_letter(text, end)
            if not length:
                break
            rest = end + length
            end = self._word_end(rest)
            name += letter + text[rest:end]
        self.at = end
        return Token(IDENTIFIER, name, self.source, start, is_spaced)

    def _is_prefix(self, name: str, quote: str) -> bool:
        is_unicode = name == "u" or name == "U" or (name == "u8" and quote == '"')
        return name == "L" or (is_unicode and self._has_unicode_literals)

    def _number_end(self, at: i64) -> i64:
        text = self.text
        while True:
            at = self._word_end(at)
            code: i64 = ord(text[at])
            if code == _DOT or (code in (_PLUS, _MINUS) and text[at - 1] in "eEpP"):
                at += 1
            elif (code >= 128 or code == _BACKSLASH) and extended_letter(text, at)[1]:
                at += extended_letter(text, at)[1]
            else:
                return at

    def _operator_end(self, start: i64) -> i64:
        text = self.text
        if text[start : start + 2] not in LONG_PUNCTUATORS:
            return start + (3 if text[start : start + 3] == "..." else 1)
        if self._class_at(start + 2) != _OPERATOR:
            return start + 2
        if text[start : start + 4] == "%:%:":
            return start + 4
        return start + (3 if text[start : start + 3] in LONG_PUNCTUATORS else 2)

    def _literal(self, start: i64, quote: i64, is_spaced: bool) -> Token:
        """Without its closing quote, the rest of the line is one stray token."""
        kind = STRING if self.text[quote] == '"' else CHARACTER
        if not self._skip_quoted(quote):
            kind = STRAY
        return Token(kind, self.text[start : self.at], self.source, start, is_spaced)

    def _skip_quoted(self, at: i64) -> bool:
        text = self.text
        quote: i64 = ord(text[at])
        while True:
            at += 1
            code: i64 = ord(text[at])
            if code == quote:
                self.at = at + 1
                return True
            if code == _NEW_LINE:
                self.at = at
                return False
            if code == _BACKSLASH and ord(text[at + 1]) != _NEW_LINE:
                at += 1

    def header_name(self) -> Token | None:
        """`<name>` or `"name"`, in which there are no escapes and no comments."""
        self.skip_blanks()
        text, start = self.text, self.at
        if text[start] != "<" and text[start] != '"':
            return None
        end: i64 = text.find(">" if text[start] == "<" else '"', start + 1, text.find("\n", start))
        if end < 0:
            return None
        self.at = end + 1
        return Token(STRING, text[start : end + 1], self.source, start)

    def skip_line(self) -> None:
        text = self.text
        end: i64 = text.find("\n", self.at)
        comment = self._find("/*", end)
        while comment < end:
            while ord(text[self.at]) != _SLASH and self._class_at(self.at) != _QUOTE:
                self.at += 1
            before = self.at
            if ord(text[before]) == _SLASH:
                self.skip_blanks()
                self.at = max(self.at, before + 1)
            else:
                self._skip_quoted(before)
            if self.at > end:
                end = text.find("\n", self.at)
            if self.at > comment:
                comment = self._find("/*", end)
        self.at = end + 1

    def skip_to_directive(self) -> bool:
        """From the start of a line. Only lines with a `#` or a comment are looked at."""
        text = self.text
        while True:
            if self._next_hash < self.at:
                self._next_hash = self._find("#", self.end)
            if self._next_digraph < self.at:
                self._next_digraph = self._find("%:", self.end)
            stop = self._find("/*", min(self._next_hash, self._next_digraph))
            self.at = max(self.at, text.rfind("\n", self.at, stop) + 1)
            if not self.skip_empty_lines():
                return False
            if self.is_at_directive():
                return True
            self.skip_line()

    def _find(self, wanted: str, limit: i64) -> i64:
        found: i64 = self.text.find(wanted, self.at, limit)
        return limit if found < 0 else found
