"""What is odd about a file. Each check stays silent on what ordinary toolchains make."""

from collections.abc import Callable, Iterator
from itertools import islice
from posixpath import normpath
from typing import BinaryIO

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Segment
from binutils.elf.names import SEGMENT_TYPES
from binutils.forensics.hardening import is_debug_only, is_program
from binutils.forensics.ownership import region_at, regions
from binutils.forensics.scan import facts
from binutils.forensics.scan.contents import entropy
from binutils.forensics.scan.filler import first_foreign_byte
from binutils.forensics.scan.record import Finding
from binutils.text import escape

MAX_OF_A_KIND = 10

_EM_PARISC, _EM_IA_64 = 15, 50
_PPC64_ABI_MASK, _PPC64_ABI_V2 = 3, 2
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
        self._is_loadable = elf.header.e_type in (c.ET_EXEC, c.ET_DYN) and not is_debug_only(elf)
        self._loads = [s for s in elf.segments if s.type == c.PT_LOAD and self._is_loadable]

    def disagreeing_views(self) -> Iterator[str]:
        yield from self._elf.disagreements
        # Inspectors tend to show the first of these, and the loader may use another.
        for kind in c.PT_DYNAMIC, c.PT_INTERP:
            if (count := sum(segment.type == kind for segment in self._elf.segments)) > 1:
                yield f"there are {count} {SEGMENT_TYPES[kind]} segments"

    def entry_outside_code(self) -> Iterator[str]:
        elf = self._elf
        if not self._loads or _points_at_descriptors(elf):
            return
        starts = {}
        if is_program(elf) or (elf.header.e_entry and elf.interpreter is not None):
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
        if region.section is not None:
            is_code = bool(self._elf.sections[region.section].flags & c.SHF_EXECINSTR)
        else:
            is_code = region.kind == "segment"
        return None if is_code else f"in {region.name}"

    def _load_at(self, address: int) -> Segment | None:
        holders = (s for s in reversed(self._loads) if 0 <= address - s.address < s.file_size)
        return next(holders, None)

    def writable_code(self) -> Iterator[str]:
        for load in self._loads:
            if load.flags & c.PF_W and load.flags & c.PF_X:
                yield f"{load.label} at {load.address:#x} is both writable and executable"
        if (dynamic := self._elf.dynamic) is not None:
            flags = dynamic.get(c.DT_FLAGS) or 0
            if dynamic.get(c.DT_TEXTREL) is not None or flags & c.DF_TEXTREL:
                yield "text relocations have the loader write to code"

    def packed(self) -> Iterator[str]:
        elf = self._elf
        if not self._loads or elf.written_sections:
            return
        after_headers = max(r.end for r in self._regions if r.kind == "header")
        if b"UPX!" in elf.image.data[after_headers : after_headers + 64]:
            yield "the mark of UPX follows the program headers"
        load = self._load_at(elf.header.e_entry)
        if load and _PACKED_SIZE <= load.file_size <= elf.image.size - load.offset:
            bits = entropy(self._file, load.offset, load.file_size)
            if bits > _PACKED_ENTROPY:
                yield f"{load.label}, which holds the entry point, has {bits:.2f} bits a byte"

    def hidden_data(self) -> Iterator[str]:
        for region in self._regions:
            if region.kind not in ("padding", "gap"):
                continue
            if (offset := first_foreign_byte(self._elf, self._file, region)) is not None:
                name = f"executable {region.name}" if region.flags & c.PF_X else region.name
                yield f"the {name} ({region.size} bytes) holds data, from offset {offset:#x}"

    def appended_data(self) -> Iterator[str]:
        for region in self._regions[-2:]:
            if region.kind == "appended":
                start = self._elf.image.data[region.offset : min(region.offset + 8, region.end)]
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
            "dynamic symbol": [symbol.name for symbol in elf.dynamic_symbols],
        }
        for what, group in names.items():
            if not "".join(group).isprintable():
                yield from (f"in the {what} name '{n[:80]}'" for n in group if escape(n) != n)

    def damaged(self) -> Iterator[str]:
        elf = self._elf
        stored = [s for s in elf.written_sections if s.type not in (c.SHT_NOBITS, c.SHT_NULL)]
        extents = [(s.label, s.offset, s.size) for s in stored]
        if not is_debug_only(elf):
            extents += [(s.label, s.offset, s.file_size) for s in elf.segments if s.type]
        yield from (warning for warning in elf.warnings if warning not in elf.disagreements)
        for label, offset, size in extents:
            if size and offset + size > elf.image.size and label not in "".join(elf.warnings):
                yield f"{label} runs past the end of the file"
        if self._is_loadable and not self._loads:
            yield "no segment is loaded"
        if any(elf.header.ident[9:]):
            yield "the padding of the ELF identification is not zero"


def _points_at_descriptors(elf: ElfFile) -> bool:
    """Whether the address of a function is that of a record in data."""
    if elf.machine == c.EM_PPC64:
        return elf.header.e_flags & _PPC64_ABI_MASK != _PPC64_ABI_V2
    return elf.machine in (_EM_PARISC, _EM_IA_64)
