"""C programs on pycc's runtime, of which we are the loader, and on glibc, which has its own."""

import os
import shutil
from pathlib import Path

import pytest

import binutils
from tests.compiler import support as pycc
from tests.link.support import GLIBC_TARGETS, RV64, X86_64, driver

PROGRAMS = Path(__file__).parent / "programs"
COMPILERS = [*pycc.MACHINES, *GLIBC_TARGETS]
NAMES = [f"{'pycc' if c in pycc.MACHINES else 'gcc'}-{c}" for c in COMPILERS]
every_compiler = pytest.mark.parametrize("compiler", COMPILERS, ids=NAMES)


def make(compiler, output, source, *words):
    if compiler in pycc.MACHINES:
        pycc.build(compiler, "--libc=bundled", PROGRAMS / source, *words, "-o", output)
    else:
        driver(compiler, PROGRAMS / source, *words, "-o", output, gnu=True)
    return output


@every_compiler
@pytest.mark.parametrize("mode", [["-static"], ["-fPIE", "-pie"]], ids=["static", "dynamic"])
def test_system_calls(compiler, mode, tmp_path):
    program = make(compiler, tmp_path / "system", "system.c", *mode)
    done = binutils.run_program(program, folders=[tmp_path])
    assert (done.stdout, done.report, done.status) == (b"done\n", "", 0)


@every_compiler
@pytest.mark.parametrize("mode", [["-fPIE", "-pie"], ["-fno-pie", "-no-pie"]], ids=["pie", "fixed"])
def test_libraries(compiler, mode, tmp_path):
    (tmp_path / "lib").mkdir()
    make(compiler, tmp_path / "lib/libone.so", "library.c", "-shared", "-fPIC")
    plugin = make(compiler, tmp_path / "plugin.so", "plugin.c", "-shared", "-fPIC")
    words = f"-L{tmp_path / 'lib'}", "-lone", "-Wl,-rpath,$ORIGIN/lib"
    program = make(compiler, tmp_path / "user", "user.c", *mode, *words)
    done = binutils.run_program(program, ["./plugin.so"], folders=[tmp_path])
    assert (done.stdout, done.report) == (b"begin\n19 11 4 7 second 2 1\n42 1\nend\n", "")
    done = binutils.run_program(program, [plugin], show_map=True)
    assert b"cannot open shared object file" in done.stdout
    assert "libone.so: " in done.report


@pytest.mark.parametrize("compiler", [pycc.X86_64, pycc.I386], ids=str)
@pytest.mark.parametrize("count", [False, True])
def test_remainders_are_exact(compiler, count, tmp_path):
    program = make(compiler, tmp_path / "remainders", "remainders.c")
    assert binutils.run_program(program, count=count).status == 0


def test_a_program_from_another_host_gets_this_one_s_runtime(tmp_path):
    program = make(pycc.I386, tmp_path / "system", "system.c", "-fPIE", "-pie")
    path = binutils.open_elf(program.read_bytes()).interpreter.encode()
    program.write_bytes(program.read_bytes().replace(path, b"/?" + path[2:]))
    assert binutils.run_program(program, folders=[tmp_path]).stdout == b"done\n"


def test_a_sysroot_with_absolute_links(tmp_path):
    program = make(RV64, tmp_path / "system", "system.c")
    root, interpreter = tmp_path / "root", binutils.open_elf(program).interpreter
    for name in "lib", "real":
        (root / name).mkdir(parents=True)
    for name in os.path.basename(interpreter), "libc.so.6":
        shutil.copy(f"/usr/riscv64-linux-gnu/lib/{name}", root / "real")
        (root / "lib" / name).symlink_to(f"/real/{name}")
    done = binutils.run_program(program, sysroot=root, folders=[tmp_path], show_map=True)
    assert (done.stdout, f"{root}/real/libc.so.6: " in done.report) == (b"done\n", True)


def test_the_interpreter_is_shown_only_the_libraries_and_cannot_change_them(tmp_path):
    source = tmp_path / "open.c"
    source.write_text("""#include <stdio.h>
        int main(int n, char **v) {
            while (*++v) printf("%d%d ", !!fopen(*v, "r"), !!fopen(*v, "r+"));
        }""")
    library = make(X86_64, tmp_path / "libone.so", "library.c", "-shared", "-fPIC")
    program = make(
        X86_64, tmp_path / "open", source, "-Wl,--no-as-needed", f"-L{tmp_path}", "-lone"
    )
    done = binutils.run_program(
        program, ["/lib/libone.so", library, source], library_path=[tmp_path]
    )
    assert done.stdout == b"begin\n10 00 00 end\n"
