"""pystrings."""

import io
import random
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
from binutils.views.strings import runs, streams
from binutils.views.strings.search import UNITS, Search
from tests.support import FIXTURES, assert_same_as_gnu, ours

PIECES = [b"a", b"word", b"\0", b"\n", b"\t", b"\xff", b"x\0", b"y\0\0\0", "é".encode(), b"\x80"]
mixtures = st.lists(st.sampled_from(PIECES), max_size=60).map(b"".join)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    chance = random.Random(1)
    path = tmp_path_factory.mktemp("strings") / "sample"
    mixed = b"".join(chance.choice(PIECES) * chance.randint(1, 5) for _ in range(20_000))
    path.write_bytes(mixed + chance.randbytes(150_000) + b"long" * 150_000 + b"\0end.")
    return path


@pytest.mark.parametrize(
    "line",
    ["-a", "-8 -o", "-n1", "-n 70 -f", "-tx -w", "-s :: -td", "-Ux", "-Ue", "-Ui"]
    + [f"-e{letter} -td" for letter in UNITS],
)
def test_as_gnu(line, sample):
    assert_same_as_gnu("strings", *line.split(), sample)


@pytest.mark.parametrize("name", ["x86_64.elf", "mips.o", "gnu.a", "x86_64.debug", "missing"])
def test_data_sections_as_gnu(name):
    assert_same_as_gnu("strings", "-d", "-tx", FIXTURES / "bin" / name)


class Trickle(io.BytesIO):
    def read1(self, size):
        return super().read1(7)


@given(
    mixtures,
    st.integers(1, 5),
    st.sampled_from(list(UNITS)),
    st.sampled_from(["", "x"]),
    st.sampled_from(["", "d"]),
)
def test_blocks_make_no_difference(data, least, encoding, unicode, radix):
    search, out = Search(least, encoding, False, unicode), io.BytesIO()
    search.radix = radix
    streams.show_stream(search, Trickle(data), out)
    lines = [
        b"%7d " % at * bool(radix) + search.text(data, at, end, end) + b"\n"
        for at, end in search.spans(data)
    ]
    assert out.getvalue() == b"".join(lines)


@given(mixtures, st.integers(1, 5))
def test_the_inner_loop(data, least):
    found = list(re.finditer(rb"([^\0]{%d,})\0" % least, data))
    assert runs.whole_runs(data, least, b"|") == b"".join(run[1] + b"|" for run in found)
    for radix, form in (8, b"f%7o %s"), (10, b"f%7d %s"), (16, b"f%7x %s"):
        expected = b"".join(form % (run.start() + 2097140, run[1]) for run in found)
        assert runs.whole_runs(data, least, b"", b"f", radix, 2097140) == expected


def test_standard_input():
    command = [sys.executable, "-m", "binutils.cli.strings", "-f", "-tx"]
    done = subprocess.run(command, input=b"ab\0hello\1", capture_output=True, cwd=FIXTURES.parent)
    assert done.stdout == b"{standard input}:       3 hello\n"


@pytest.mark.parametrize("line", ["-n0", "-n x", "-tq", "-e ll", "-U z"])
def test_bad_values(line):
    assert ours("strings", *line.split(), __file__)[:2] == (1, b"")


def test_the_api():
    assert list(binutils.find_strings(b"\1a\0b\0c\0", 3, "l")) == [(1, "abc")]
