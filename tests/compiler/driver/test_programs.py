"""From source to a running program, by the commands that a user types."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import binutils
from tests.compiler.support import I386, IS_X86_LINUX, MACHINES, RV32, X86_64, build, pycc, run
from tests.support import ours, require

FILES = {
    "hello.c": '#include <stdio.h>\nint main(void) { printf("hello %d\\n", 42); return 3; }\n',
    "one.c": "int counter = 20;\nint one(void) { return ++counter; }\n",
    "main.c": """#include <stdio.h>
        extern int counter;
        int one(void);
        int main(void) { int n = one(); printf("%d\\n", n + counter); }""",
    "open.c": """#include <dlfcn.h>
        int main(void) { return ((int (*)(void))dlsym(dlopen("./libone.so", RTLD_NOW), "one"))(); }
        """,
}
GLIBC = {X86_64: "/usr/include/stdio.h", I386: "/usr/i686-linux-gnu/lib/libc.so"}
SETUPS = [(each, "bundled") for each in MACHINES] + [(each, "system") for each in GLIBC]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.fixture(params=SETUPS, ids=lambda pair: f"{pair[0]}-{pair[1]}")
def machine(request):
    machine, libc = request.param
    if libc == "system":
        if not IS_X86_LINUX:
            pytest.skip("glibc's programs need an x86 Linux")
        require(GLIBC[machine])
    return machine._replace(flags=(*machine.flags, f"--libc={libc}"))


@pytest.fixture
def cc(machine, monkeypatch):
    """pycc, with no tool on the PATH."""

    def compile(line):
        with monkeypatch.context() as patch:
            patch.setenv("PATH", "")
            assert build(machine, *line.split()).stderr == ""

    return compile


def is_dynamic(path):
    return binutils.open_elf(Path(path).read_bytes()).interpreter is not None


def test_step_by_step_on_rv32():
    flags = "-march=rv32g", "-mabi=ilp32"
    Path("sum.c").write_text("#define N 6\nint main(void) { int n = N; return n * 7; }\n")
    assert pycc(*flags, "-E", "sum.c", "-o", "sum.i").status == 0
    assert pycc(*flags, "-S", "sum.i").status == 0
    assert ours("as", *flags, "sum.s", "-o", "sum.o").status == 0
    assert b"<main>:" in ours("objdump", "-d", "sum.o").stdout
    assert ours("ld", "-Ttext", "0x80000000", "sum.o", "-o", "bare").status == 0
    assert binutils.open_elf("bare").section(".text").address == 0x80000000
    for given in (flags, ()):
        assert pycc(*given, "-Ttext", "0x80000000", "sum.o", "-o", "sum").status == 0
        elf = binutils.open_elf(Path("sum").read_bytes())
        assert [each.value for each in elf.symbols if each.name == "_start"] == [0x80000000]
        assert run(RV32, "sum").status == 42


@pytest.mark.parametrize("mode", ["", "-static", "-no-pie -s", "-pie"])
def test_hello_world(machine, cc, mode):
    cc(f"hello.c {mode}")
    assert run(machine, "a.out")[:2] == (3, b"hello 42\n")
    assert is_dynamic("a.out") == (mode != "-static")
    assert sorted(os.listdir()) == sorted([*FILES, "a.out"])


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-ffreestanding", False),
        ("-ffreestanding -fhosted", True),
        ("-Tdata=0x900000", False),
        ("-Wl,-Ttext,0x900000", False),
        ("-Xlinker --section-start=.text=0x900000", False),
        ("-Ttext 0x900000 -ldl", True),
        ("-nodefaultlibs -lc -lgcc", False),
        ("-nodefaultlibs -pie -lc -lgcc", True),
    ],
)
def test_a_program_that_stands_alone_is_static(flags, expected):
    build(RV32, "hello.c", *flags.split())
    assert is_dynamic("a.out") == expected
    assert run(RV32, "a.out")[:2] == (3, b"hello 42\n")


@pytest.mark.parametrize("is_there", [False, True])
def test_pyelfrun_needs_no_former_cache(is_there):
    library = Path("former/rv32g-ilp32-libc/libc-pycc.so.1").absolute()
    if is_there:
        library.parent.mkdir(parents=True)
        build(RV32, "-shared", "one.c", "-o", library)
    build(RV32, "hello.c", f"-Wl,-dynamic-linker,{library}")
    assert binutils.open_elf("a.out").interpreter == str(library)
    assert run(RV32, "a.out", emulated=True)[:2] == (3, b"hello 42\n")


def test_a_static_library(machine, cc):
    cc("-c one.c")
    assert ours("ar", "cr", "libone.a", "one.o").status == 0
    cc("main.c -L. -lone -lm -o main")
    assert run(machine, "main")[:2] == (0, b"42\n")


def test_a_shared_library(machine, cc):
    cc("-shared -fPIC one.c -Wl,-soname,libone.so -o libone.so")
    for library in ("-L. -lone", "libone.so"):
        cc(f"main.c {library} -o main")
        assert run(machine, "main")[:2] == (0, b"42\n")
        assert is_dynamic("main")
    if machine.qemu != RV32.qemu:
        cc("open.c -ldl -o open")
        assert run(machine, "open").status == 21


def test_a_partial_link(machine, cc):
    cc("-r one.c main.c -o both.o")
    cc("both.o -o main")
    assert run(machine, "main").stdout == b"42\n"


def test_without_the_c_library(machine, cc):
    cc("-nostdlib -ffreestanding -static -e one one.c -lgcc -o one")
    elf = binutils.open_elf("one")
    assert [
        each.name for each in elf.symbols if each.value == elf.header.e_entry and each.size
    ] == ["one"]
    assert "undefined reference to `printf'" in pycc(*machine.flags, "-nostdlib", "hello.c").stderr


def test_a_static_position_independent_program():
    require(GLIBC[X86_64], "/usr/lib/x86_64-linux-gnu/rcrt1.o")
    build(X86_64, "-static-pie", "hello.c")
    assert (run(X86_64, "a.out").stdout, is_dynamic("a.out")) == (b"hello 42\n", False)


def test_a_program_from_standard_input_replaces_a_former_one(monkeypatch):
    Path("a.out").write_text("former")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"int main() { return 9; }")))
    build(X86_64, "-xc", "-")
    assert run(X86_64, "a.out").status == 9


def test_a_failed_link_names_the_source_and_leaves_nothing():
    result = pycc("--libc=bundled", "main.c")
    assert (result.status, os.path.exists("a.out")) == (1, False)
    assert "`one'" in result.stderr
    assert "main.c" in result.stderr


def test_make():
    require("make")
    Path("Makefile").write_text("CFLAGS = -MMD -MP -Wall\nmain: main.o one.o\n-include *.d\n")
    command = f"CC={sys.executable} -m binutils.cli.cc"
    environment = os.environ | {"PYTHONPATH": str(Path(binutils.__file__).parent.parent)}
    subprocess.run(["make", "-s", command], check=True, env=environment)
    assert run(X86_64, "main").stdout == b"42\n"
    assert subprocess.run(["make", "-q", command], env=environment).returncode == 0
