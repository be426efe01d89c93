"""`-l` and `-S`: the functions, line numbers and source text between the lines of a listing."""

from binutils.demangling import demangle_name
from binutils.dwarf.locating import SourceLocation
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import display, encode
from binutils.views.objdump.options import SourceOptions
from binutils.views.objdump.source_files import SourceFiles
from binutils.views.source_lines import GnuLocator

_FURTHEST = 1 << 32  # The listing keeps offsets in a machine word.


class SourceNotes:
    """A note tells what has changed since the last, so they must be asked for in order."""

    def __init__(self, elf: ElfFile, options: SourceOptions, demangling_style: str | None) -> None:
        self._options = options
        self._style = demangling_style
        self._locator = GnuLocator(
            elf, reads_dynamic_symbols=False, wants_functions=options.numbers
        )
        self._locator.goes_in_order = True
        self._files = SourceFiles(elf, options) if options.text else None
        self._function: str | None = None
        self._line = self._discriminator = 0

    def before(self, section: Section, offset: int) -> tuple[bytes, bytes, int]:
        """The note for an instruction, and that for each further one below the offset returned."""
        options = self._options
        found, until = self._locator.nearest(section, offset, options.inlines)
        until = min(until, offset + _FURTHEST)
        if not found:
            return b"", b"", until
        function, path, line, _, discriminator = found[0]
        if path and options.prefix is not None:
            path = _moved(path, options.prefix, options.strip)
        note = repeated = b""
        if options.numbers:
            repeated = b"".join(map(self._call, found[1:])) if options.inlines else b""
            note = encode(self._numbers(function, path, line, discriminator)) + repeated
        if self._files and path and line:
            note += self._files.text(path, line)
        return note, repeated, until

    def _numbers(
        self, function: str | None, path: str | None, line: int, discriminator: int
    ) -> str:
        text = ""
        if function and function != self._function:
            name = self._demangled(function)
            text = f"{display(name)}{'()' if name == function else ''}:\n"
            self._function, self._line = function, 0
        if line and (line != self._line or discriminator != self._discriminator):
            detail = f" (discriminator {discriminator})" if discriminator else ""
            text += f"{display(path or '???')}:{line}{detail}\n"
        self._line, self._discriminator = line or self._line, discriminator
        return text

    def _demangled(self, name: str) -> str:
        return demangle_name(name, self._style) if self._style else name

    def _call(self, call: SourceLocation) -> bytes:
        place = f"{call.file or ''}:{call.line} ({call.function or ''})"
        return encode(f"inlined by {display(place)}\n")


class RelocationNotes:
    """`-rl`. Once a line has been named, GNU gives even a discriminator of zero."""

    def __init__(self, elf: ElfFile) -> None:
        self._locator = GnuLocator(elf, reads_dynamic_symbols=False)
        self._section: Section | None = None
        self._function: str | None = None
        self._place: tuple[str | None, int, int] = (None, 0, 0)

    def before(self, section: Section, offset: int) -> bytes:
        if section is not self._section:
            self._section, self._function, self._place = section, None, (None, 0, 0)
        found, text = self._locator.nearest(section, offset)[0], ""
        for function, path, line, _, discriminator in found:
            if function is not None and function != self._function:
                text, self._function = f"{display(function)}():\n", function
            if line and (path, line, discriminator) != self._place:
                detail = "" if discriminator else " (discriminator 0)"
                self._place = path, line, discriminator
                text += f"{display(path or '???')}:{line}{detail}\n"
        return encode(text)


def _moved(path: str, prefix: str, strip: int) -> str:
    """An absolute path goes below `prefix`, less its first folders."""
    if not path.startswith("/"):
        return path
    return prefix.rstrip("/") + "/" + path[1:].split("/", strip)[-1]
