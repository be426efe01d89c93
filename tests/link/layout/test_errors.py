"""What is said about a script or a layout that is wrong."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from binutils.link.report import LinkError
from binutils.link.script.versions import parse_dynamic_list, parse_version_script
from tests.link.layout import styles

TEXT = ".text : { *(.text*) }"


def test_syntax_error_shows_the_place(bench):
    lines = bench.fail("SECTIONS\n{\n\t.text : { x = 1 }\n}\n").splitlines()
    assert lines == [
        "pyld: error: test.ld:3:18: syntax error: expected `;', found `}'",
        "pyld:    .text : { x = 1 }",
        "pyld:                    ^",
    ]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("SECTIONS { .text : {", "1:21: syntax error: expected `}', found the end of the file"),
        ("/* open", "1:1: this comment has no end"),
        ('ENTRY("open)', "this string has no end"),
        ("SECTION { }", "unknown command `SECTION'"),
        ("x = 09;", "`09' is not a number"),
        ("x = " + "(" * 5000, "nested more than 128 deep"),
        ("x = " + "-" * 5000, "nested more than 128 deep"),
        ("x = " + "1 ? 1 : " * 5000, "nested more than 128 deep"),
        ("x = " + "MAX(1, " * 5000, "nested more than 128 deep"),
        ("INCLUDE test.ld", "INCLUDE is nested more than 32 deep"),
        ("INCLUDE missing.ld", "cannot find `missing.ld'"),
        ("MEMORY { a (q) : o = 0, l = 1 }", "expected an attribute"),
        ("MEMORY { a : o = 0, l = 1 a : o = 0, l = 1 }", "`a' is defined twice"),
        ('REGION_ALIAS("a", b)', "there is no memory region `b'"),
        ("PHDRS { a PT_LAOD; }", "unknown name `PT_LAOD'"),
        ("SECTIONS { .a : { *(REVERSE(.a)) } }", "REVERSE is not supported"),
        ("SECTIONS { .a : { .text } }", "for sections of that name, write *(.text)"),
        ("SECTIONS { .a : { *(.a) } } INSERT AFTER .b;", "INSERT names `.b'"),
        ("x = nothing;", "1:5: undefined symbol `nothing' referenced in expression"),
        ("x = SIZEOF(.no);", "undefined section `.no'"),
        ("x = ORIGIN(no);", "memory region `no' is not declared"),
        ("x = 1 % 0;", "division by zero"),
        ("x = y; y = x;", "the value of `y' cannot be worked out"),
        ('ASSERT(f < 4, "f is too far")', "f is too far"),
        ("SECTIONS { /DISCARD/ : { *(.data) } x = d; }", "`d' lies in a discarded section"),
        ("SECTIONS { .a : { *(.text*) . = 1; } }", "backwards (from 0xc to 0x1)"),
        ("SECTIONS { .a : { *(.text*) . += SIZEOF(.a); } }", "does not settle"),
        (
            f"SECTIONS {{ {TEXT} .data 8 : {{ *(.data) }} }}",
            "section .data LMA [00000008,0000000c] overlaps section .text LMA [00000000,0000000b]",
        ),
        (f"SECTIONS {{ {TEXT} .bss 8 : {{ *(.bss) }} }}", "section .bss VMA [00000008,"),
        (f"SECTIONS {{ . = 0xfffffffc; {TEXT} }}", "does not fit in the 32-bit address space"),
        (f"MEMORY {{ a : o = 0, l = 1K }} SECTIONS {{ {TEXT} }}", "no memory region specified"),
        (
            "MEMORY { a : o = 4K, l = 1K } SECTIONS { .text 16 : { *(*) } > a }",
            "address 0x10 of section `.text' is not within region `a'",
        ),
        (f"PHDRS {{ a PT_LOAD; }} SECTIONS {{ {TEXT} :b }}", "`b', which PHDRS lacks"),
        (f"PHDRS {{ a PT_LOAD; }} SECTIONS {{ {TEXT} }}", "no sections are assigned"),
        (f"PHDRS {{ a PT_LOAD FILEHDR PHDRS; }} SECTIONS {{ {TEXT} :a }}", "not enough room"),
    ],
    ids=lambda item: item[:30],
)
def test_message(bench, script, message):
    assert message in bench.fail(script, "-L", bench.folder)


def test_full_region_names_the_largest_contributors(bench):
    script = "MEMORY { r : o = 4K, l = 16 } SECTIONS { .all : { *(*) . += 7; } > r }"
    result = bench.run(script, "--print-memory-usage")
    lines = result.stderr.replace(f"{bench.folder}/", "").splitlines()
    assert [" ".join(line.split()[1:]) for line in lines[:5]] == [
        "error: region `r' overflowed by 43 bytes",
        "section `.all' will not fit in region `r', which holds 16 bytes",
        "the largest contributors are:",
        "20 a.o:(.bss)",
        "19 padding and room reserved in .all",
    ]
    assert b"r:          59 B         16 B    368.75%" in result.stdout


def test_prohibited_cross_reference(shop):
    unit = shop.unit("a", "_start", "_start")
    for name, command in (
        ("both", "NOCROSSREFS(.text .data)"),
        ("one", "NOCROSSREFS_TO(.data .text)"),
    ):
        with open(name, "w") as file:
            file.write(f"{command} SECTIONS {{ {TEXT} .data : {{ *(.data) }} }}")
    message = "a.o:(.data+0x0): prohibited cross reference from .data to `_start' in .text"
    assert message in shop.failure("-T", "both", unit)
    assert shop.link("-T", "one", unit).section(".data").size == 8


@settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(case=st.sampled_from(list(styles.CASES)), data=st.data())
def test_damaged_scripts_link_or_get_a_message(bench, case, data):
    text = styles.script_of(case)
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 20))
    patch = data.draw(st.text('(){}*;:=<>"-0. \0', max_size=3))
    result = bench.run(text[:start] + patch + text[end:])
    assert result.status == 0 or "error: " in result.stderr


def test_version_script():
    text = 'A { global: f; g*; extern "C++" { "n::f(int)"; n::* }; local: *; }; # old\nB { h; } A;'
    first, second = parse_version_script(text, "v")
    assert [(p.text, p.is_cxx, p.is_exact) for p in first.globals] == [
        ("f", False, True),
        ("g*", False, False),
        ("n::f(int)", True, True),
        ("n::*", True, False),
    ]
    assert ([p.text for p in first.locals], second.name, second.parents) == (["*"], "B", ["A"])
    assert [p.text for p in parse_dynamic_list("{ a; }; { global; };", "v")] == ["a", "global"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A { f; }", "v:1:9: syntax error"),
        ("A { }; A { };", "defined twice"),
        ("{ }; A { };", "anonymous version"),
        ('{ extern "Java" { f; }; };', "not supported"),
    ],
)
def test_bad_version_script(text, message):
    with pytest.raises(LinkError, match=message):
        parse_version_script(text, "v")


def test_segment_that_maps_a_section_elsewhere(bench):
    script = """PHDRS { all PT_LOAD; } SECTIONS { .text : { *(.text*) } :all
        .data : AT(12) { *(.data) } /DISCARD/ : { *(*) } }"""
    assert "the segment of `.data' maps it at 0xc, not at 0x10" in bench.run(script).stderr
