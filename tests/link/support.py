"""Building programs with our linker behind GCC, running them, and holding them against GNU's."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import binutils
from tests.support import ours, require


class Target(NamedTuple):
    name: str
    emulation: str
    prefix: str  # Of GNU's tools.
    runner: tuple = ()
    flags: tuple = ()

    def __str__(self):
        return self.name


X86_64 = Target("x86-64", "elf_x86_64", "")
I386 = Target(
    "i386",
    "elf_i386",
    "i686-linux-gnu-",
    # The C library must be the loader's own; with the cross compiler's copy, threads hang.
    ("env", "LD_LIBRARY_PATH=.:/usr/lib32:/usr/i686-linux-gnu/lib"),
)
RV64 = Target(
    "rv64", "elf64lriscv", "riscv64-linux-gnu-", ("qemu-riscv64", "-L", "/usr/riscv64-linux-gnu")
)
RV32 = Target(
    "rv32",
    "elf32lriscv",
    "riscv64-unknown-elf-",
    ("qemu-riscv32",),
    ("-march=rv32imac", "-mabi=ilp32"),
)
GLIBC_TARGETS = [X86_64, I386, RV64]


@cache
def linker_folder():
    """For `gcc -B`: it holds an `ld` that runs this copy of the package."""
    folder = Path(tempfile.mkdtemp(prefix="pyld-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    home = str(Path(binutils.__file__).parent.parent)
    lines = [f"#!{sys.executable}", "import sys", f"sys.path.insert(0, {home!r})"]
    (folder / "ld").write_text("\n".join([*lines, "from binutils.cli.ld import main", "main()\n"]))
    (folder / "ld").chmod(0o755)
    return folder


def execute(*words, cwd=None, check=True, **arguments):
    environment = os.environ | {"LC_ALL": "C"}
    done = subprocess.run(
        [str(word) for word in words],
        cwd=cwd,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=300,
        **{"env": environment} | arguments,
    )
    assert not check or done.returncode == 0, f"{words}: {done.returncode}\n{done.stderr}"
    return done


def driver(target, *words, cxx=False, gnu=False, cwd=None, check=True):
    """Run GCC for the target; it links with our linker, unless `gnu`."""
    program = target.prefix + ("g++" if cxx else "gcc")
    require(program)
    linker = () if gnu else ("-B", linker_folder())
    return execute(program, *linker, *target.flags, *words, cwd=cwd, check=check)


def compile_source(target, folder, name, text, *flags):
    """`name` ends in .c, .cc or .s. Return the object's path."""
    source = Path(folder) / name
    source.write_text(text)
    output = source.with_suffix(".o")
    driver(target, "-c", *flags, source, "-o", output, cxx=source.suffix == ".cc", gnu=True)
    return output


def run(target, program, *words, check=True, **arguments):
    """Run a program in its own folder, where it finds its libraries."""
    require(*target.runner[:1])
    program = Path(program).absolute()
    environment = os.environ | {"LD_LIBRARY_PATH": "."}
    command = [*target.runner, program, *words]
    return execute(*command, cwd=program.parent, check=check, env=environment, **arguments)


def pyld(*words):
    """In this process. The result has `status`, `stdout` and `stderr`."""
    return ours("ld", *words)


def gnu_ld(target, *words, cwd=None, check=True):
    require(target.prefix + "ld")
    return execute(target.prefix + "ld", "-m", target.emulation, *words, cwd=cwd, check=check)


def lint(path):
    """The kinds of thing that eu-elflint finds, without the numbers that differ between linkers."""
    require("eu-elflint")
    done = execute("eu-elflint", "--gnu-ld", "--quiet", path, check=False)
    lines = (done.stdout + done.stderr).splitlines()
    return {re.sub(r"\[ *\d+\]|\b(0x[0-9a-f]+|\d+)\b", "N", line) for line in lines if line}


def assert_lints_like(ours_path, gnu_path):
    assert lint(ours_path) - lint(gnu_path) == set()
