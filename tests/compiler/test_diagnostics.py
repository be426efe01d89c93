"""The layout of messages, and which warnings are shown."""

from pathlib import Path

import pytest

from tests.compiler.support import pycc


@pytest.fixture
def messages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(source, *flags):
        Path("a.c").write_bytes(source if isinstance(source, bytes) else source.encode())
        return pycc("-fsyntax-only", "a.c", *flags).stderr

    return check


def test_the_includes_and_macros_that_led_there(messages):
    Path("inner.h").write_text("#define INNER @\n#define OUTER INNER\nOUTER\n")
    Path("outer.h").write_text('\n#include "inner.h"\n')
    assert messages('#include "outer.h"\n').splitlines() == [
        "In file included from outer.h:2,",
        "                 from a.c:1:",
        "inner.h:1:15: error: stray '@' in program",
        "    1 | #define INNER @",
        "      |               ^",
        "inner.h:2:15: note: in expansion of macro 'INNER'",
        "    2 | #define OUTER INNER",
        "      |               ^~~~~",
        "inner.h:3:1: note: in expansion of macro 'OUTER'",
        "    3 | OUTER",
        "      | ^~~~~",
    ]


@pytest.mark.parametrize(
    ("source", "shown", "column"),
    [
        ("\t/*\t*/ @", "        /*      */ @", 20),
        ("/* 漢字 e\u0301 */ @", "/* 漢字 e\u0301 */ @", 14),
        (b"/* \x1b[2J \xff */ @", "/* <U+001B>[2J <ff> */ @", 24),
    ],
)
def test_the_caret_stands_under_its_token(messages, source, shown, column):
    first, line, caret = messages(source).splitlines()
    assert (line, caret) == (f"    1 | {shown}", f"      | {' ' * (column - 1)}^")
    assert first.startswith("a.c:1:")


def test_a_long_line_is_cut_and_a_cause_is_escaped(messages):
    assert len(messages(" " * 100_000 + "@" + " " * 100_000)) < 600
    assert "\x1b" not in messages("#error \x1b[2J")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", ""),
        ("-Wall", "warning"),
        ("-Wunknown-pragmas -w", ""),
        ("-Wno-unknown-pragmas -Wall", ""),
        ("-Wall -Werror", "error"),
        ("-Werror=unknown-pragmas", "error"),
        ("-Wall -Wno-error=unknown-pragmas -Werror", "warning"),
    ],
)
def test_flags_choose_a_warnings_level(messages, flags, expected):
    option = "-Werror=" if expected == "error" else "-W"
    line = f"a.c:1:1: {expected}: ignoring '#pragma odd' [{option}unknown-pragmas]"
    assert messages("#pragma odd\n", *flags.split()).split("\n")[0] == (expected and line)


def test_pragmas_choose_it_by_place_even_for_later_stages(messages):
    source = """void a(void) { int one; }
        #pragma GCC diagnostic push
        #pragma GCC diagnostic ignored "-Wunused"
        void b(void) { int two; }
        _Pragma("GCC diagnostic error \\"-Wunused-variable\\"")
        void c(void) { int three; }
        #pragma GCC diagnostic pop
        #define QUIET(x) _Pragma("GCC diagnostic push") \\
            _Pragma("GCC diagnostic ignored \\"-Wunused\\"") x _Pragma("GCC diagnostic pop")
        QUIET(void d(void) { int four; })
        void e(void) { int five; }"""
    lines = [line.split(": ") for line in messages(source, "-Wall").splitlines() if "[-W" in line]
    found = [(line[0].split(":")[1], line[1]) for line in lines]
    assert found == [("1", "warning"), ("6", "error"), ("11", "warning")]


def test_system_headers_are_quiet_but_for_their_own_warnings(messages):
    Path("h.h").write_text("#pragma odd\n#warning old\n")
    assert messages("#include <h.h>", "-Wall", "-I.").count("warning:") == 2
    assert messages("#include <h.h>", "-Wall", "-isystem.").count("warning:") == 1


def test_a_redefinition_names_the_former(messages):
    assert messages("#define A(x) x  +1\n#define A(x) x/**/+1\n") == ""
    assert "a.c:1:9: note: this is the location" in messages("#define A 1\n#define A 2\n")


def test_errors_have_a_limit(messages):
    assert messages("@" * 500).count(": error:") == 50
    assert messages("@" * 500, "-fmax-errors=3").count(": error:") == 3
    assert messages("@" * 60, "-fmax-errors=0").count(": error:") == 60
