"""On x86-64 an array of no elements can change how a struct is passed. GCC 12 does the same."""

import pytest

from compiler.api import compile_to_assembly


@pytest.mark.parametrize(
    "record, place",
    [
        ("{ float f; int none[0]; }", "%edi"),
        ("{ float f, g; int none[0]; }", "%xmm0, -"),
        ("{ float f; double none[0]; } __attribute__((packed))", "\t16(%rbp)"),
    ],
)
def test_where_it_arrives(record, place):
    assert place in compile_to_assembly(f"struct s {record}; float f(struct s s) {{ return s.f; }}")
