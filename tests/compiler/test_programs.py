"""The self-checking programs pass on every target, with the IR verified, and also with GCC."""

from pathlib import Path

import pytest

from compiler import pipeline
from compiler.ir.types import integer_of_size
from compiler.ir.verify import verify_module
from compiler.passes.fit import fit_module
from tests.compiler.support import I386, MACHINES, X86_64, build, gcc, run

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.c"))
each_program = pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)


def fit_and_verify(module, target):
    verify_module(module, integer_of_size(target.word))
    fit_module(module, target)
    verify_module(module, integer_of_size(target.word))


@each_program
@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_with_pycc(machine, source, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "fit_module", fit_and_verify)
        build(machine, "--libc=bundled", "-c", source, "-o", tmp_path / "program.o")
    build(machine, "--libc=bundled", "-static", tmp_path / "program.o", "-o", tmp_path / "program")
    assert run(machine, tmp_path / "program") == (0, b"", "")


@each_program
@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
def test_with_gcc(machine, source, tmp_path):
    gcc(machine, "-w", "-static", source, "-o", tmp_path / "program")
    assert run(machine, tmp_path / "program") == (0, b"", "")
