"""Each program prints the same with the bundled runtime as with glibc."""

import math

import pytest

from tests.compiler.runtime import accuracy
from tests.compiler.runtime.support import (
    PORTABLE,
    bundled_output,
    digest,
    expected_digest,
    glibc_output,
)
from tests.compiler.support import I386, MACHINES, RV32, X86_64, on_x86_linux, rv32
from tests.support import require

CASES = [
    *((machine, name) for machine in MACHINES for name in [*PORTABLE, "long_doubles"]),
    (X86_64, "wide_integers"),
    (rv32("rv32i"), "arithmetic"),
    (rv32("rv32i"), "printing"),
    (rv32("rv32i"), "process"),
    (rv32("rv32gc", "ilp32d"), "printing"),
    (rv32("rv32gc", "ilp32d"), "process"),
]


@pytest.mark.parametrize(("machine", "name"), CASES, ids=str)
def test_output_is_that_of_glibc(machine, name, tmp_path):
    output = bundled_output(machine, tmp_path, name)
    if digest(output) != expected_digest(machine, name):
        # Where GCC is installed, this shows the line that differs.
        assert output.splitlines() == glibc_output(tmp_path, name, like=machine).splitlines()
    assert digest(output) == expected_digest(machine, name)


@on_x86_linux
@pytest.mark.parametrize("name", [*PORTABLE, "long_doubles", "wide_integers"])
def test_digests_are_those_of_glibc(name, tmp_path):
    assert digest(glibc_output(tmp_path, name)) == expected_digest(X86_64, name)


@on_x86_linux
def test_zone_files(tmp_path):
    zones = ["Europe/London", "America/New_York", ":Australia/Sydney", "Asia/Tokyo"]
    require("/usr/share/zoneinfo/Europe/London")
    expected = glibc_output(tmp_path, "calendar", *zones)
    assert bundled_output(I386, tmp_path, "calendar", *zones).splitlines() == expected.splitlines()


@on_x86_linux
def test_mathematics_against_glibc(tmp_path):
    worst, errors = accuracy.compare(X86_64, tmp_path, 300)
    # The bounds that are not 2 are glibc's own errors.
    bounds = {"cbrt": 3, "tgamma": 5, "tgammaf": 5, "lgamma": 4, "lgammaf": 4, "erfc": 4}
    assert {name: ulps for name, ulps in worst.items() if ulps > bounds.get(name, 2)} == {}
    assert errors == []


@pytest.mark.parametrize("machine", [I386, RV32, rv32("rv32i")], ids=str)
def test_mathematics_against_python(machine, tmp_path):
    of_one = "sqrt exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh tanh asinh erf"
    checked = 0
    for name, x, y, result, error in accuracy.records(
        bundled_output(machine, tmp_path, "functions")
    ):
        words = [x] if name in of_one.split() else [x, y] if name in ("pow", "fmod") else []
        if words and not error and all(map(math.isfinite, words)):
            limit = 0 if name in ("sqrt", "fmod") else 3
            assert accuracy.ulps(name, result, getattr(math, name)(*words)) <= limit, (name, x, y)
            checked += 1
    assert checked > 1000
