"""What a run is given, and how it ended."""

from collections.abc import Callable, Mapping, Sequence
from typing import BinaryIO, Final, NamedTuple

from binutils.diagnostics import BinutilsError

DEFAULT_MEMORY: Final = 1 << 30
MIN_MEMORY: Final = 1 << 20
MAX_MEMORY: Final = 32 << 30
DEFAULT_STACK: Final = 8 << 20


class LoadError(BinutilsError):
    """A program cannot be started: a library or a symbol is missing, or it does not fit."""


class Runtime(NamedTuple):
    """pycc's own C library."""

    name: str
    find: Callable[[int, int, str], str]  # Its path, for an e_machine, e_flags and PT_INTERP.


class Settings(NamedTuple):
    program: str
    arguments: Sequence[str]
    environment: Mapping[str, str]
    folders: Sequence[str]  # Each is HOST or HOST::GUEST.
    library_path: Sequence[str]
    sysroot: str
    streams: tuple[BinaryIO | None, BinaryIO | None, BinaryIO | None]
    report: Callable[[str], object]  # Takes whole lines, fit for a terminal.
    runtime: Runtime
    memory: int = DEFAULT_MEMORY
    stack: int = DEFAULT_STACK
    traces_instructions: bool = False
    traces_calls: bool = False
    counts: bool = False
    max_instructions: int | None = None
    timeout: float | None = None
    shows_map: bool = False


class Ended(Exception):
    """The process is over. With a `signal`, that ended it; `cause` holds lines for the user."""

    def __init__(self, status: int = 0, signal: int = 0, cause: str = "") -> None:
        self.status = 128 + signal if signal else status
        self.signal = signal
        self.cause = cause
