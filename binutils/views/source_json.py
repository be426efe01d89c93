"""Places in the source as JSON."""

from collections.abc import Callable

from binutils.demangling import demangle_name
from binutils.dwarf.locating import Locator, SourceLocation
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import unicode_text


def locations_json(found: list[SourceLocation], demangling_style: str | None) -> list[object]:
    described: list[object] = []
    for location in found:
        function, file = location.function, location.file
        if function and demangling_style:
            function = demangle_name(function, demangling_style)
        names = {
            "function": function and unicode_text(function),
            "file": file and unicode_text(file),
        }
        described.append(location._asdict() | names)
    return described


def json_locator(elf: ElfFile, style: str | None) -> Callable[[Section, int], list[object]]:
    """A function from a section and an offset in it to their `locations`."""
    locator = Locator(elf)
    return lambda section, offset: locations_json(locator.locate(offset, section), style)
