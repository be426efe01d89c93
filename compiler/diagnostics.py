"""Errors, named warnings and notes: which are shown, and when compilation stops."""

from collections.abc import Callable
from typing import NoReturn

from binutils.diagnostics import BinutilsError
from compiler.options import CompileOptions
from compiler.tokens import Token
from compiler.warning_levels import ERROR, IGNORED, WarningLevels


class Message:
    """`severity` is "error", "fatal error", "warning" or "note". `str()` gives what pycc prints."""

    def __init__(self, severity: str, token: Token, cause: str, option: str = "") -> None:
        self.severity = severity
        self.token = token
        self.cause = cause
        self.option = option  # Like "-Wunused-variable".
        place = token.place()
        self.file, self.line, self.column = place.path, place.line, place.column

    def __str__(self) -> str:
        from compiler.message_layout import lay_out

        return lay_out(self.severity, self.token, self.cause, self.option)


class CompileError(BinutilsError):
    """The source has errors. `messages` holds them, with the warnings and notes."""

    def __init__(self, messages: list[Message]) -> None:
        super().__init__()
        self.messages = messages
        self.errors = [message for message in messages if message.severity.endswith("error")]

    def __str__(self) -> str:
        return "\n".join(map(str, self.messages))


class Reporter:
    """Causes are in GCC's style: lower case, no full stop, names in 'quotes'; not escaped."""

    def __init__(
        self, options: CompileOptions, listener: Callable[[Message], None] | None = None
    ) -> None:
        self.messages: list[Message] = []
        self.error_count = 0
        self.levels = WarningLevels(options)
        self._max_errors = options.max_errors
        self._is_strict = options.pedantic == "error"
        self._listener = listener
        self._wants_notes = False

    def error(self, token: Token, cause: str) -> None:
        """Work goes on, to find more; at the limit on errors this raises `CompileError`."""
        self._add_error(Message("error", token, cause))

    def fatal(self, token: Token, cause: str) -> NoReturn:
        self.error_count += 1
        self._add(Message("fatal error", token, cause))
        raise CompileError(self.messages)

    def warn(self, token: Token, name: str, cause: str) -> None:
        """`name` is what follows -W, or "" for a warning that only -w turns off.

        A name is on by default unless `compiler/warning_levels.py` lists it as off.
        """
        level = self.levels.level_at(name, token)
        if level == IGNORED:
            self._wants_notes = False
        elif level == ERROR:
            self._add_error(Message("error", token, cause, f"-Werror={name}".rstrip("=")))
        else:
            self._add(Message("warning", token, cause, name and f"-W{name}"))

    def tolerate(self, token: Token, name: str, cause: str) -> None:
        """A breach of the standard that is an error only with -pedantic-errors."""
        if self._is_strict and not token.is_in_system_header():
            self.error(token, cause)
        else:
            self.warn(token, name, cause)

    def note(self, token: Token, cause: str) -> None:
        """More about the last error or warning; it is dropped if that was."""
        if self._wants_notes:
            self._add(Message("note", token, cause))

    def inform(self, token: Token, cause: str) -> None:
        """A note that stands alone."""
        self._add(Message("note", token, cause))

    def is_enabled(self, name: str) -> bool:
        """Whether a warning may be shown anywhere: ask once, to skip a costly check."""
        return self.levels.is_ever_enabled(name)

    def stop_on_errors(self) -> None:
        if self.error_count:
            raise CompileError(self.messages)

    def _add_error(self, message: Message) -> None:
        if self.error_count == self._max_errors > 0:
            self.fatal(
                message.token, f"too many errors; -fmax-errors={self._max_errors} stops here"
            )
        self.error_count += 1
        self._add(message)

    def _add(self, message: Message) -> None:
        self._wants_notes = True
        self.messages.append(message)
        if self._listener:
            self._listener(message)
