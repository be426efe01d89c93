"""The errors and warnings of one link. A pass goes on after an error, so that many are shown."""

from collections.abc import Callable

from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.link.model import InputSection, Symbol
from binutils.text import escape

MAX_ERRORS = 50


class LinkError(BinutilsError):
    """`errors` holds a message for each fault; one may have further, indented lines."""

    def __init__(self, errors: list[str]) -> None:
        super().__init__("\n".join(errors))
        self.errors = errors


class Report:
    """`tell` is given each line meant for standard error, `show` text for standard output."""

    def __init__(self, tell: Callable[[str], None], show: Callable[[str], None]) -> None:
        self.tell = tell
        self.show = show
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self.warnings_are_fatal = False
        self.is_silent = False

    def warn(self, message: str) -> None:
        if self.warnings_are_fatal:
            self.error(f"{message} (a warning, fatal under --fatal-warnings)")
        elif not self.is_silent:
            self.warnings.append(escape(message))
            self.tell(f"warning: {escape(message)}")

    def error(self, message: str, *notes: str) -> None:
        if len(self.errors) == MAX_ERRORS:
            raise LinkError([*self.errors, f"stopped after {MAX_ERRORS} errors"])
        self.errors.append("\n  ".join(map(escape, (message, *notes))))

    def fatal(self, message: str, *notes: str) -> LinkError:
        """An exception to raise when the pass cannot go on."""
        self.error(message, *notes)
        return LinkError(self.errors)

    def stop_on_errors(self) -> None:
        if self.errors:
            raise LinkError(self.errors)


def stop_at_fault(message: str, is_fault: bool) -> None:
    """The listener for inputs. An inspector reads on past damage; a linker must not."""
    if is_fault:
        raise BinutilsError(message)


def shown_name(symbol: Symbol) -> str:
    """As its author wrote it: demangled, and with the version that was asked for."""
    if symbol.type == c.STT_SECTION and symbol.section is not None:
        return symbol.section.name
    return demangled(symbol.name) + (f"@{symbol.version}" if symbol.is_version_hidden else "")


def demangled(name: str) -> str:
    if not name.startswith("_Z"):
        return name
    from binutils.demangling import demangle_name

    return demangle_name(name)


def place(section: InputSection, offset: int) -> str:
    """Like "main.o:(.text+0x1c) in function `main': main.c:12". It searches the file's symbols."""
    from binutils.link.sources import source_of

    text = f"{section.file.label}:({section.name}+{offset:#x})"
    for symbol in section.file.symbols:
        if symbol.section is section and 0 <= offset - symbol.value < symbol.size:
            what = "function " if symbol.type == c.STT_FUNC else ""
            text += f" in {what}`{shown_name(symbol)}'"
            break
    source = source_of(section, offset)
    return f"{text}: {source}" if source else text
