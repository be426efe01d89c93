"""The passes on control flow take time in proportion to a function's size, whatever its shape."""

import gc
import time

import pytest

from compiler.optimise.catalogue import PASSES
from tests.compiler.support import X86_64, build

WATCHED = "cfg thread selects if-chains tables tails edges inline layout tail-calls recursion"
PRELUDE = """int g(int), p[]; _Noreturn void die(int);
static inline int small(int a) { if (a & 1) return g(a); return 0; }"""
# A line to repeat, with # for its number, and what goes around the lines.
SHAPES = {
    "exits": ("if (p[#] == a) return # & 7;", "@"),
    "ranges": ("if (p[#] > 3 && p[#] < 9) goto out;", "@ a++; out:"),
    "chain": ("if (a == 7 * #) b = #; else", "@;"),
    "flags": ("if (b) g(#); b = g(a) && p[#];", "@"),
    "selects": ("if (p[#] > a) b++;", "@"),
    "inlined": ("b += small(p[#]);", "@"),
    "failures": ("if (p[#]) die(#);", "@"),
    "cases": ("case #: b = g(# / 2); break;", "switch (a) { @ }"),
    "pairs": ("case #: p[# / 2] = 1; break;", "switch (a) { @ }"),
    "tail calls": ("case #: return g(#);", "switch (a) { @ }"),
    "states": ("case #: a = g(b) ? # + 1 : 0; continue;", "for (;;) { switch (a) { @ } break; }"),
    "loops": ("for (int on = 1; on;) if (g(#)) on = 0;", "@"),
    "resumed": ("case #: while (g(#)) { case -1 - #: b++; }", "switch (a) { @ }"),
}


def seconds(shape, count, level, folder):
    """By pass."""
    line, around = SHAPES[shape]
    body = around.replace("@", "\n".join(line.replace("#", str(n)) for n in range(count)))
    (folder / "a.c").write_text(f"{PRELUDE} int f(int a, int b) {{ {body} return a + b; }}")
    spent = dict.fromkeys(WATCHED.split(), 0.0)

    def timed(name, run):
        def run_and_time(function, context):
            start = time.process_time()
            has_changed = run(function, context)
            spent[name] += time.process_time() - start
            return has_changed

        return run_and_time

    with pytest.MonkeyPatch.context() as patch:
        for name in spent:
            patch.setitem(PASSES, name, PASSES[name]._replace(run=timed(name, PASSES[name].run)))
        gc.freeze()
        build(X86_64, level, "-w", "-S", folder / "a.c", "-o", folder / "a.s")
        gc.unfreeze()
    return spent


@pytest.fixture
def verified_ir():
    """In place of the usual one: verifying after each pass would take most of the time."""


@pytest.mark.parametrize("shape", SHAPES)
def test_time_is_linear(shape, tmp_path):
    few, many = (sum(seconds(shape, count, "-Os", tmp_path).values()) for count in (100, 800))
    assert many < 8 * 3 * few + 0.1
