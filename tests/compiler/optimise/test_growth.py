"""The work grows in step with the size of a function. Calls are counted, since times are noisy.

`benchmarks/pass_growth.py` times far longer functions, and sees searches within one call too.
"""

import cProfile

import pytest

import compiler
from compiler.ir import model

HEAD = """int g(int), p[]; _Noreturn void die(int);
static inline int small(int a) { if (a & 1) return g(a); return 0; }
int f(int *restrict v, int a, int b) { int i;"""
# A level, a line to repeat with # for its number, and what goes around the lines.
SHAPES = {
    "exits": ("s", "if (p[#] == a) return # & 7;", "@"),
    "ranges": ("s", "if (p[#] > 3 && p[#] < 9) goto out;", "@ a++; out:"),
    "chain": ("s", "if (a == 700 * #) b = #; else", "@;"),
    "excluded": ("2", "&& a != 700 * #", "if (b @) b++;"),
    "flags": ("s", "if (b) g(#); b = g(a) && p[#];", "@"),
    "selects": ("s", "if (p[#] > a) b++;", "@"),
    "inlined": ("2", "b += small(p[#]);", "@"),
    "failures": ("s", "if (p[#]) die(#);", "@"),
    "cases": ("s", "case #: b = g(# / 2); break;", "switch (a) { @ }"),
    "pairs": ("s", "case #: p[# / 2] = 1; break;", "switch (a) { @ }"),
    "tail calls": ("s", "case #: return g(#);", "switch (a) { @ }"),
    "states": ("2", "case #: a = g(b) ? # + 1 : 0; continue;", "for (;;) switch (a) { @ }"),
    "resumed": ("s", "case #: while (g(#)) { case -1 - #: b++; }", "switch (a) { @ }"),
    "loops": ("2", "for (i = 0; p[i]; i++) { *v += i; if (i == #) goto out; }", "@ out: a += i;"),
    "body": ("2", "v[i + #] = b * # + p[a + #];", "for (i = 0; i < a; i++) { @ }"),
    "stores": ("2", "v[# + 1] = v[#] + p[# / 2];", "@"),
    "dispatch": ("2", "case #: v[2] = a += v[1] * #; break;", "for (;;) switch (p[b++]) { @ }"),
}


@pytest.fixture
def verified_ir():
    """In place of the usual one: verifying after each pass would take most of the time."""


def calls_made(shape, count):
    level, line, around = SHAPES[shape]
    body = around.replace("@", "\n".join(line.replace("#", str(n)) for n in range(count)))
    with cProfile.Profile() as profile:
        compiler.compile_to_assembly(f"{HEAD} {body} return a + b; }}", ["-w", f"-O{level}"])
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.skipif(not model.__file__.endswith(".py"), reason="compiled calls are not counted")
@pytest.mark.parametrize("shape", SHAPES)
def test_four_times_the_lines_take_about_four_times_the_calls(shape):
    _, few, many = (calls_made(shape, count) for count in (2, 40, 160))  # The first imports.
    assert many < 5 * few
