"""The areas of a process, with the sections that lie in each."""

from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.elf.headers import Section
from binutils.run.loader.modules import Module
from binutils.text import escape

if TYPE_CHECKING:
    from binutils.run.process import Process


def sections_in(module: Module, start: int, end: int) -> list[Section]:
    def takes_room(section: Section) -> bool:
        is_template = section.flags & c.SHF_TLS and section.type == c.SHT_NOBITS
        return bool(section.flags & c.SHF_ALLOC and section.size and not is_template)

    return [
        section
        for section in filter(takes_room, module.elf.sections)
        if start - section.size < module.bias + section.address < end
    ]


def memory_map(process: "Process") -> str:
    digits = len(f"{process.machine.top:x}")
    lines = [f"{'Start':{digits}} {'End':{digits}} {'Size':>9} Mode Contents"]
    for area in process.memory.areas:
        place = (
            f"{area.start:0{digits}x} {area.end:0{digits}x} {(area.end - area.start) // 1024:8}K"
        )
        module = process.modules.at(area.start)
        contents = area.name or (module.path if module else "[anonymous]")
        if module and (sections := sections_in(module, area.start, area.end)):
            contents += ": " + " ".join(section.name for section in sections)
        lines.append(f"{place} {area.permissions}  {escape(contents)}")
    return "\n".join(lines) + "\n"
