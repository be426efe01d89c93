"""Generated expressions, strings, numbers, layouts and junk."""

import random
import struct
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
from binutils.asm.directives import data, floats, sections, space, symbols
from tests.asm.compare import assert_same

OPERATORS = ["*", "<<", ">>", "|", "&", "^", "!", "+", "-", "==", "!=", "<", ">=", "&&", "||"]
FORMULAS = st.recursive(
    st.sampled_from(["0", "1", "2", "5", "63", "x", "y"]),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from(OPERATORS), inner)
        | st.builds("({})".format, inner)
        | st.builds("({}{})".format, st.sampled_from("-~!"), inner)
    ),
    max_leaves=10,
)
VALUES = "x = 3; y = -0x7654321012345\n"
WORDS = [*data.DIRECTIVES, *floats.DIRECTIVES, *sections.DIRECTIVES, *space.DIRECTIVES]
WORDS += [
    *symbols.DIRECTIVES,
    ".macro",
    ".endm",
    ".rept",
    ".irp",
    ".endr",
    ".if",
    ".else",
    ".endif",
]
PIECES = [*"ab.01,,:;=()+-*/\\\"'@#<% \n", "1f", "1b", "m", '"a"', "%eax", ".text", "/*", "*/"]
JUNK = st.lists(st.tuples(st.sampled_from(WORDS), st.lists(st.sampled_from(PIECES), max_size=6)))


@given(FORMULAS)
def test_a_value_is_the_same_whether_its_symbols_come_before_or_after(formula):
    line = f".quad {formula}\n"
    assert binutils.assemble_bytes(VALUES + line) == binutils.assemble_bytes(line + VALUES)


@given(st.lists(FORMULAS, min_size=10, max_size=10))
def test_expressions_equal_gnus(formulas):
    assert_same("x86_64", VALUES + "".join(f".quad {formula}\n" for formula in formulas))


@given(st.binary(), st.sampled_from(["\\{:03o}", "\\x{:x}"]))
def test_escapes_give_any_bytes(raw, form):
    assert binutils.assemble_bytes(f'.ascii "{"".join(map(form.format, raw))}"') == raw


@given(st.text(st.characters(exclude_characters='\\"\n\r', exclude_categories=["Cs"])))
def test_a_string_hides_comments_and_separators(text):
    assert binutils.assemble_bytes(f'.ascii "{text}"; .byte 1') == text.encode() + b"\1"


@given(st.floats(allow_nan=False))
def test_a_double_survives_being_printed(number):
    source = f".double {number:.17e}, {number.hex()}"
    assert binutils.assemble_bytes(source) == 2 * struct.pack("<d", number)


@given(st.floats(width=32, allow_nan=False))
def test_a_float_survives_being_printed(number):
    assert binutils.assemble_bytes(f".float {number!r}") == struct.pack("<f", number)


@given(JUNK, st.sampled_from(["x86-64", "rv32gc"]))
def test_junk_gives_an_object_or_errors(statements, machine):
    source = "\n".join(f"{word} {''.join(pieces)}" for word, pieces in statements)
    with suppress(binutils.AssemblyError):
        assert binutils.assemble(source, machine).startswith(b"\x7fELF")


STEPS = st.one_of(
    st.builds("{} .L{}".format, st.sampled_from(["jmp", "jne"]), st.integers(0, 7)),
    st.builds(".skip {}".format, st.integers(1, 70)),
    st.sampled_from([".p2align 3", ".p2align 4,,10"]),
)


@given(st.lists(st.lists(STEPS, max_size=8), min_size=8, max_size=8))
def test_branches_and_padding_settle_as_in_gnu(blocks):
    lines = [line for n, block in enumerate(blocks) for line in (f".L{n}:", *block)]
    assert_same("x86_64", "\n".join(lines))


def test_a_long_chain_of_branches_settles():
    """Each jump just reaches, until the next one grows."""
    count = 3000
    links = "".join(f"jmp .L{n}\n.skip 25\n.L{n - 1}:\n.skip 75\n" for n in range(count))
    code = binutils.assemble_bytes(f"{links.replace('.L-1:', '')}.skip 200\n.L{count - 1}:")
    assert len(code) == 105 * count + 200


@pytest.mark.parametrize("seed", range(6))
def test_long_aligned_code_settles_as_in_gnu(seed):
    """Long enough for many passes, in which most blocks are skipped."""
    pick = random.Random(seed)
    count, lines = 2500, []
    for n in range(count):
        target = min(max(n + round(pick.gauss(0, 14)), 0), count - 1)
        padding = pick.choices(["", ".p2align 4,,10", ".p2align 3", ".p2align 4"], [20, 2, 2, 1])[0]
        lines += [padding, f".L{n}: .skip {pick.randint(1, 14)}", f"jne .L{target}"]
    assert_same("x86_64", "\n".join(lines))
