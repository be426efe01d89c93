"""Merging the objects' `.note.gnu.property` sections into the one that describes the output."""

from collections.abc import Iterator

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.notes import read_notes
from binutils.elf.properties import (
    MERGED_BY_AND,
    MERGED_BY_OR,
    NO_COPY_ON_PROTECTED,
    SECTION_NAME,
    STACK_SIZE,
    Property,
    build_properties,
    read_properties,
)
from binutils.elf.table_writers import build_note
from binutils.link.state import Link

_FEATURES, _ISA_NEEDED = 0xC0000002, 0xC0008002
_IBT = 1
_RISCV_FEATURES, _RISCV_LANDING_PADS = 0xC0000000, 0b101  # Unlabelled, and by signature.
# What each word of -z adds.
_FORCED = {
    "ibt": (_FEATURES, _IBT),
    "shstk": (_FEATURES, 2),
    "x86-64-baseline": (_ISA_NEEDED, 1),
    "x86-64-v2": (_ISA_NEEDED, 2),
    "x86-64-v3": (_ISA_NEEDED, 4),
    "x86-64-v4": (_ISA_NEEDED, 8),
}
# A type's range says how its bits merge.
_IN_ALL = (
    MERGED_BY_AND,
    range(0xC0000002, 0xC0008000),
    range(_RISCV_FEATURES, _RISCV_FEATURES + 1),
)
_IN_ANY = (MERGED_BY_OR, range(0xC0008000, 0xC0010000))
_IN_ANY_IF_ALL_TELL = range(0xC0010000, 0xC0018000)

_Properties = dict[int, int]


def merge_notes(link: Link) -> bool:
    """True if the output is marked for indirect branch tracking."""
    known: dict[bytes, _Properties] = {}  # Few objects differ.
    is_x86 = link.machine.elf_machine != c.EM_RISCV
    for file in link.objects:
        notes = [section for section in file.sections if section.name == SECTION_NAME]
        data = b"".join([section.data for section in notes])
        if data not in known and file.elf is not None:
            known[data] = dict(_read(link, file.elf)) if data else {}
        for section in notes:
            section.is_live = False
        if is_x86 and link.options.feature_report and file.elf is not None:
            _report_missing(link, file.label, known[data].get(_FEATURES, 0))
    if not link.options.relocatable:  # RISC-V's PLT has no landing pads.
        for properties in known.values():
            properties[_RISCV_FEATURES] = properties.get(_RISCV_FEATURES, 0) & ~_RISCV_LANDING_PADS
    merged = _merge(list(known.values()))
    for type, bit in filter(None, map(_FORCED.get, link.options.forced_features if is_x86 else ())):
        merged[type] = merged.get(type, 0) | bit
    if merged:
        section = link.add_section(SECTION_NAME, c.SHT_NOTE, c.SHF_ALLOC, link.machine.bits // 8)
        section.set_data(_build(link, merged))
    return merged.get(_FEATURES, 0) & _IBT != 0


def _report_missing(link: Link, label: str, features: int) -> None:
    missing = [word.upper() for word in ("ibt", "shstk") if not features & _FORCED[word][1]]
    if missing:
        tell = link.report.error if link.options.feature_report == "error" else link.report.warn
        tell(f"{label}: missing {' and '.join(missing)} in its GNU properties")


def _read(link: Link, elf: ElfFile) -> Iterator[tuple[int, int]]:
    for section in elf.sections:
        for note in read_notes(section) if section.name == SECTION_NAME else ():
            if note.type == c.NT_GNU_PROPERTY_TYPE_0 and note.owner == "GNU":
                yield from _read_properties(link, elf.path, note.descriptor)


def _read_properties(link: Link, label: str, data: bytes) -> Iterator[tuple[int, int]]:
    for type, size, value in read_properties(link.layout, data):
        if len(value) < size or _size_of(link, type) not in (size, None):
            raise FormatError(label, f"GNU property {type:#x} has a size of {size}")
        if _size_of(link, type) is None:
            link.report.warn(f"{label}: leaving out unknown GNU property {type:#x}")
        else:
            yield type, int.from_bytes(value, "little")


def _size_of(link: Link, type: int) -> int | None:
    is_riscv = link.machine.elf_machine == c.EM_RISCV
    if type >= _RISCV_FEATURES and is_riscv != (type == _RISCV_FEATURES):
        return None  # It has another meaning on this machine.
    if any(type in types for types in (*_IN_ALL, *_IN_ANY, _IN_ANY_IF_ALL_TELL)):
        return 4
    return {STACK_SIZE: link.machine.bits // 8, NO_COPY_ON_PROTECTED: 0}.get(type)


def _merge(objects: list[_Properties]) -> _Properties:
    merged: _Properties = {}
    for type in {type for properties in objects for type in properties}:
        values = [properties[type] for properties in objects if type in properties]
        needs_all = any(type in types for types in _IN_ALL)
        if len(values) < len(objects) and (needs_all or type in _IN_ANY_IF_ALL_TELL):
            continue
        result = values[0]
        for value in values:
            result = result & value if needs_all else result | value
        if result or type == NO_COPY_ON_PROTECTED or type in _IN_ANY_IF_ALL_TELL:
            merged[type] = max(values) if type == STACK_SIZE else result
    return merged


def _build(link: Link, properties: _Properties) -> bytes:
    listed = []
    for type, value in sorted(properties.items()):
        size = _size_of(link, type) or 0
        listed.append(Property(type, size, value.to_bytes(size, "little")))
    descriptor = build_properties(link.layout, listed)
    return build_note(link.layout, "GNU", c.NT_GNU_PROPERTY_TYPE_0, descriptor)
