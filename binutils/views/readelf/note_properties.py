"""GNU property notes: what a program needs of the processor and of the loader."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.arch.machines import family_of
from binutils.elf.file import ElfFile
from binutils.elf.names import numbered, split_flags
from binutils.elf.properties import (
    MERGED_BY_AND,
    MERGED_BY_OR,
    NO_COPY_ON_PROTECTED,
    STACK_SIZE,
    read_properties,
)
from binutils.views.readelf.note_contents import Contents, spaced_hex
from binutils.views.readelf.spelling import c_hex

_MARKERS = {NO_COPY_ON_PROTECTED: "no copy on protected", 3: "memory seal"}
_FIRST_PROCESSOR_TYPE = 0xC0000000
_FIRST_APPLICATION_TYPE = 0xE0000000


class _Bits(NamedTuple):
    label: str
    names: dict[int, str]
    empty: str = ""


_FIRST_ISAS = numbered(
    0,
    "i486 586 686 SSE SSE2 SSE3 SSSE3 SSE4_1 SSE4_2 AVX AVX2 AVX512F AVX512CD AVX512ER AVX512PF "
    "AVX512VL AVX512DQ AVX512BW",
)
_SECOND_ISAS = numbered(
    0,
    "CMOV SSE SSE2 SSE3 SSSE3 SSE4_1 SSE4_2 AVX AVX2 FMA AVX512F AVX512CD AVX512ER AVX512PF "
    "AVX512VL AVX512DQ AVX512BW AVX512_4FMAPS AVX512_4VNNIW AVX512_BITALG AVX512_IFMA AVX512_VBMI "
    "AVX512_VBMI2 AVX512_VNNI AVX512_BF16",
)
_LEVELS = numbered(0, "x86-64-baseline x86-64-v2 x86-64-v3 x86-64-v4")
_FEATURES = numbered(0, "x86 x87 MMX XMM YMM ZMM FXSR XSAVE XSAVEOPT XSAVEC TMM MASK")
_GENERAL = {0xB0008000: _Bits("1_needed", {0: "indirect external access"})}
_BY_FAMILY: dict[str | None, dict[int, _Bits]] = {
    "x86": {
        0xC0000000: _Bits("x86 ISA used", _FIRST_ISAS),
        0xC0000001: _Bits("x86 ISA needed", _FIRST_ISAS),
        0xC0000002: _Bits("x86 feature", numbered(0, "IBT SHSTK LAM_U48 LAM_U57"), "<None>"),
        0xC0008000: _Bits("x86 ISA needed", _SECOND_ISAS, "<None>"),
        0xC0008001: _Bits("x86 feature needed", _FEATURES, "<None>"),
        0xC0008002: _Bits("x86 ISA needed", _LEVELS),
        0xC0010000: _Bits("x86 ISA used", _SECOND_ISAS, "<None>"),
        0xC0010001: _Bits("x86 feature used", _FEATURES, "<None>"),
        0xC0010002: _Bits("x86 ISA used", _LEVELS),
    },
    "aarch64": {0xC0000000: _Bits("AArch64 feature", numbered(0, "BTI PAC GCS"))},
}


def properties(elf: ElfFile, data: bytes, wide: bool) -> Contents:
    label = "      Properties: "
    if len(data) < 8 or len(data) % (elf.bits // 8):
        elf.image.warn(f"a GNU property note has an impossible size of {len(data)} bytes")
        return Contents(f"{label}<corrupt GNU_PROPERTY_TYPE, size = {c_hex(len(data))}>")
    found = list(_each_property(elf, data))
    text = (", " if wide else "\n\t").join(item.text for item in found)
    return Contents(label + text, {"properties": [item.fields for item in found if item.fields]})


def _each_property(elf: ElfFile, data: bytes) -> Iterator[Contents]:
    end = 0
    for found in read_properties(elf.layout, data):
        kind, size, value = found
        if len(value) < size:
            yield _cut_short(elf, kind, size)
            return
        text, fields = _property(elf, kind, value)
        yield Contents(text, {"type": kind, "name": None, "data": value.hex(), **(fields or {})})
        end += found.room(elf.layout)
    if end < len(data):
        yield _cut_short(elf, int.from_bytes(data[end:], elf.byte_order), 0)


def _cut_short(elf: ElfFile, kind: int, size: int) -> Contents:
    elf.image.warn(f"GNU property {kind:#x} runs past the end of its note")
    return Contents(f"<corrupt type ({c_hex(kind)}) datasz: {c_hex(size)}>\n")


def _property(elf: ElfFile, kind: int, data: bytes) -> Contents:
    value = int.from_bytes(data, elf.byte_order)
    bits = _BY_FAMILY.get(family_of(elf.machine), {}).get(kind) or _GENERAL.get(kind)
    if bits:
        label, size = bits.label, 4
    elif kind in MERGED_BY_AND or kind in MERGED_BY_OR:
        label, size = f"UINT32_{'AND' if kind in MERGED_BY_AND else 'OR'} ({kind:#x})", 4
    elif kind == STACK_SIZE:
        label, size = "stack size", elf.bits // 8
    elif kind in _MARKERS:
        label, size = _MARKERS[kind], 0
    else:
        return Contents(f"<{_range_name(kind)} type {c_hex(kind)} data: {spaced_hex(data)}>")
    start = f"{label}: " if size else f"{label} "
    if len(data) != size:
        elf.image.warn(f"GNU property {kind:#x} has {len(data)} bytes, not {size}")
        return Contents(f"{start}<corrupt length: {c_hex(len(data))}> ", {"name": label})
    if not bits:
        return Contents(start + c_hex(value) * bool(size), {"name": label, "value": value})
    words, rest = split_flags(value, bits.names)
    unknown = [f"<unknown: {1 << bit:x}>" for bit in range(32) if rest >> bit & 1]
    text = start + (", ".join(words + unknown) or bits.empty)
    return Contents(text, {"name": label, "value": value, "flag_names": words})


def _range_name(kind: int) -> str:
    if kind >= _FIRST_APPLICATION_TYPE:
        return "application-specific"
    return "processor-specific" if kind >= _FIRST_PROCESSOR_TYPE else "unknown"
