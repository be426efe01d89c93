"""Cuts a script into words on demand, since what makes a word depends on where it stands."""

from typing import Final

from binutils.link.report import LinkError
from binutils.text import escape

MAX_SHOWN_LINE: Final = 120

_BLANKS: Final = " \t\n\r\f\v"
_LETTERS: Final = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_SYMBOL_CHARACTERS: Final = _LETTERS + "0123456789_.$\\"

# What ends a word of each kind.
ENDS_FILE: Final = _BLANKS + '(),;"'
ENDS_PATTERN: Final = ENDS_FILE + "{}"
ENDS_NAME: Final = ENDS_PATTERN + ":=<>"
ENDS_VERSION: Final = _BLANKS + '{};"#/'


class Place:
    def __init__(self, path: str, text: str, offset: int) -> None:
        self.path = path
        self.text = text
        self.offset = offset

    def label(self) -> str:
        """Like "board.ld:12:5"."""
        line = self.text.count("\n", 0, self.offset) + 1
        column = self.offset - self.text.rfind("\n", 0, self.offset)
        return f"{self.path}:{line}:{column}"

    def message(self, cause: str) -> list[str]:
        """The message, the text of the line, and a mark under the place."""
        if not self.text:
            return [cause]
        line_start = self.text.rfind("\n", 0, self.offset) + 1
        start = max(line_start, self.offset - MAX_SHOWN_LINE // 2)
        line = self.text[start : start + MAX_SHOWN_LINE].partition("\n")[0].replace("\t", " ")
        mark = " " * len(escape(line[: self.offset - start])) + "^"
        return [f"{self.label()}: {cause}", line, mark]

    def error(self, cause: str) -> LinkError:
        return LinkError(["\n  ".join([escape(line) for line in self.message(cause)])])


NOWHERE: Final = Place("", "", 0)


class Scanner:
    """`position` is always at the start of a word, a sign or the end of the text."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        self.position = 0
        self.depth = 0  # Of the expression being read.
        self.advance(0)

    def place(self) -> Place:
        return Place(self.path, self.text, self.position)

    def advance(self, count: int) -> None:
        """Pass `count` characters, and the blanks and comments after them."""
        text, position = self.text, self.position + count
        size = len(text)
        while position < size:
            character = text[position]
            if character in _BLANKS:
                position += 1
            elif character == "#":
                end = text.find("\n", position)
                position = size if end < 0 else end
            elif character == "/" and text[position : position + 2] == "/*":
                end = text.find("*/", position + 2)
                if end < 0:
                    raise Place(self.path, text, position).error("this comment has no end")
                position = end + 2
            else:
                break
        self.position = position

    def peek(self, count: int = 1) -> str:
        return self.text[self.position : self.position + count]

    def take(self, sign: str) -> bool:
        if self.peek(len(sign)) != sign:
            return False
        self.advance(len(sign))
        return True

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.unexpected(f"`{sign}'")

    def peek_symbol(self) -> str:
        """The symbol, keyword or number that starts here; "" if none does."""
        text, end = self.text, self.position
        size = len(text)
        while end < size and (text[end] in _SYMBOL_CHARACTERS or ord(text[end]) > 127):
            end += 1
        return text[self.position : end]

    def take_keyword(self, keyword: str) -> bool:
        return self.peek(len(keyword)) == keyword == self.peek_symbol() and self.take(keyword)

    def symbol(self, what: str) -> str:
        return self._word(self.peek_symbol(), what)

    def peek_word(self, enders: str) -> str:
        text, end = self.text, self.position
        size = len(text)
        while end < size and text[end] not in enders:
            end += 1
        return text[self.position : end]

    def word(self, enders: str, what: str) -> str:
        word = self.peek_word(enders)
        if enders == ENDS_NAME:
            word = word.partition("/*")[0]
        return self._word(word, what)

    def _word(self, word: str, what: str) -> str:
        if word:
            self.advance(len(word))
            return word
        if self.peek() != '"':
            raise self.unexpected(what)
        end = self.text.find('"', self.position + 1)
        if end < 0:
            raise self.place().error("this string has no end")
        word = self.text[self.position + 1 : end]
        self.advance(len(word) + 2)
        return word

    def unexpected(self, wanted: str) -> LinkError:
        found = (self.peek_symbol() or self.peek())[:40]
        if found:
            return self.place().error(f"syntax error: expected {wanted}, found `{found}'")
        end = Place(self.path, self.text, len(self.text.rstrip()))
        return end.error(f"syntax error: expected {wanted}, found the end of the file")
