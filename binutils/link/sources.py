"""The file and line of a place in an input, for messages."""

from functools import lru_cache

from binutils.dwarf.locating import quiet_locator
from binutils.link.model import InputSection

_locator = lru_cache(maxsize=4)(quiet_locator)


def source_of(section: InputSection, offset: int) -> str | None:
    """Such as "main.c:12"."""
    if section.file.elf is None:
        return None
    locator = _locator(section.file.elf)
    table, headers = section.relocation_table, locator.elf.sections
    if table is not None:
        candidates = headers[table.index : table.index + 1]
    else:
        candidates = [header for header in headers if header.name == section.name]
    if len(candidates) != 1 or locator.info.main_section is None:
        return None
    found = locator.locate(offset, candidates[0])
    return f"{found[0].file}:{found[0].line}" if found and found[0].file and found[0].line else None
