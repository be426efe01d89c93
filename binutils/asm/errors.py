"""How the assembler complains: a cause is raised, and the reader adds the place."""

from binutils.diagnostics import BinutilsError
from binutils.text import escape, unicode_text

_LONGEST_QUOTE = 200
_LONGEST_CHAIN = 8


class SourceError(Exception):
    """One statement, fixup or tail is wrong. It is reported at its place, and work goes on."""


class LimitError(SourceError):
    """The source asks for more than a stated limit allows, so work stops."""


class Message:
    """An error or a warning. `chain` holds (file, line, what happened there), innermost first."""

    def __init__(
        self,
        is_error: bool,
        cause: str,
        file: str,
        line: int = 0,
        text: str = "",
        chain: tuple[tuple[str, int, str], ...] = (),
    ) -> None:
        self.is_error = is_error
        self.cause = cause
        self.file = file
        self.line = line
        self.text = text
        self.chain = chain

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        lines = [f"{place}: {'Error' if self.is_error else 'Warning'}: {_shorten(self.cause, 2)}"]
        if self.text:
            lines.append("    " + _shorten(self.text.replace("\t", " "), 1))
        notes = [f"{file}:{line}: Note: {note}" for file, line, note in self.chain]
        if len(notes) > _LONGEST_CHAIN:
            half = _LONGEST_CHAIN // 2
            notes[half:-half] = [f"    ... {len(notes) - 2 * half} more levels ..."]
        return unicode_text("\n".join(map(escape, lines + notes)))

    def __repr__(self) -> str:
        return f"<Message {self.file}:{self.line}: {self.cause}>"


def _shorten(text: str, quotes: int) -> str:
    limit = quotes * _LONGEST_QUOTE
    return text if len(text) <= limit else f"{text[: limit // 2]} ... {text[-limit // 2 :]}"


class AssemblyError(BinutilsError):
    """The source has errors. `messages` holds them and the warnings; `errors` only them."""

    def __init__(self, messages: list[Message]) -> None:
        super().__init__(messages)
        self.messages = messages
        self.errors = [message for message in messages if message.is_error]

    def __str__(self) -> str:
        return "\n".join(map(str, self.messages))
