"""The unwind records of the code that the linker writes itself."""

from binutils.elf import constants as c
from binutils.link.dynamic.slots import Slots
from binutils.link.model import DEFINED, InputSection, Relocation, Symbol
from binutils.link.sections.eh_frame import Frames
from binutils.link.sections.frame_records import BODY, WORD
from binutils.link.state import Link


def describe_stubs(link: Link, slots: Slots, frames: Frames) -> None:
    """Once the PLT has its size. An output without unwind tables does not get one for this."""
    machine, model = link.machine, frames.first_table()
    common = machine.plt_common_entry()
    if not (common and model and slots.plt.size and link.options.describes_stubs):
        return
    data, relocations = _record(0, common), []
    for code in filter(lambda section: section.size, (slots.plt, slots.second_plt)):
        is_lazy = code is slots.plt and slots.plt_header_size
        instructions = machine.lazy_plt_frame() if is_lazy else b""
        relocations.append(Relocation(len(data) + BODY, machine.relative_long, _start(code), 0))
        extent = bytes(WORD) + code.size.to_bytes(WORD, "little")
        data += _record(len(data) + WORD, extent + b"\0" + instructions)
    for relocation in relocations:
        relocation.action = machine.kinds[relocation.type].formula
    section = link.add_section(".eh_frame", model.type, c.SHF_ALLOC, machine.bits // 8)
    section.set_data(data)
    section.set_relocations(relocations)
    frames.add(section)


def _record(distance: int, body: bytes) -> bytes:
    body += bytes(-len(body) % WORD)
    return (WORD + len(body)).to_bytes(WORD, "little") + distance.to_bytes(WORD, "little") + body


def _start(code: InputSection) -> Symbol:
    symbol = Symbol("", code.file)
    symbol.kind, symbol.binding, symbol.type = DEFINED, c.STB_LOCAL, c.STT_SECTION
    symbol.section = code
    return symbol
