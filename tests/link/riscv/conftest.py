import pytest

from tests.link.riscv.bench import Bench


@pytest.fixture
def rv32(shop):
    return Bench(shop, 32)


@pytest.fixture
def rv64(shop):
    return Bench(shop, 64)
