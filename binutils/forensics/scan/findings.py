"""What is odd about a file. Each check stays silent on what ordinary toolchains make."""

from collections.abc import Callable, Iterator
from itertools import islice
from posixpath import normpath
from typing import BinaryIO

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.hashes import SysvHash
from binutils.elf.headers import Segment
from binutils.elf.loader.coverage import calls_through_descriptors
from binutils.elf.names import SEGMENT_TYPES
from binutils.forensics.hardening import is_mainly_program
from binutils.forensics.ownership import has_usable_sections, region_at, regions
from binutils.forensics.scan import facts
from binutils.forensics.scan.contents import entropy
from binutils.forensics.scan.filler import first_foreign_byte
from binutils.forensics.scan.record import Finding
from binutils.text import escape

MAX_OF_A_KIND = 10

# These ABIs have the loader write the code of the PLT.
_PLT_IN_DATA = {c.EM_SPARC, c.EM_SPARC32PLUS, c.EM_SPARCV9, c.EM_PARISC, c.EM_ALPHA}
_PLAIN_BYTES = bytes([0, *range(0x20, 0x7F)])
_SHARED_DIRECTORIES = ("/tmp/", "/var/tmp/", "/dev/shm/", "/run/shm/")
# Machine code stays under 7 bits a byte; compressed or encrypted bytes come close to 8.
_PACKED_ENTROPY = 7.5
_PACKED_SIZE = 4096


def findings(elf: ElfFile, file: BinaryIO) -> tuple[Finding, ...]:
    """Call it last: reading is lazy, and the damage reported is all that was met."""
    checks = _Checks(elf, file)
    by_kind: dict[str, Callable[[], Iterator[str]]] = {
        "disagreeing-views": checks.disagreeing_views,
        "entry-outside-code": checks.entry_outside_code,
        "writable-code": checks.writable_code,
        "packed": checks.packed,
        "hidden-data": checks.hidden_data,
        "appended-data": checks.appended_data,
        "no-section-headers": checks.no_section_headers,
        "unsafe-path": checks.unsafe_path,
        "control-characters": checks.control_characters,
        "damaged": checks.damaged,
    }
    found = []
    for kind, check in by_kind.items():
        details = list(islice(check(), MAX_OF_A_KIND + 1))
        if len(details) > MAX_OF_A_KIND:
            details[-1] = "more of this kind are left out"
        found += [Finding(kind, detail) for detail in details]
    return tuple(found)


class _Checks:
    """A method a kind of finding, which yields the details."""

    def __init__(self, elf: ElfFile, file: BinaryIO) -> None:
        self._elf = elf
        self._file = file
        self._regions = regions(elf)
        self._is_loadable = elf.header.e_type in (c.ET_EXEC, c.ET_DYN) and not elf.is_debug_only
        self._loads = [s for s in elf.segments if s.type == c.PT_LOAD and self._is_loadable]

    def disagreeing_views(self) -> Iterator[str]:
        yield from self._elf.disagreements
        # Inspectors tend to show the first of these, and the loader may use another.
        for kind in c.PT_DYNAMIC, c.PT_INTERP:
            if (count := sum(segment.type == kind for segment in self._elf.segments)) > 1:
                yield f"there are {count} {SEGMENT_TYPES[kind]} segments"

    def entry_outside_code(self) -> Iterator[str]:
        elf = self._elf
        # Guile keeps its bytecode in files for no machine.
        if not self._loads or not elf.machine or calls_through_descriptors(elf.header):
            return
        starts = {}
        if is_mainly_program(elf) or (elf.header.e_entry and elf.interpreter is not None):
            starts["the entry point"] = elf.header.e_entry
        for name, tag in ("DT_INIT", c.DT_INIT), ("DT_FINI", c.DT_FINI):
            if elf.dynamic is not None and (address := elf.dynamic.get(tag)):
                starts[name] = address
        for name, address in starts.items():
            if place := self._place_outside_code(address):
                yield f"{name} {address:#x} lies {place}"

    def _place_outside_code(self, address: int) -> str | None:
        load = self._load_at(address)
        if load is None:
            return "in nothing that is loaded from the file"
        offset = load.offset + address - load.address
        if offset >= self._elf.image.size:
            return "past the end of the file"
        region = region_at(self._regions, offset)
        if not load.flags & c.PF_X:
            return f"in {region.name}, which is not executable"
        if region.kind == "header":
            return f"in the {region.name}"
        # As written, since the loader's view makes code of wherever execution starts.
        code = (s for s in self._elf.written_sections if s.flags & c.SHF_EXECINSTR)
        if any(0 <= address - section.address < section.size for section in code):
            return None
        return "in no section of code" if has_usable_sections(self._elf) else None

    def _load_at(self, address: int) -> Segment | None:
        holders = (s for s in reversed(self._loads) if 0 <= address - s.address < s.file_size)
        return next(holders, None)

    def writable_code(self) -> Iterator[str]:
        for load in self._loads:
            if load.flags & c.PF_W and load.flags & c.PF_X and not self._holds_written_plt(load):
                yield f"{load.label} at {load.address:#x} is both writable and executable"
        if (dynamic := self._elf.dynamic) is not None:
            flags = dynamic.get(c.DT_FLAGS) or 0
            if dynamic.get(c.DT_TEXTREL) is not None or flags & c.DF_TEXTREL:
                yield "text relocations have the loader write to code"

    def _holds_written_plt(self, load: Segment) -> bool:
        dynamic = self._elf.dynamic
        if dynamic is None or self._elf.machine not in _PLT_IN_DATA:
            return False
        address = dynamic.get(c.DT_PLTGOT)
        return address is not None and 0 <= address - load.address < load.memory_size

    def packed(self) -> Iterator[str]:
        elf = self._elf
        if not self._loads or has_usable_sections(elf):
            return
        after_headers = elf.header.e_phoff + len(elf.segments) * elf.header.e_phentsize
        if b"UPX!" in elf.image.data[after_headers : after_headers + 64]:
            yield "the mark of UPX follows the program headers"
        load = self._load_at(elf.header.e_entry)
        if load and _PACKED_SIZE <= load.file_size <= elf.image.size - load.offset:
            bits = entropy(self._file, load.offset, load.file_size)
            if bits > _PACKED_ENTROPY:
                yield f"{load.label}, which holds the entry point, has {bits:.2f} bits a byte"

    def hidden_data(self) -> Iterator[str]:
        for region in self._regions:
            if region.kind != "padding" and region.kind != "gap":
                continue
            if (offset := first_foreign_byte(self._elf, self._file, region)) is not None:
                name = f"executable {region.name}" if region.flags & c.PF_X else region.name
                yield f"the {name} ({region.size} bytes) holds data, from offset {offset:#x}"

    def appended_data(self) -> Iterator[str]:
        for region in self._regions[-2:]:
            start = self._elf.image.data[region.offset : min(region.offset + 8, region.end)]
            # A few zeros are what tools that rewrite files leave for alignment.
            if region.kind == "appended" and (region.size >= 8 or any(start)):
                yield f"{region.size} bytes at offset {region.offset:#x}, starting {start.hex(' ')}"

    def no_section_headers(self) -> Iterator[str]:
        if self._is_loadable and not self._elf.written_sections:
            yield "the file has no section header table"

    def unsafe_path(self) -> Iterator[str]:
        elf = self._elf
        paths = [("the run path entry", path) for path in facts.run_path(elf)]
        paths += [("the library", name) for name in elf.needed_libraries if "/" in name]
        if interpreter := facts.interpreter(elf):
            paths.append(("the interpreter", interpreter))
        for what, path in paths:
            if not path.startswith(("/", "$ORIGIN", "${ORIGIN}")):
                yield f"{what} '{path}' depends on the working directory"
            elif (normpath("/" + path.lstrip("/")) + "/").startswith(_SHARED_DIRECTORIES):
                yield f"{what} '{path}' is in a directory that anyone can write to"

    def control_characters(self) -> Iterator[str]:
        elf = self._elf
        names = {
            "section": [section.name for section in elf.written_sections],
            "library": elf.needed_libraries,
            "path": [*facts.run_path(elf), facts.interpreter(elf) or ""],
        }
        # One pass over their strings nearly always spares reading the symbols.
        table = elf.section_of_type(c.SHT_DYNSYM)
        if table and table.linked and table.linked.raw().translate(None, _PLAIN_BYTES):
            names["dynamic symbol"] = [symbol.name for symbol in elf.dynamic_symbols]
        for what, group in names.items():
            if not "".join(group).isprintable():
                yield from (f"in the {what} name '{n[:80]}'" for n in group if escape(n) != n)

    def damaged(self) -> Iterator[str]:
        elf = self._elf
        _read_remaining_tables(elf)
        stored = [s for s in elf.written_sections if s.type not in (c.SHT_NOBITS, c.SHT_NULL)]
        extents = [(s.label, s.offset, s.size) for s in stored]
        if not elf.is_debug_only:
            extents += [(s.label, s.offset, s.file_size) for s in elf.segments if s.type]
        yield from (warning for warning in elf.warnings if warning not in elf.disagreements)
        said = " ".join(elf.warnings) + " "
        for label, offset, size in extents:
            if size and offset + size > elf.image.size and f"{label} " not in said:
                yield f"{label} runs past the end of the file"
        if self._is_loadable and not self._loads:
            yield "no segment is loaded"
        if any(elf.header.ident[9:]):
            yield "the padding of the ELF identification is not zero"


def _read_remaining_tables(elf: ElfFile) -> None:
    """For the warnings that reading them gives."""
    _ = elf.versions
    if elf.dynamic is not None:
        elf.dynamic.gnu_hash()
    if table := elf.section_of_type(c.SHT_HASH):
        SysvHash(table, elf.machine)
    for kind, schema in (c.SHT_DYNAMIC, schemas.dynamic_entry), (c.SHT_SYMTAB, schemas.symbol):
        size = elf.layout.record(schema).size
        if (table := elf.section_of_type(kind)) and table.entry_size not in (0, size):
            table.table(size)
