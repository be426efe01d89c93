"""A quick sample of what `differential.py` checks at length."""

import random

import pytest

from tests.arch.x86 import gnu, samples
from tests.support import require

each_mode = pytest.mark.parametrize("bits", gnu.MACHINES)
each_syntax = pytest.mark.parametrize("syntax", ["att", "intel"])


@pytest.fixture(autouse=True)
def _oracle():
    require("objdump")


@each_mode
@each_syntax
def test_random_bytes(bits, syntax):
    code = random.Random(bits).randbytes(40_000)
    total, differences = gnu.compare(code, gnu.MACHINES[bits], [syntax])
    assert total > 10_000
    assert differences == []


@each_mode
@each_syntax
def test_every_form(bits, syntax):
    rng = random.Random(bits)
    chosen = [samples.encode(form, rng, 0.4) for form in [*samples.all_forms()] * 2]
    total, differences = gnu.compare_samples(chosen, gnu.MACHINES[bits], [syntax])
    assert total == len(chosen)
    # The two differ in how they show a broadcast on a form that has none.
    assert [row for row in differences if "bad" not in row[1][1] + row[2][1]] == []


@pytest.mark.parametrize(
    "words",
    [
        "suffix",
        "intel,suffix",
        "intel64",
        "addr32",
        "i386,data16",
        "i8086,addr32",
        "intel-mnemonic",
    ],
)
def test_options(words):
    code = random.Random(words).randbytes(15_000)
    assert gnu.compare(code, gnu.MACHINES[64], words.split(","))[1] == []


def test_addresses_near_the_top():
    code = random.Random(1).randbytes(15_000)
    assert gnu.compare(code, gnu.MACHINES[64], address=2**64 - 0x4000)[1] == []


@pytest.mark.parametrize("bits", [32, 64])
def test_instructions_cut_short_by_a_symbol(bits):
    require("x86_64-linux-gnu-as")
    rng = random.Random(bits)
    chosen = samples.cut_short(rng, samples.table_forms(rng, bits, copies=2), 3000)
    assert gnu.compare_cut_short(chosen, bits)[1] == []
