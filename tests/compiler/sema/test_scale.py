"""Long chains take no recursion, and large initialisers little room."""

import sys

import pytest

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.pipeline import analyse, make_preprocessor
from tests.compiler.sema import headers
from tests.compiler.sema.support import TARGETS, analysed, contents, unit_of
from tests.compiler.support import X86_64
from tests.support import require

COUNT = 3000
CHAINS = {
    "sum": "return " + " + ".join(["x"] * COUNT) + ";",
    "and": "return " + " && ".join(["x"] * COUNT) + ";",
    "choice": "return " + "x ? 1 : " * COUNT + "0;",
    "else": "if (x) return 1; else " * COUNT + "return 0;",
    "cases": "switch (x) { " + "".join(f"case {n}: " for n in range(COUNT)) + "x++; } return x;",
}


@pytest.mark.parametrize("kind", CHAINS)
def test_chains_do_not_recurse(kind):
    options = CompileOptions(TARGETS[X86_64])
    options.warnings = ["all"]
    reporter = Reporter(options)
    tokens = make_preprocessor(options, reporter).run(f"int f(int x) {{ {CHAINS[kind]} }}", "t.c")
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(2500)
    try:
        assert len(analyse(tokens, options, reporter).functions) == 1
    finally:
        sys.setrecursionlimit(limit)
    assert reporter.messages == []


def test_a_long_table():
    numbers = [(n * 7919) % 60001 - 30000 for n in range(6000)]
    text = f"short a[] = {{{', '.join(map(str, numbers))}, 1 + 1, [1] = 5, 6}};"
    numbers[1:3] = 5, 6
    expected = b"".join(n.to_bytes(2, "little", signed=True) for n in [*numbers, 2])
    assert contents(text)["a"] == expected


def test_a_sparse_array_takes_no_room():
    datum = unit_of("int a[1L << 40] = {[0 ... (1L << 30)] = 0, [5] = 1, [1L << 39] = 2};")
    assert datum.module.data[0].pieces == [(20, b"\1"), (1 << 41, b"\2")]


def test_types_nest_only_so_deep():
    text = "typedef int t0;" + "".join(f"typedef t{n} *t{n + 1};" for n in range(1100))
    assert "nested deeper than 1024" in analysed(text)[1][0].cause


@pytest.mark.parametrize("machine", list(headers.ROOTS), ids=str)
def test_common_headers_match_gcc(machine):
    require(*headers.ROOTS[machine], machine.gcc[0])
    names = "stdio stdlib tgmath pthread signal link netinet/ip sys/epoll sys/stat linux/bpf"
    assert headers.compare(machine, [f"{name}.h" for name in names.split()], "2") == ""
