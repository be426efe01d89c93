"""Errors and warnings that name the file, the place and the cause."""

# Compiled by mypyc.

from collections.abc import Callable

from binutils.text import escape

# A damaged table can hold millions of faults of one kind; the first ones tell the story.
MAX_WARNINGS = 100


class BinutilsError(Exception):
    """Work on one input cannot go on. The message is fit to show to a user."""


class FormatError(BinutilsError):
    """A file is not of a known format, or is too damaged to open."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{escape(path)}: {escape(cause)}")
        self.path = path
        self.cause = cause


class UsageError(BinutilsError):
    """An option or its value is wrong or not supported."""


class Diagnostics:
    """The faults found in one file so far, each kept once."""

    def __init__(self, path: str, listener: Callable[[str], None] | None = None) -> None:
        self.path = path
        self.messages: list[str] = []
        self._listener = listener

    def for_part(self, path: str) -> "Diagnostics":
        """A fresh list, for an archive's member, that reports to the same listener."""
        return Diagnostics(path, self._listener)

    def warn(self, cause: str) -> None:
        if len(self.messages) > MAX_WARNINGS:
            return
        full = len(self.messages) == MAX_WARNINGS
        message = "further warnings about this file are left out" if full else escape(cause)
        if message not in self.messages:
            self.messages.append(message)
            if self._listener:
                self._listener(f"{escape(self.path)}: {message}")
