"""Expressions, assignments and symbols. The values are those that GNU ld gives."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from binutils import open_elf
from binutils.elf import constants as c

FRAME = """
MEMORY {{ rom : o = 0x1000, l = 4K }}
SECTIONS {{
  .text : {{ *(.text*) }} > rom
  mark = .;
  {outside}
  .data : {{ *(.data) {inside} }} > rom
  /DISCARD/ : {{ *(.rodata .bss) }}
}}
"""


def link(bench, *words, outside="", inside=""):
    return bench.link(FRAME.format(outside=outside, inside=inside), *words)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("010 + 10K + 1M + 0ffh + 101b + $1f + 17o + 12d", 0x102946),
        ("1 + 2 * 3 << 1 | 1", 15),
        ("10 - 3 - 2", 5),
        ("-7 / 2", 2**32 - 3),
        ("-7 % 2", 2**32 - 1),
        ("-1 >> 1 > 0", 1),
        ("6 ^ 3", 5),
        ("!0 + !5 + (~0 & 4)", 5),
        ("1 < 2 && 2 <= 2 && 3 != 4 || 0", 1),
        ("0 ? 1 : 0 ? 2 : 3", 3),
        ("ALIGN(13, 8) + MAX(1, 2) + MIN(1, 2)", 19),
        ("LOG2CEIL(0) + LOG2CEIL(256) + LOG2CEIL(257)", 17),
        ("ALIGN(16)", 0x1010),
        ("NEXT(32)", 0x1020),
        ("ORIGIN(rom) + LENGTH(rom)", 0x2000),
        ("SIZEOF(.data) + ALIGNOF(.data)", 13),
        ("LOADADDR(.data)", 0x1010),
        ("CONSTANT(MAXPAGESIZE)", 0x1000),
        ('SEGMENT_START("other", 7)', 7),
        ("DEFINED(f) + DEFINED(mark) + DEFINED(x) + DEFINED(nothing)", 2),
        ("DEFINED(nothing) ? nothing : 4", 4),
        ("d - f", 6),
        ('ASSERT(3, "kept")', 3),
        ("+".join(["1"] * 5000), 5000),
        ("(" * 100 + "1" + ")" * 100, 1),
    ],
    ids=lambda item: str(item)[:30],
)
def test_value(bench, text, value):
    assert link(bench, outside=f"x = {text};").symbols["x"] == value


@pytest.mark.parametrize(
    ("place", "text", "value", "is_absolute"),
    [
        ("outside", ". + 4", 0x1010, False),
        ("outside", ". - _start", 12, True),
        ("outside", "f", 0x100A, False),
        ("outside", "f + 1", 0x100B, True),
        ("outside", "mark", 0x100C, True),
        ("inside", "4", 0x1014, False),
        ("inside", "mark", 0x201C, False),
        ("inside", "ABSOLUTE(.) + 1", 0x1016, True),
        ("inside", "ALIGN(., 64)", 0x1050, False),
        ("inside", ". > 0x100", 0x1010, False),
        ("inside", "ORIGIN(rom)", 0x1000, False),
    ],
)
def test_absolute_and_relative(bench, place, text, value, is_absolute):
    result = link(bench, **{place: f"x = {text};"})
    assert (result.symbols["x"], "x" in result.absolute) == (value, is_absolute)


def test_sane_expressions_keep_an_offset_from_a_symbol_relative(bench):
    result = bench.link('LD_FEATURE("SANE_EXPR") SECTIONS { .text : { *(.text*) } x = f + 1; }')
    assert "x" not in result.absolute


def test_addresses_move_with_a_position_independent_output(bench):
    result = bench.link(None, "-pie", "--defsym=x=f+1", "--defsym=size=f-_start")
    assert ("x" in result.absolute, "size" in result.absolute) == (False, True)


def test_compound_assignments(bench):
    text = "x = 7; x += 1; x *= 6; x -= 8; x /= 2; x <<= 2; x >>= 1; x |= 3; x &= 0x2e; f += 2;"
    symbols = link(bench, outside=text).symbols
    assert (symbols["x"], symbols["f"]) == (0x2A, 0x100C)


def test_references_to_what_comes_later(bench):
    chain = "".join(f"x{n} = x{n + 1} + 1;" for n in range(20)) + "x20 = d;"
    assert link(bench, outside=chain).symbols["x0"] == 0x1010 + 20


def test_provide_defines_only_what_is_needed_and_missing(bench):
    text = "PROVIDE(f = 1); PROVIDE(idle = nothing); PROVIDE(used = base + 1); PROVIDE(base = 5);"
    symbols = link(bench, "-u", "used", outside=text + "PROVIDE(used = 9);").symbols
    assert (symbols["f"], symbols["used"], symbols["base"]) == (0x100A, 6, 5)
    assert "idle" not in symbols


def test_provided_alias_keeps_its_function(bench):
    result = link(bench, "--gc-sections", "-u", "alias", outside="PROVIDE(alias = f);")
    assert result.symbols["alias"] == result.symbols["f"] == 0x100A


def test_hidden(bench):
    link(bench, outside="HIDDEN(x = 1); y = 1;")
    symbols = {symbol.name: symbol for symbol in open_elf(bench.folder / "ours").symbols}
    assert (symbols["x"].binding, symbols["y"].binding) == (c.STB_LOCAL, c.STB_GLOBAL)


def test_memory_sees_a_later_defsym(bench):
    script = "MEMORY { r (rwx) : o = DEFINED(q) ? q : 0, l = 4K } SECTIONS { .text : { *(*) } }"
    assert bench.link(script, "--defsym=q=0x4000").symbols["_start"] == 0x4000


def test_bounds_of_a_section(bench):
    bench.add("b.o", "set a 12 4 first")
    symbols = bench.link(None, "-u", "__start_set", "-u", "__stop_set").symbols
    assert symbols["__start_set"] == symbols["first"] == symbols["__stop_set"] - 12


_TREES = st.recursive(
    st.integers(0, 2**32 - 1).map(hex),
    lambda inner: (
        st.tuples(inner, st.sampled_from("+-*&|"), inner).map(" ".join)
        | inner.map("({})".format)
        | inner.map("~{}".format)
    ),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(text=_TREES)
def test_precedence_is_that_of_c(bench, text):
    assert link(bench, outside=f"x = {text};").symbols["x"] == eval(text) % 2**32
