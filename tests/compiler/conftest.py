"""Whatever a test compiles in this process has its IR verified, before and after each pass."""

import pytest

from compiler import pipeline
from tests.compiler.verifying import transform_and_verify


@pytest.fixture(autouse=True)
def verified_ir(monkeypatch):
    monkeypatch.setattr(pipeline, "transform", transform_and_verify)
