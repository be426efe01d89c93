"""The unwind tables of a linked file, read as an unwinder reads them."""

import struct
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from binutils import open_elf
from binutils.dwarf.frames import read_frames
from tests.link.support import pyld

MACHINES = {"x86-64": ["--64"], "i386": ["--32"], "rv32": ["-march=rv32imac", "-mabi=ilp32"]}


def function(name, section='"ax"', prologue="", body="nop; ret"):
    return (
        f".section .text.{name},{section}; .weak {name}; .type {name},@function\n"
        f"{name}: .cfi_startproc; {prologue}\n{body}; .cfi_endproc; .size {name}, .-{name}\n"
    )


def described(elf):
    """The names of the functions in the table, whose sizes must be right."""
    names = {(s.value, s.size): s.name for s in elf.symbols if s.size}
    found = [names[extent] for extent in read_frames(elf).ranges]
    assert elf.warnings == []
    return found


def common_entries(elf):
    data, offset, count = elf.section(".eh_frame").data(), 0, 0
    while offset + 8 <= len(data):
        length, distance = struct.unpack_from("<II", data, offset)
        count += length > 0 and distance == 0
        offset += length + 4
    return count


@pytest.mark.parametrize("flags", MACHINES.values(), ids=MACHINES)
def test_dead_and_repeated_records_go(shop, flags):
    inline = function("inline", '"axG",@progbits,inline,comdat')
    start = function("_start", body="call inline; .cfi_def_cfa_offset 16; call last; ret")
    first = shop.object("a", function("dead") + start + inline, *flags)
    second = shop.object("b", inline + function("last"), *flags)
    assert described(shop.link(first, second)) == ["dead", "_start", "inline", "last"]
    elf = shop.link(first, second, "--gc-sections")
    assert (described(elf), common_entries(elf)) == (["_start", "inline", "last"], 1)


def test_entries_with_other_personalities_stay_apart(shop):
    routines = {"_start": "one", "b": "two", "c": "one"}
    objects = [
        shop.object(name, function(name, prologue=f".cfi_personality 0x1b, {routine}"))
        for name, routine in routines.items()
    ]
    elf = shop.link(*objects, shop.unit("routines", "one two"))
    assert (described(elf), common_entries(elf)) == (list(routines), 2)


def test_a_walk_from_the_start_label_meets_every_record_and_then_the_end(shop):
    section = '.section .eh_frame,"a",@unwind\n'
    objects = [
        shop.object("start", function("_start")),
        shop.object("begin", section + ".balign 8; begin:"),
        shop.object("a", function("a")),
        shop.object("early_end", section + ".long 0"),
        shop.object("b", function("b")),
        shop.object("end", section + "end: .long 0"),
    ]
    elf = shop.link(*objects)
    frames, symbols = read_frames(elf), {s.name: s.value for s in elf.symbols}
    assert described(elf) == ["_start", "a", "b"]
    assert (symbols["begin"], symbols["end"]) == (frames.entries[1][0], frames.entries[2][1])
    assert frames.end == symbols["end"] + 4 == frames.start + elf.section(".eh_frame").size


@pytest.mark.parametrize("flags", MACHINES.values(), ids=MACHINES)
def test_the_search_table_is_sorted(shop, flags):
    source = function("_start") + function("unlikely.cold") + function("b")
    elf = shop.link(shop.object("a", source, *flags), "--eh-frame-hdr")
    header, frames = elf.section(".eh_frame_hdr"), read_frames(elf)
    encodings, pointer, count, *words = struct.unpack("<4sii6i", header.data())
    assert (encodings, header.address + 4 + pointer, count) == (b"\1\x1b\3\x3b", frames.start, 3)
    pairs = [(code[0], entry[0]) for code, entry in zip(frames.ranges, frames.entries, strict=True)]
    assert pairs != sorted(pairs)
    assert [header.address + word for word in words] == [n for pair in sorted(pairs) for n in pair]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("100, 0", "is cut short"),
        ("8, 64, 0", "refers to no common entry"),
        ("-1, 0, 0", "64-bit length"),
        ("8, 0, 0x527a01", "is cut short"),
    ],
)
def test_a_table_that_cannot_be_read_is_copied_with_a_warning(shop, words, cause):
    odd = shop.object("odd", f'.section .eh_frame,"a",@unwind\n.long {words}')
    result = pyld(shop.object("a", function("_start")), odd, "--eh-frame-hdr")
    assert (result.status, "odd.o: in .eh_frame" in result.stderr) == (0, True)
    assert cause in result.stderr
    elf = shop.link("a.o", odd, "--eh-frame-hdr")
    assert elf.section(".eh_frame_hdr").data()[:4] == b"\1\x1b\xff\xff"
    numbers = [int(word, 0) & 0xFFFFFFFF for word in words.split(",")]
    assert elf.section(".eh_frame").data().endswith(struct.pack(f"<{len(numbers)}I", *numbers))


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.integers(0, 63), st.integers(0, 255), min_size=1, max_size=3))
def test_a_damaged_table_links_or_is_named(shop, changes):
    data = bytearray(Path(shop.object("a", function("_start") + function("b"))).read_bytes())
    start = open_elf(data).section(".eh_frame").offset
    for offset, value in changes.items():
        data[start + offset] = value
    Path("damaged.o").write_bytes(data)
    result = pyld("damaged.o", "--eh-frame-hdr", "--gc-sections")
    assert result.status == 0 or ".eh_frame" in result.stderr
