"""Whatever a test compiles in this process has its IR verified, before and after it is fitted."""

import pytest

from compiler import pipeline
from compiler.ir.types import integer_of_size
from compiler.ir.verify import verify_module
from compiler.passes.fit import fit_module


def fit_and_verify(module, target):
    word_type = integer_of_size(target.word)
    verify_module(module, word_type)
    fit_module(module, target)
    verify_module(module, word_type)


@pytest.fixture(autouse=True)
def verified_ir(monkeypatch):
    monkeypatch.setattr(pipeline, "fit_module", fit_and_verify)
