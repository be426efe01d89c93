"""The text of addr2line's answer for one address."""

# Compiled by mypyc.

from typing import final

from librt.strings import BytesWriter

from binutils.demangling import demangle_name
from binutils.digits import write_decimal, write_hex
from binutils.dwarf.locating import SourceLocation
from binutils.elf.constants import SHF_ALLOC
from binutils.elf.headers import Section
from binutils.text import display, encode
from binutils.views.source_lines import GnuLocator


@final
class AnswerOptions:
    def __init__(self) -> None:
        self.addresses = False
        self.functions = False
        self.inlines = False
        self.pretty = False
        self.basenames = False
        self.demangling_style: str | None = None
        self.section: Section | None = None  # Addresses are offsets in it.


@final
class AnswerText:
    def __init__(self, gnu: GnuLocator, options: AnswerOptions) -> None:
        self._gnu = gnu
        self._options = options
        self._functions: dict[str | None, bytes] = {}
        self._files: dict[str | None, bytes] = {}

    def _find(self, address: int) -> list[SourceLocation]:
        gnu, chosen = self._gnu, self._options.section
        for section, offset in [(chosen, address)] if chosen else gnu.sections_at(address):
            is_loaded = offset < section.size and section.flags & SHF_ALLOC
            if is_loaded and (found := gnu.nearest(section, offset, self._options.inlines)[0]):
                return found
        return []

    def of(self, address: int) -> bytes:
        options, found, out = self._options, self._find(address), BytesWriter()
        if options.addresses:
            out.write(b"0x")
            write_hex(out, address, self._gnu.elf.bits // 4)
            out.write(b": " if options.pretty else b"\n")
        if not found:
            out.write((b"?? " if options.pretty else b"??\n") if options.functions else b"")
            out.write(b"??:0\n")
        for depth, place in enumerate(found):
            if depth and options.pretty:
                out.write(b" (inlined by) ")
            if options.functions:
                out.write(self._functions.get(place.function) or self._function(place.function))
            out.write(self._files.get(place.file) or self._file(place.file))
            if place.line > 0:
                write_decimal(out, place.line)
            else:
                out.write(b"%d" % place.line if place.line else b"?")
            # GNU repeats the innermost discriminator for each call.
            if place.line and found[0].discriminator:
                out.write(b" (discriminator %d)" % found[0].discriminator)
            out.append(0x0A)
        return out.getvalue()

    def _function(self, name: str | None) -> bytes:
        style = self._options.demangling_style
        shown = display(demangle_name(name, style) if name and style else name or "??")
        text = self._functions[name] = encode(shown + (" at " if self._options.pretty else "\n"))
        return text

    def _file(self, path: str | None) -> bytes:
        shown = "??" if path is None else display(path)
        shown = shown.rpartition("/")[2] if self._options.basenames else shown
        text = self._files[path] = encode(shown + ":")
        return text
