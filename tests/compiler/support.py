"""Compiling, linking and running C for each target, with pycc and with GCC."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import Result, ours, require


class Machine(NamedTuple):
    name: str
    flags: tuple  # For pycc.
    gcc: tuple
    qemu: str

    def __str__(self):
        return self.name


_RV32G = ("-march=rv32g", "-mabi=ilp32")
X86_64 = Machine("x86-64", ("-m64",), ("gcc",), "qemu-x86_64")
I386 = Machine("i386", ("-m32",), ("i686-linux-gnu-gcc", "-msse2", "-mfpmath=sse"), "qemu-i386")
RV32 = Machine("rv32", _RV32G, ("riscv64-unknown-elf-gcc", *_RV32G), "qemu-riscv32")
MACHINES = [X86_64, I386, RV32]
LEVELS = ["-O0", "-O1", "-O2", "-Os"]
# With PYCC_TEST_LEVEL=2 and the like, `build` optimises wherever a test names no level itself.
FORCED_LEVEL = [f"-O{level}" for level in os.environ.get("PYCC_TEST_LEVEL", "").split()]
IS_X86_LINUX = sys.platform == "linux" and platform.machine() == "x86_64"
on_x86_linux = pytest.mark.skipif(not IS_X86_LINUX, reason="needs x86-64 Linux")


def rv32(isa, abi="ilp32"):
    flags = (f"-march={isa}", f"-mabi={abi}")
    return Machine(f"{isa}-{abi}", flags, (RV32.gcc[0], *flags), RV32.qemu)


def pycc(*words):
    """In this process. The result has `status`, `stdout` (bytes) and `stderr`."""
    return ours("cc", *words)


def build(machine, *words):
    """Run pycc, which must succeed."""
    result = pycc(*machine.flags, *FORCED_LEVEL, *words)
    assert result.status == 0, result.stderr
    return result


def gcc(machine, *words):
    require(machine.gcc[0])
    result = _execute([*machine.gcc, *words])
    assert result.status == 0, result.stderr
    return result


def run(machine, program, *words, stdin=b"", emulated=False):
    """Natively, else under qemu-user, else under pyelfrun; with `emulated`, under pyelfrun.

    It runs in its own folder, and finds its shared libraries there.
    """
    program = Path(program).absolute()
    loader = [sys.executable, "-m", "binutils.cli.elfrun", "--dir", "."]
    if "zbb" in machine.name:  # pyelfrun lacks it.
        require(machine.qemu)
    if emulated:
        runner = loader
    elif IS_X86_LINUX and machine.qemu != RV32.qemu:
        runner = []
    else:
        runner = [machine.qemu] if shutil.which(machine.qemu) else loader
    return _execute([*runner, program, *words], program.parent, stdin)


def built(machine, folder, text, *flags):
    """The path of the program that is made of this C."""
    source, program = Path(folder) / "program.c", Path(folder) / "program"
    source.write_text(text, encoding="utf-8")
    build(machine, source, *flags, "-o", program)
    return program


def compile_and_run(machine, folder, text, *flags):
    """The result of a C program's run. It uses the bundled runtime unless `flags` say otherwise."""
    return run(machine, built(machine, folder, text, "--libc=bundled", *flags))


def _execute(words, folder=None, stdin=b""):
    import binutils

    home = str(Path(binutils.__file__).parent.parent)
    environment = os.environ | {"LC_ALL": "C", "LD_LIBRARY_PATH": ".", "PYTHONPATH": home}
    done = subprocess.run(
        list(map(str, words)),
        cwd=folder,
        input=stdin,
        capture_output=True,
        env=environment,
        timeout=300,
    )
    return Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
