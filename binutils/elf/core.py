"""What the notes of a Linux core file say about the process."""

from typing import Any, NamedTuple

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.notes import Note, read_notes
from binutils.text import c_string, decode

_NT_PRSTATUS, _NT_PRPSINFO, _NT_SIGINFO = 1, 3, 0x53494749
_SCHEMAS = {
    _NT_PRSTATUS: schemas.core_status,
    _NT_PRPSINFO: schemas.core_process,
    _NT_SIGINFO: schemas.core_signal,
}
_SIGNALS = """HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT
STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"""
_MIPS_SIGNALS = """HUP INT QUIT ILL TRAP ABRT EMT FPE KILL BUS SEGV SYS PIPE ALRM TERM USR1 USR2
CHLD PWR WINCH URG IO STOP TSTP CONT TTIN TTOU VTALRM PROF XCPU XFSZ"""
_FAULTS = ("SIGILL", "SIGTRAP", "SIGBUS", "SIGFPE", "SIGSEGV")
_SI_KERNEL = 0x80  # Below it and above zero, a code is a fault's, which has an address.


class MappedFile(NamedTuple):
    start: int
    end: int
    offset: int  # In the file, in bytes.
    path: str


class Core(NamedTuple):
    """What the notes do not say is None or empty."""

    process: str | None
    command_line: str | None
    pid: int | None
    signal: int | None
    signal_name: str | None
    fault_address: int | None
    threads: tuple[int, ...]
    mapped_files: tuple[MappedFile, ...]


def read_core(elf: ElfFile) -> Core | None:
    """None for a file of any other type."""
    if elf.header.e_type != c.ET_CORE:
        return None
    facts: dict[str, Any] = {}
    threads: list[int] = []
    files: list[MappedFile] = []
    for note in _core_notes(elf):
        fields = note_fields(elf, note)
        threads += [fields["thread"]] if "thread" in fields else []
        facts = fields | facts  # The first thread is the one that took the signal.
        if note.type == c.NT_FILE and (found := read_mapped_files(elf, note.descriptor)):
            files += [MappedFile(a, b, page * found[0], path) for a, b, page, path in found[1]]
    known: list[Any] = [facts.get(field) for field in Core._fields[:-2]]
    return Core._make([*known, tuple(threads), tuple(files)])


def _core_notes(elf: ElfFile) -> list[Note]:
    notes: list[Note] = []
    room = elf.image.size  # Segments that overlap are not read over and over.
    for segment in elf.segments:
        if segment.type == c.PT_NOTE and room > 0:
            room -= segment.file_size
            notes += [note for note in read_notes(segment) if note.owner == "CORE"]
    return notes


def note_fields(elf: ElfFile, note: Note) -> dict[str, Any]:
    """Of a note about a thread, the process or a signal; nothing of any other."""
    if note.type not in _SCHEMAS or elf.header.e_type != c.ET_CORE:
        return {}
    record, data = elf.layout.record(_SCHEMAS[note.type]), note.descriptor
    if len(data) < record.size:
        return {}
    if note.type == _NT_PRPSINFO:
        raw = record.unpack(data, len(data) - record.size)
        name, line = c_string(raw["pr_fname"]), c_string(raw["pr_psargs"]).rstrip()
        return {"process": name, "command_line": line, "pid": raw["pr_pid"]}
    raw = record.unpack(data)
    if note.type == _NT_PRSTATUS:
        return {"thread": raw["pr_pid"], **_signal(elf, raw["pr_cursig"])}
    fields = _signal(elf, raw["si_signo"])
    code = raw["si_errno" if elf.machine == c.EM_MIPS else "si_code"]
    has_address = fields["signal_name"] in _FAULTS and 0 < code < _SI_KERNEL
    return fields | {"fault_address": raw["si_addr"] if has_address else None}


def _signal(elf: ElfFile, number: int) -> dict[str, Any]:
    names = (_MIPS_SIGNALS if elf.machine == c.EM_MIPS else _SIGNALS).split()
    name = "SIG" + names[number - 1] if 0 < number <= len(names) else None
    return {"signal": number, "signal_name": name}


def read_mapped_files(
    elf: ElfFile, data: bytes
) -> tuple[int, list[tuple[int, int, int, str]]] | None:
    """The page size of an NT_FILE note, and each start, end, page in the file and path."""
    header, entry = map(elf.layout.record, (schemas.core_files_header, schemas.core_file))
    count, page_size = header.row(data.ljust(header.size, b"\0"))
    table_end = header.size + count * entry.size
    paths = [decode(path) for path in data[table_end:].split(b"\0")[:-1]]
    if len(data) < table_end or len(paths) < count:
        elf.image.warn(f"an NT_FILE note is too short for its {count} files")
        return None
    rows = zip(entry.rows(data[header.size : table_end]), paths, strict=False)
    return page_size, [(start, end, page, path) for (start, end, page), path in rows]
