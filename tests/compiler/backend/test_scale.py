"""The back end's time is linear in a function of any shape."""

import gc
import time

import pytest

from compiler import pipeline
from compiler.backend.emit import emit_assembly
from tests.compiler.support import I386, build


def each(pattern, count):
    return "".join(pattern.replace("#", str(number)) for number in range(count))


SHAPES = {
    "live values": lambda n: each("int v# = p[#];", n) + "g(0);" + each("*q = v#;", n),
    "live across ifs": lambda n: each("int v# = g(#); if (v#) g(1);", n) + each("*q = v#;", n),
    "loops": lambda n: each("for (int i = 0; i < k; i++) s += p[i] * 9#;", n // 2),
    "nested loops": lambda n: each("do { s += *q;", n // 8) + each("} while (g(s));", n // 8),
    "cases": lambda n: "while (k--) switch (*q) {" + each("case #: s += g(s + #); break;", n) + "}",
    "one join": lambda n: each("if (*q) { s = #; goto end; }", n) + "end: g(s);",
    "returns": lambda n: each("if (*q == #) return g(#) + k;", n),
    "phis": lambda n: (
        each("int v# = p[#];", n)
        + "while (*q) {"
        + each("v# += *q;", n)
        + "}"
        + each("*q = v#;", n)
    ),
}


def seconds(shape, count, level, folder, monkeypatch):
    spent = []

    def timed(*arguments):
        gc.disable()
        start = time.process_time()
        text = emit_assembly(*arguments)
        spent.append(time.process_time() - start)
        gc.enable()
        return text

    monkeypatch.setattr(pipeline, "emit_assembly", timed)
    head = "int g(int); int f(int *p, volatile int *q, int k, int s) {"
    (folder / "long.c").write_text(head + SHAPES[shape](count) + "return s; }")
    build(I386, level, "-S", folder / "long.c", "-o", folder / "long.s")
    return spent[0]


@pytest.mark.parametrize("shape", SHAPES)
def test_eight_times_the_size(shape, tmp_path, monkeypatch):
    level = "-Os" if shape in ("returns", "one join") else "-O2"
    small, large = (seconds(shape, n, level, tmp_path, monkeypatch) for n in (100, 800))
    assert large < 24 * small + 0.05  # A square would be 64 times.
