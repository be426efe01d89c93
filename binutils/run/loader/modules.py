"""Programs and libraries: checking one, and mapping its segments."""

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Segment
from binutils.elf.image import map_file
from binutils.run.linux.errors import Failure
from binutils.run.machines import PAGE, round_up
from binutils.run.memory import EXECUTE, READ, WRITE, Memory
from binutils.run.settings import LoadError

_MAX_SEGMENTS = 1024


def read_elf(path: str) -> ElfFile:
    """From a copy of the bytes, since the program may be allowed to change the file."""
    data = map_file(path)
    return ElfFile(data[:] if data[:4] == c.ELF_MAGIC else data, Diagnostics(path))


def loads_of(elf: ElfFile) -> list[Segment]:
    """The segments to map. Raises `FormatError` if there are none, or one is unsound."""
    if elf.header.e_type not in (c.ET_EXEC, c.ET_DYN):
        cause = "is an object file; link it first" if elf.is_relocatable else "is no program"
        raise FormatError(elf.path, cause)
    if not len(elf.segments) == elf.header.segment_count <= _MAX_SEGMENTS:
        raise FormatError(elf.path, "its program headers are cut short or too many")
    if elf.is_debug_only:
        raise FormatError(elf.path, "holds only the debugging information of a program")
    loads = [s for s in elf.segments if s.type == c.PT_LOAD and s.memory_size]
    if not loads:
        raise FormatError(elf.path, "has no segment to load")
    for segment in loads:
        if segment.file_size and segment.offset + segment.file_size > elf.image.size:
            raise FormatError(elf.path, f"{segment.label} runs past the end of the file")
        if segment.file_size > segment.memory_size:
            raise FormatError(elf.path, f"{segment.label} is larger in the file than in memory")
    return loads


def _access(segment: Segment) -> int:
    pairs = (c.PF_R, READ), (c.PF_W, WRITE), (c.PF_X, EXECUTE)
    return sum(access for flag, access in pairs if segment.flags & flag)


class Module:
    """A file in memory. `bias` is added to the addresses in it."""

    def __init__(self, elf: ElfFile) -> None:
        self.elf = elf
        self.path = elf.path
        self.loads = loads_of(elf)
        self.bias = 0
        self._low = min(segment.address for segment in self.loads) & -PAGE
        self.size = round_up(max(s.address + s.memory_size for s in self.loads)) - self._low

    @property
    def start(self) -> int:
        return self.bias + self._low

    @property
    def end(self) -> int:
        return self.start + self.size

    @property
    def entry(self) -> int:
        return self.bias + self.elf.header.e_entry

    @property
    def headers(self) -> int | None:
        """The address of the program headers, if they are loaded."""
        offset = self.elf.header.e_phoff
        for segment in self.loads:
            if (
                segment.offset - segment.address % PAGE
                <= offset
                < segment.offset + segment.file_size
            ):
                return self.bias + segment.address + offset - segment.offset
        return None

    def move_to(self, start: int) -> None:
        self.bias = start - self._low

    def map(self, memory: Memory, preferred: int | None = None) -> None:
        """A file that may lie anywhere goes to the `preferred` address, or wherever is room."""
        try:
            if self.elf.header.e_type == c.ET_DYN:
                alignments = [s.alignment for s in self.loads if s.alignment.bit_count() == 1]
                alignment = min(max([PAGE, *alignments]), 1 << 24)
                start = preferred or memory.find_room(self.size, alignment)
                self.move_to(start & -alignment)
            for segment in self.loads:
                self._map_segment(memory, segment)
        except Failure:
            limit = f"the limit of {memory.limit:,} bytes" if memory.has_met_limit else ""
            raise LoadError(
                f"{self.path}: does not fit in {limit or 'the address space'}"
            ) from None

    def _map_segment(self, memory: Memory, segment: Segment) -> None:
        address = self.bias + segment.address
        start, end = address & -PAGE, round_up(address + segment.memory_size)
        shared = memory.areas_in(start, end)
        if end > memory.machine.top - PAGE or any(area.name != self.path for area in shared):
            raise Failure("ENOMEM")
        # A page that two segments share keeps the bytes and the permissions of both.
        kept = [(page, memory.area_at(page)) for page in {start, end - PAGE}]
        pages = [(at, area.access, memory.read_some(at, PAGE)) for at, area in kept if area]
        memory.map(start, end, READ, self.path)
        lead = min(address - start, segment.offset) if segment.file_size else 0
        memory.fill(address - lead, self.elf.image.data[segment.offset - lead : segment.offset])
        for page, _, data in pages:
            memory.fill(page, data)
        memory.fill(address, segment.data())
        memory.protect(start, end, _access(segment))
        for page, access, _ in pages:
            memory.protect(page, page + PAGE, access | _access(segment))

    def protect_relro(self, memory: Memory) -> None:
        if segment := self.elf.segment_of_type(c.PT_GNU_RELRO):
            start = self.bias + segment.address
            for area in memory.areas_in(start & -PAGE, end := start + segment.memory_size & -PAGE):
                if area.name == self.path:
                    memory.protect(max(start & -PAGE, area.start), min(end, area.end), READ)


class Modules:
    """Those that were mapped by us, and those that the program's own interpreter mapped."""

    def __init__(self) -> None:
        self.all: list[Module] = []

    def add(self, module: Module) -> Module:
        self.all = [old for old in self.all if old.end <= module.start or module.end <= old.start]
        self.all.append(module)
        return module

    @property
    def bytes_held(self) -> int:
        """The copies of their files take the host's memory."""
        return sum(module.elf.image.size for module in self.all)

    def forget(self, start: int, end: int) -> None:
        self.all = [old for old in self.all if not start <= old.start < old.end <= end]

    def note(self, path: str, start: int, data: bytes) -> None:
        """The beginning of an ELF file was mapped at `start`; it may be a library."""
        try:
            module = Module(ElfFile(data, Diagnostics(path)))
        except FormatError:
            return
        module.move_to(start)
        self.add(module)

    def at(self, address: int) -> Module | None:
        return next((module for module in self.all if module.start <= address < module.end), None)
