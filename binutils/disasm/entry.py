"""No symbol, section boundary or stray byte may hide the first instructions of a program."""

from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.machines import family_of
from binutils.disasm.blocks import Block
from binutils.disasm.decoders import decoder_for
from binutils.disasm.labels import LabelList, Labels
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol

# How far before the entry point decoding starts, to see whether it arrives in step.
_RUN_UP = 2048
_LONGEST_RUN = 256
_LONGEST_INSTRUCTION = 15
_DATA_TYPES = (c.STT_OBJECT, c.STT_COMMON)
_MAPPING_PREFIXES = ("$a", "$d", "$t", "$x")
_LEAVING = (b"jmp", b"ret", b"call", b"hlt", b"syscall", b"int", b"ud", b"(bad)")


def _runs_on_linux(elf: ElfFile) -> bool:
    return elf.is_program and (elf.interpreter is not None or family_of(elf.machine) == "x86")


def _entry_symbol(elf: ElfFile, section: Section) -> Symbol:
    """A label makes decoding start afresh."""
    info = c.STB_LOCAL << 4 | c.STT_FUNC
    symbol = Symbol(-1, "entry", elf.header.e_entry, 0, info, 0, section.index)
    symbol.section = section
    return symbol


class _EntryRun:
    """The instructions from the entry point up to the first that goes elsewhere."""

    def __init__(self, elf: ElfFile, section: Section, machine: str) -> None:
        self._elf = elf
        self.section = section
        self._decoder: Decoder = decoder_for(DecoderSetup(machine, elf.big_endian, (), elf))
        self._decoder.begin_section([], section.address)
        self._is_x86 = family_of(elf.machine) == "x86"
        self.start = self.end = elf.header.e_entry
        self._boundaries = {self.start}
        code = self._read(self.start, _LONGEST_RUN)
        while (offset := self.end - self.start) < len(code) - _LONGEST_INSTRUCTION:
            length, leaves = self._step(code, offset)
            self.end += length
            self._boundaries.add(self.end)
            if leaves:
                break

    def _step(self, code: bytes, offset: int) -> tuple[int, bool]:
        """An instruction's length, and whether it is the last."""
        decoder = self._decoder
        if self._is_x86:  # The text is enough, and spares a short listing more imports.
            length = decoder.decode(code, offset, len(code), self.end)
            return max(1, length), decoder.text.startswith(_LEAVING)
        instruction = decoder.instruction(code, offset, len(code), self.end)
        return len(instruction.raw), instruction.flow != "next"

    def _read(self, address: int, size: int) -> bytes:
        offset = self.section.offset + address - self.section.address
        return self._elf.image.data[offset : offset + size].ljust(size, b"\0")

    def is_cut_at(self, address: int) -> bool:
        return self.start < address < self.end and address not in self._boundaries

    def is_missed(self, labels: LabelList) -> bool:
        """Whether a listing would take the entry point for the middle of an instruction."""
        if not self._is_x86:
            return False
        # Gold pads with zeroes, so sound programs do this too, and stay as GNU lists them.
        if self.start == self.section.address or self._read(self.start - 1, 1) == b"\0":
            return False
        address = max(self.section.address, self.start - _RUN_UP)
        label = labels.nearest(self.start)
        if label is not None and address < label.address <= self.start:
            address = label.address
        distance, offset = self.start - address, 0
        code = self._read(address, distance + _LONGEST_INSTRUCTION)
        while offset < distance:
            offset += max(1, self._decoder.decode(code, offset, len(code), address + offset))
        return offset > distance

    def misleading_symbols(self, labels: LabelList) -> set[Symbol]:
        """Those that would cut an instruction short, or have the rest shown as data."""
        found = set()
        label = labels.after(self.start)
        while label is not None and label.address < self.end:
            for alias in labels.all_at(label.address):
                if self.is_cut_at(label.address) or alias.symbol.type in _DATA_TYPES:
                    found.add(alias.symbol)
            label = labels.after(label.address)
        return found


def _entry_run(elf: ElfFile, machine: str) -> _EntryRun | None:
    """An odd entry point selects another instruction set on the machines that have one."""
    entry = elf.header.e_entry
    if not entry or not _runs_on_linux(elf) or (entry & 1 and family_of(elf.machine) != "x86"):
        return None
    section = elf.section_at(entry)
    if section is None or not section.flags & c.SHF_EXECINSTR:
        return None
    return _EntryRun(elf, section, machine)


def _uses_c_library(elf: ElfFile) -> bool:
    """Boot code may start in another mode than its header says, or label bytes that it patches."""
    return any(segment.type in (c.PT_INTERP, c.PT_TLS) for segment in elf.segments)


def _data_marks_over_entry(elf: ElfFile, symbols: list[Symbol]) -> set[Symbol]:
    """Of the mapping symbols of the entry's section, each `$d` that would have it shown as data."""
    entry = elf.header.e_entry & ~1
    marks = [s for s in symbols if s.name.startswith(_MAPPING_PREFIXES) and s.value <= entry]
    code = max((s.value for s in marks if not s.name.startswith("$d")), default=-1)
    last = max((s.value for s in marks), default=-1)
    # Where a run of data is empty, `$d` shares its address with the mark of code.
    return {s for s in marks if s.value >= code and s.name.startswith("$d") and last > code}


def entry_symbols(elf: ElfFile, symbols: list[Symbol]) -> list[Symbol]:
    """Where sections had to be corrected, a label makes decoding start afresh at the entry."""
    entry = elf.header.e_entry
    section = elf.section_at(entry) if entry and elf.has_corrected_sections else None
    if section is None or any(
        s.value == entry and s.section is section and s.type == c.STT_FUNC and s.name
        for s in symbols
    ):
        return []
    return [_entry_symbol(elf, section)]


class EntryGuard:
    """Finds and reports the labels and the section end that would break up the entry code."""

    def __init__(self, elf: ElfFile, machine: str, labels: Labels) -> None:
        self._elf = elf
        self._labels = labels
        self._overruns: dict[Section, int] = {}  # The size at which to list a section.
        self._misleading: set[Symbol] = set()
        self._missing: list[Symbol] = []
        run = _entry_run(elf, machine)
        if run is None:
            return
        section, disagree = run.section, elf.diagnostics.disagree
        if _uses_c_library(elf):
            self._misleading = run.misleading_symbols(labels.of_sections_named(section.name))
            if run.is_cut_at(section.address + section.size):
                disagree(f"{section.label} ends inside an instruction of the entry code")
                self._overruns[section] = run.end - section.address
        if self._misleading:
            disagree("symbols that would break up the entry code are left out")
        if run.is_missed(labels.of_section(section)):
            disagree("the entry point lies inside what reads as another instruction")
            self._missing = [_entry_symbol(elf, section)]

    def corrected_labels(self, symbols: list[Symbol], decoder: Decoder) -> Labels:
        """`symbols` are those that the labels were made from."""
        if not self._misleading and not self._missing:
            return self._labels
        kept = [symbol for symbol in symbols if symbol not in self._misleading]
        return Labels(self._elf, kept + self._missing, decoder)

    def contents(self, section: Section) -> bytes | None:
        """For a section that ends inside the entry code, its bytes with the rest of that code."""
        size = self._overruns.get(section)
        return None if size is None else section.image.read(section.offset, size, section.label)


def unmark_entry(elf: ElfFile, by_section: dict[Section, list[Symbol]]) -> None:
    """Take out the mapping symbols that mark the entry code as data."""
    if elf.machine not in (c.EM_ARM, c.EM_AARCH64, c.EM_RISCV) or not _runs_on_linux(elf):
        return
    section = elf.section_at(elf.header.e_entry)
    symbols = by_section.get(section, []) if section else []
    if section and (marks := _data_marks_over_entry(elf, symbols)):
        elf.diagnostics.disagree("a mapping symbol marks the code at the entry point as data")
        by_section[section] = [s for s in symbols if s not in marks]


def reveal_entry(elf: ElfFile, section: Section, blocks: list[Block]) -> None:
    """Firmware may well start at a table, but a Linux program starts at code."""
    entry = elf.header.e_entry - section.address
    if elf.is_relocatable or not 0 <= entry < section.size or not elf.header.e_entry:
        return
    for block in blocks:
        if block.start <= entry < block.stop and not block.is_code and _runs_on_linux(elf):
            elf.diagnostics.disagree("a symbol marks the code at the entry point as data")
            block.is_code = True
