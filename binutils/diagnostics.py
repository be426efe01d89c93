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


# Is given each message, and whether it is a fault: something that could not be read.
Listener = Callable[[str, bool], None]


class Diagnostics:
    """What has been found amiss in one file so far, each thing kept once."""

    def __init__(self, path: str, listener: Listener | None = None) -> None:
        self.path = path
        self.messages: list[str] = []
        self.disagreements: list[str] = []  # These are among the messages too.
        self._faults: list[str] = []
        self._listener = listener

    def for_part(self, path: str) -> "Diagnostics":
        """A fresh list, for an archive's member, that reports to the same listener."""
        return Diagnostics(path, self._listener)

    def warn(self, cause: str) -> None:
        """Something could not be read, so what is shown may be incomplete."""
        self._add(cause, True)

    def disagree(self, cause: str) -> None:
        """The file misdescribes itself, and what the loader would use is shown instead."""
        self._add(cause, False)

    def _add(self, cause: str, is_fault: bool) -> None:
        # Each kind has its own limit, so that a flood of one cannot hide the other.
        kind = self._faults if is_fault else self.disagreements
        if len(kind) > MAX_WARNINGS:
            return
        full = len(kind) == MAX_WARNINGS
        message = "further warnings about this file are left out" if full else escape(cause)
        if message not in kind:
            kind.append(message)
            self.messages.append(message)
            if self._listener:
                self._listener(f"{escape(self.path)}: {message}", is_fault)
