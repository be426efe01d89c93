"""From a file to the best reader of its code that there is."""

from binutils.arch.decoder import DecoderSetup
from binutils.arch.lifting import Lifter, Surroundings
from binutils.arch.machines import family_module, family_of
from binutils.arch.plain_lift import ByteLifter, PlainLifter
from binutils.diagnostics import UsageError
from binutils.disasm.bodies import Reader
from binutils.disasm.decoders import decoder_for
from binutils.disasm.labels import listing_symbols, symbols_by_section
from binutils.disasm.memory import Memory
from binutils.disasm.plt import plt_symbols
from binutils.disasm.threads import note_threads

_WITH_OWN_DECODER = ("x86", "riscv")
_WITH_OWN_LIFTER = (*_WITH_OWN_DECODER, "aarch64", "arm", "mips", "powerpc")


def make_reader(memory: Memory) -> Reader:
    note_threads(memory)
    reader = Reader(memory, _make_lifter(memory.around))
    code = [area for area in memory.areas if area.is_code]
    for area in code:
        reader.lifter.survey(area.data, area.start)
    if family_of(memory.elf.machine) not in _WITH_OWN_DECODER:
        _use_symbols(reader)
    reader.starts = reader.lifter.prepare()
    for area in code:
        if area.is_derived:
            reader.find_stubs(area.start, area.end)
    return reader


def _make_lifter(around: Surroundings) -> Lifter:
    elf = around.elf
    family = family_of(elf.machine)
    try:
        decoder = decoder_for(DecoderSetup(around.machine, elf.big_endian, (), elf))
    except UsageError:
        return ByteLifter(around)
    if family and family in _WITH_OWN_LIFTER:
        lifter: Lifter = family_module(family, "lift").make_lifter(around)
        return lifter
    return PlainLifter(around, decoder, 2)


def _use_symbols(reader: Reader) -> None:
    """They tell code from data and ARM from Thumb, and name the stubs of the PLT."""
    memory = reader.memory
    elf = memory.elf
    by_section = symbols_by_section(listing_symbols(elf))
    for area in memory.areas:
        origin = 0 if elf.is_relocatable else area.start
        reader.lifter.meet_symbols(area.start, by_section.get(area.section, []), origin)
    for stub in plt_symbols(elf):
        reader.stubs[stub.value] = memory.external(stub.name.removesuffix("@plt"))
