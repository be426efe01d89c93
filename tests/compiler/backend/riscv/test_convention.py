"""Where arguments go. Each expectation is what GCC 12 does."""

import pytest

from compiler import pipeline
from compiler.backend.riscv.convention import RiscvConvention
from compiler.backend.riscv.registers import NAMES
from compiler.diagnostics import Reporter
from compiler.lower.unit import lower_unit
from compiler.options import CompileOptions
from compiler.target import Target


def places(parameters, float_size=8, fixed_count=None):
    options = CompileOptions(Target("rv32", "rv32g", "ilp32d"))
    reporter = Reporter(options)
    tokens = pipeline.make_preprocessor(options, reporter).run(f"void f({parameters}) {{}}", "f.c")
    unit = pipeline.analyse(tokens, options, reporter)
    signature = lower_unit(unit, "f.c", options).functions[0].signature
    if fixed_count:
        signature.is_variadic, signature.fixed_count = True, fixed_count
    words = []
    for placement in RiscvConvention(float_size).lay_out(signature).parameters:
        names = [NAMES[p.register] if p.register >= 0 else str(p.stack) for p in placement.pieces]
        words.append("*" * placement.by_reference + "+".join(names))
    return " ".join(words)


@pytest.mark.parametrize(
    "members, expected",
    [
        ("double d; float f;", "fa0+fa1"),
        ("char c; struct { double d[1]; } in;", "a0+fa0"),
        ("float f[3];", "*a0"),
        ("float f; void *p;", "a0+a1"),
        ("float f; int :0; float g;", "fa0+fa1"),
        ("float f; long long bits : 20;", "fa0+a0"),
        ("float f; long long bits : 40;", "*a0"),
        ("union { float f; };", "a0"),
        ("float f, g; struct {} empty;", "fa0+fa1"),
        ("float f, g; struct {} empty[2];", "a0+a1"),
        ("float f, g; union {} empty;", "a0+a1"),
        ("float f; int none[0];", "fa0"),
        ("void *none[0]; float f;", "fa0"),
        ("float f; int flexible[];", "a0"),
        ("float f; _Alignas(32) float g;", "fa0+fa1"),
        ("", ""),
    ],
)
def test_structs(members, expected):
    assert places(f"struct {{ {members} }} s") == expected


def test_scalars():
    assert places("float a, double b, long double c", 8) == "fa0 fa1 *a0"
    assert places("float a, double b, long double c", 4) == "fa0 a0+a1 *a2"
    assert places("float a, double b, long double c", 0) == "a0 a1+a2 *a3"


def test_pairs_are_split_when_named_and_aligned_when_not():
    parameters = "int a, double b, long long c, int d, int e, double f, char g, double h"
    assert places(parameters, 0) == "a0 a1+a2 a3+a4 a5 a6 a7+0 4 8"
    assert places(parameters, 8, fixed_count=1) == "a0 a2+a3 a4+a5 a6 a7 0 8 16"
