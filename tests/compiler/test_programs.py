"""The self-checking programs pass on every target at every level, and also with GCC."""

from pathlib import Path

import pytest

from tests.compiler.support import I386, LEVELS, MACHINES, X86_64, build, gcc, run

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.c"))
each_program = pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)


@each_program
@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("level", LEVELS)
def test_with_pycc(level, machine, source, tmp_path):
    build(machine, level, "--libc=bundled", "-static", source, "-o", tmp_path / "program")
    assert run(machine, tmp_path / "program") == (0, b"", "")


@each_program
@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
def test_with_gcc(machine, source, tmp_path):
    gcc(machine, "-w", "-static", source, "-o", tmp_path / "program")
    assert run(machine, tmp_path / "program") == (0, b"", "")
