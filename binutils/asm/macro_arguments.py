"""Cutting the text after a macro's name, or after `.irp`, into arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from binutils.asm.characters import (
    closed_string_end,
    code_at,
    is_digit,
    is_name_start,
    name_end,
    skip_blanks,
)
from binutils.asm.errors import LimitError

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

MAX_LENGTH: Final = 1 << 18


def squeeze(text: str, word_characters: str) -> str:
    """Drop the blanks outside strings that separate nothing: `a + b  c` becomes `a+b c`."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the arguments are over {MAX_LENGTH} characters long")
    pieces: list[str] = []
    start = position = 0
    while position < len(text):
        end = skip_blanks(text, position)
        if end == position:
            is_string = ord(text[position]) == 34
            position = closed_string_end(text, position) if is_string else position + 1
            continue
        pieces.append(text[start:position])
        if (
            position
            and end < len(text)
            and _separates(text[position - 1], text[end], word_characters)
        ):
            pieces.append(" ")
        start = position = end
    pieces.append(text[start:])
    return "".join(pieces)


def _separates(before: str, after: str, extra: str) -> bool:
    if before == '"' or after == '"':
        return before not in ",=" and after != ","
    return _is_wordy(before, extra) and _is_wordy(after, extra)


def _is_wordy(character: str, extra: str) -> bool:
    code = ord(character)
    return is_name_start(code) or is_digit(code) or code == 92 or character in extra


class Arguments:
    """A cursor over arguments, which commas or blanks separate."""

    def __init__(self, asm: Assembler, text: str) -> None:
        self.asm = asm
        self.text = squeeze(text, asm.target.word_characters)
        self.position = 0

    def at_end(self) -> bool:
        return self.position >= len(self.text)

    def accept(self, character: str) -> bool:
        start = skip_blanks(self.text, self.position)
        if code_at(self.text, start) != ord(character):
            return False
        self.position = skip_blanks(self.text, start + 1)
        return True

    def skip_separator(self) -> None:
        if not self.accept(","):
            self.position = skip_blanks(self.text, self.position)

    def name(self) -> str:
        start = self.position
        self.position = name_end(self.text, start)
        return self.text[start : self.position]

    def keyword(self) -> str:
        """Take `name=`, if that comes next, and return the name."""
        start = self.position
        name = self.name()
        if name and not is_digit(ord(name[0])) and self.accept("="):
            return name
        self.position = start
        return ""

    def rest(self) -> str:
        start, self.position = self.position, len(self.text)
        return self.text[start:]

    def value(self) -> str:
        """One argument. Quotes around it are taken off, except under `.altmacro`."""
        code = code_at(self.text, self.position)
        is_alternate = self.asm.reader.is_alternate
        if code == 34:
            return f'"{self._quoted()}"' if is_alternate else self._quoted()
        if is_alternate and code == 60:
            return self._bracketed()
        if is_alternate and code == 37:
            return self._evaluated()
        return self._plain(is_alternate)

    def _quoted(self) -> str:
        parts: list[str] = []
        while code_at(self.text, self.position) == 34:
            start = self.position
            self.position = closed_string_end(self.text, start)
            parts.append(self.text[start + 1 : self.position - 1])
        return '"'.join(parts)

    def _bracketed(self) -> str:
        """`<text>`, in which `!` takes the next character as it is."""
        text, kept, depth = self.text, "", 1
        self.position += 1
        while self.position < len(text):
            character = text[self.position]
            self.position += 1
            depth += int(character == "<") - int(character == ">")
            if not depth:
                break
            if character == "!":
                character = text[self.position : self.position + 1]
                self.position += 1
            kept += character
        return kept

    def _evaluated(self) -> str:
        """`%expression`, as a decimal number."""
        parser = self.asm.parser(self.text)
        parser.position = self.position + 1
        number = parser.constant()
        self.position = parser.position
        self.asm.volatile = True
        return str(number)

    def _plain(self, is_alternate: bool) -> str:
        text, start, depth = self.text, self.position, 0
        position = start
        while position < len(text):
            code = ord(text[position])
            if code == 44 or (code == 32 and not depth) or (is_alternate and code == 60):
                break
            if code == 40 or code == 91:
                depth += 1
            elif depth and (code == 41 or code == 93):
                depth -= 1
            position = closed_string_end(text, position) if code == 34 else position + 1
        self.position = position
        return text[start:position]
