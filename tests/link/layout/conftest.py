import pytest

from tests.link.layout.bench import Bench
from tests.link.support import RV32


@pytest.fixture
def empty(tmp_path):
    return Bench(tmp_path, RV32)


@pytest.fixture
def bench(empty):
    return empty.add(
        "a.o",
        ".text ax 10 4 _start",
        ".text.f ax 2 2 f",
        ".rodata a 3 1 r",
        ".data aw 5 8 d",
        ".bss aw0 20 16 b",
    )
