"""A core file has no sections, so objdump makes them of its segments and notes."""

from collections.abc import Iterator

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.names import numbered
from binutils.elf.notes import Note, read_notes

_SEGMENT_NAMES = {
    **numbered(0, "null load dynamic interp note shlib phdr"),
    **numbered(c.PT_GNU_EH_FRAME, "eh_frame_hdr stack relro - sframe"),
}

_NT_PRSTATUS = 1
_NT_AUXV = 6
_NT_SIGINFO = 0x53494749
_THREAD_NOTES = {
    2: ".reg2",
    c.NT_FILE: ".note.linuxcore.file",
    _NT_SIGINFO: ".note.linuxcore.siginfo",
}
_REGISTER_SETS = {
    "LINUX": {
        **numbered(0x100, "ppc-vmx - ppc-vsx ppc-tar ppc-ppr ppc-dscr ppc-ebb ppc-pmu"),
        **numbered(0x108, "ppc-tm-cgpr ppc-tm-cfpr ppc-tm-cvmx ppc-tm-cvsx ppc-tm-spr"),
        **numbered(0x10D, "ppc-tm-ctar ppc-tm-cppr ppc-tm-cdscr"),
        0x202: "xstate",
        **numbered(0x300, "s390-high-gprs s390-timer s390-todcmp s390-todpreg s390-ctrs"),
        **numbered(0x305, "s390-prefix s390-last-break s390-system-call s390-tdb"),
        **numbered(0x309, "s390-vxrs-low s390-vxrs-high s390-gs-cb s390-gs-bc"),
        **numbered(0x400, "arm-vfp aarch-tls aarch-hw-break aarch-hw-watch - aarch-sve"),
        **numbered(0x406, "aarch-pauth - - aarch-mte"),
        0x600: "arc-v2",
        **numbered(0xA00, "loongarch-cpucfg - loongarch-lsx loongarch-lasx loongarch-lbt"),
        0x46E62B7F: "xfp",
    },
    "GDB": {0x900: "riscv-csr"},
}
_NT_GDB_TDESC = 0xFF000000

# Linux's `elf_prstatus` by its size: the offset and the size of the registers.
_STATUS_LAYOUTS = {
    144: (72, 68),  # i386
    148: (72, 72),  # ARM
    204: (72, 128),  # RV32
    224: (72, 144),  # s390
    256: (72, 180),  # MIPS o32
    268: (72, 192),  # PowerPC
    296: (72, 216),  # x32
    336: (112, 216),  # x86-64, s390x
    376: (112, 256),  # RV64
    392: (112, 272),  # AArch64
    440: (72, 360),  # MIPS n32
    480: (112, 360),  # MIPS n64
    504: (112, 384),  # PowerPC64
}


def core_sections(elf: ElfFile) -> list[Section]:
    """`info` holds the physical address of each."""
    sections: list[Section] = []
    notes = _NoteSections(elf)
    for segment in elf.segments:
        sections += _segment_sections(segment)
        if segment.type == c.PT_NOTE:
            for note in read_notes(segment):
                sections += notes.sections_for(note, segment.offset + note.offset)
    return sections


def _segment_sections(segment: Segment) -> Iterator[Section]:
    """One for the bytes that the file holds, and one for those that it does not."""
    name = f"{_SEGMENT_NAMES.get(segment.type, 'proc')}{segment.index}"
    flags = c.SHF_WRITE if segment.flags & c.PF_W else 0
    if segment.type == c.PT_LOAD:
        flags |= c.SHF_ALLOC | (c.SHF_EXECINSTR if segment.flags & c.PF_X else 0)
    stored, absent = segment.file_size, segment.memory_size - segment.file_size
    parts = ("a", c.SHT_PROGBITS, 0, stored), ("b", c.SHT_NOBITS, stored, absent)
    for letter, kind, start, size in parts:
        if size <= 0:
            continue
        address, alignment = segment.address + start, segment.alignment
        if kind == c.SHT_NOBITS and address:
            alignment = min(alignment, address & -address)
        offset, physical = segment.offset + start, segment.physical_address + start
        row = 0, kind, flags, address, offset, size, 0, physical, alignment, 0
        section = Section(segment.image, -1, row)
        section.name = name + letter if stored and absent > 0 else name
        yield section


class _NoteSections:
    """Each thread's notes follow its status. The first thread's also go without its id."""

    def __init__(self, elf: ElfFile) -> None:
        self._elf = elf
        self._thread = 0
        self._seen: set[str] = set()

    def sections_for(self, note: Note, offset: int) -> Iterator[Section]:
        size, name = len(note.descriptor), _note_name(note)
        if note.owner == "GNU":
            return
        if note.type == _NT_AUXV:
            yield self._section(".auxv", offset, size, self._elf.bits // 8)
        elif note.type == _NT_PRSTATUS and size in _STATUS_LAYOUTS:
            start, size = _STATUS_LAYOUTS[size]
            status = self._elf.layout.record(schemas.core_status)
            self._thread = status.unpack(note.descriptor)["pr_pid"]
            name, offset = ".reg", offset + start
        if name:
            yield self._section(f"{name}/{self._thread}", offset, size)
            if name not in self._seen:
                self._seen.add(name)
                yield self._section(name, offset, size)

    def _section(self, name: str, offset: int, size: int, alignment: int = 4) -> Section:
        row = 0, c.SHT_PROGBITS, c.SHF_WRITE, 0, offset, size, 0, 0, alignment, 0
        section = Section(self._elf.image, -1, row)
        section.name = name
        return section


def _note_name(note: Note) -> str | None:
    if registers := _REGISTER_SETS.get(note.owner, {}).get(note.type):
        return f".reg-{registers}"
    if note.owner == "GDB" and note.type == _NT_GDB_TDESC:
        return ".gdb-tdesc"
    return _THREAD_NOTES.get(note.type)
