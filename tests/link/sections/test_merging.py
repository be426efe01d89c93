"""Merged strings and constants: every reference still finds its bytes, in no more room."""

import random
import struct
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from binutils import open_elf
from tests.link.support import X86_64, gnu_ld


def unit(shop, name, pieces, size=1, alignment=1, flags="aMS", section=".rodata.m"):
    """An object whose .data points at the start and the last character of each piece."""
    lines = [f'.section {section},"{flags}",@progbits,{size}']
    pointers = []
    for number, piece in enumerate(pieces):
        lines += [f".balign {alignment}", f".L{number}: .byte {','.join(map(str, piece))}"]
        pointers += [f".quad .L{number}, .L{number} + {len(piece) - size}"]
    return shop.object(name, "\n".join([*lines, ".data", *pointers]))


def pointed_at(elf, pieces, size=1, alignment=1, section=".rodata"):
    table = elf.section(section)
    pairs = struct.iter_unpack("<QQ", elf.section(".data").data())
    for piece, (start, last) in zip(pieces, pairs, strict=True):
        assert (start % alignment, last) == (0, start + len(piece) - size)
        assert table.data()[start - table.address :].startswith(piece)
    return table.data()


def strings(words, size=1):
    return [b"".join(ord(c).to_bytes(size, "little") for c in word + "\0") for word in words]


def test_equal_strings_and_endings_are_stored_once(shop):
    first, second = strings(["ring", "", "other"]), strings(["string", "other", "g"])
    elf = shop.link(unit(shop, "a", first), unit(shop, "b", second))
    assert pointed_at(elf, first + second) == b"other\0string\0"


def test_an_ending_is_shared_only_where_it_is_aligned(shop):
    pieces = strings(["1234tail", "tail", "ail"])
    elf = shop.link(unit(shop, "a", pieces, alignment=4))
    assert pointed_at(elf, pieces, alignment=4) == b"1234tail\0\0\0\0ail\0"


def test_constants_are_shared_whole(shop):
    pieces = [bytes([n, 0, 0, 0]) for n in (1, 0, 1, 2, 0)]
    elf = shop.link(unit(shop, "a", pieces, 4, 4, "aM"))
    assert pointed_at(elf, pieces, 4, 4) == struct.pack("<3I", 1, 0, 2)


def test_debug_strings_and_comments_are_merged(shop):
    pieces = strings(["int", "unsigned int"])
    objects = [unit(shop, name, pieces, flags="MS", section=".debug_str") for name in "ab"]
    objects += [shop.object(name, '.ident "a compiler"') for name in "cd"]
    elf = shop.link(*objects)
    assert pointed_at(elf, pieces * 2, section=".debug_str") == b"int\0unsigned int\0"
    assert elf.section(".comment").data() == b"a compiler\0"


@pytest.mark.parametrize(
    ("header", "body", "size"),
    [
        ('"aMS",@progbits,1', '.ascii "same\\0same\\0open"', 14),
        ('"aM",@progbits,8', "here: .quad here, here", 16),
        ('"aM",@progbits,4', ".balign 16; .long 1, 1, 1, 1", 16),
    ],
)
def test_what_cannot_be_split_is_copied(shop, header, body, size):
    elf = shop.link(shop.object("a", f".section .rodata.m,{header}\n{body}"))
    assert elf.section(".rodata").size == size


def test_strings_stay_between_a_script_s_symbols(shop):
    Path("script").write_text("SECTIONS { .rodata : { *(.one) from = .; *(.two) to = .; } }")
    objects = [unit(shop, n, strings([n, "both"]), section=f".{n}") for n in ("one", "two")]
    symbols = shop.symbols("-T", "script", *objects)
    assert symbols["to"].value - symbols["from"].value == len("two both ")


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.lists(st.text("ab\u0100", max_size=6), min_size=1, max_size=6), min_size=1, max_size=3
    ),
    st.sampled_from([(1, 1), (1, 4), (2, 2), (4, 4), (2, 8)]),
)
def test_any_strings_are_found_again(shop, files, shape):
    size, alignment = shape
    files = [
        strings([w.replace("\u0100", "c") if size == 1 else w for w in f], size) for f in files
    ]
    objects = [unit(shop, f"u{n}", pieces, size, alignment) for n, pieces in enumerate(files)]
    pointed_at(shop.link(*objects), [piece for file in files for piece in file], size, alignment)


@pytest.mark.parametrize(("size", "alignment"), [(1, 1), (1, 4), (1, 8), (2, 2), (4, 4), (4, 8)])
def test_no_larger_than_gnu_s(shop, size, alignment):
    choose = random.Random(size + alignment)
    objects = []
    for name in "abcd":
        words = ["".join(choose.choices("ab", k=choose.randrange(12))) for _ in range(60)]
        objects.append(unit(shop, name, strings(words, size), size, alignment))
    gnu_ld(X86_64, *objects, "-o", "gnu")
    assert shop.link(*objects).section(".rodata").size <= open_elf("gnu").section(".rodata").size
