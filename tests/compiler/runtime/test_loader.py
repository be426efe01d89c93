"""Dynamic programs, under the C library's own loader and under pyelfrun's."""

import os
import shutil
import subprocess
import sys

import pytest

import binutils
from tests.compiler.runtime.support import ROOT
from tests.compiler.support import IS_X86_LINUX, MACHINES, RV32, X86_64, build, on_x86_linux, run

BASE = """
    #include <stdio.h>
    #include <stdlib.h>
    _Thread_local char mark = 'b';
    int shared = 10;
    int from_program(void);
    int overridden(void) { return 1; }
    int (*pointer)(void) = overridden;
    __attribute__((constructor)) static void first(void) {
        printf("base %s %d\\n", getenv("LC_ALL"), from_program());
    }
    __attribute__((destructor)) static void last(void) { puts("base ends"); }
    int base(void) { return shared++ + overridden() + mark; }
"""
MIDDLE = """
    #include <stdio.h>
    extern _Thread_local char mark, own;
    static _Thread_local _Alignas(32) int calls = 5;
    int base(void), absent(void) __attribute__((weak));
    __attribute__((constructor)) static void first(void) { puts("middle"); }
    __attribute__((destructor)) static void last(void) { puts("middle ends"); }
    void *their_puts(void) { return puts; }
    int middle(void) { mark++; return base() + calls++ + own + (absent ? 1000 : 0); }
"""
PLUG_IN = """
    extern int shared;
    _Thread_local int count = 40;
    __attribute__((constructor)) static void first(void) { count++; }
    int plugged(void) { return ++count + shared; }
"""
PROGRAM = """
    #include <dlfcn.h>
    #include <stdio.h>
    extern int shared, (*pointer)(void);
    extern _Thread_local char mark;
    _Thread_local char own = 3;
    int small = 6, middle(void);
    void *their_puts(void);
    int from_program(void) { return small; }
    int overridden(void) { return 2; }
    __attribute__((destructor)) static void last(void) { puts("program ends"); }
    int main(void) {
        int sum = middle();
        fprintf(stdout, "%d %d %c %d %d\\n", sum, shared, mark, pointer(), their_puts() == puts);
        void *handle = dlopen("libplug.so", RTLD_NOW);
        int (*plugged)(void) = dlsym(handle, "plugged");
        printf("%d %d", plugged(), !dlsym(RTLD_DEFAULT, "plugged"));
        printf(" %d", !dlopen("libnone.so", RTLD_NOW) && dlerror() && !dlerror());
        printf(" %d\\n", dlclose(handle));
    }
"""
EXPECTED = "base C 6\nmiddle\n119 11 c 2 1\n53 1 1 0\nprogram ends\nmiddle ends\nbase ends\n"


def link(machine, folder, name, text, *flags):
    (folder / "a.c").write_text(text)
    build(machine, "--libc=bundled", folder / "a.c", "-L", folder, *flags, "-o", folder / name)
    return folder / name


def library(machine, folder, name, text, *flags):
    return link(machine, folder, f"lib{name}.so", text, "-shared", "-fPIC", *flags)


@pytest.mark.parametrize("style", ["pie", "no-pie"])
@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_libraries(machine, style, tmp_path):
    library(machine, tmp_path, "base", BASE, "-Wl,--hash-style=sysv")
    library(machine, tmp_path, "middle", MIDDLE, "-lbase", "-Wl,--hash-style=gnu")
    library(machine, tmp_path, "plug", PLUG_IN)
    flags = f"-f{style}", f"-{style}", "-lmiddle", "-lbase"
    program = link(machine, tmp_path, "program", PROGRAM, *flags)
    assert binutils.open_elf(program).needed_libraries[-1] == "libc-pycc.so.1"
    environment = os.environ | {"LC_ALL": "C", "LD_LIBRARY_PATH": ".", "PYTHONPATH": str(ROOT)}
    runners = [[sys.executable, "-m", "binutils.cli.elfrun", "--dir", ".", "--env", "LC_ALL=C"]]
    if IS_X86_LINUX and (machine is not RV32 or shutil.which(RV32.qemu)):
        runners.append([RV32.qemu] * (machine is RV32))
    for runner in runners:
        done = subprocess.run(
            [*runner, program], cwd=tmp_path, env=environment, capture_output=True
        )
        assert (done.stdout.decode(), done.stderr, done.returncode) == (EXPECTED, b"", 0)


def test_a_run_path_may_start_at_the_program(tmp_path):
    (tmp_path / "lib").mkdir()
    library(RV32, tmp_path / "lib", "f", "int f(void) { return 7; }")
    flags = f"-L{tmp_path}/lib", "-lf", "-Wl,-rpath,/none:$ORIGIN/lib"
    program = link(RV32, tmp_path, "program", "int f(void); int main() { return f(); }", *flags)
    assert run(RV32, program).status == 7


@on_x86_linux
def test_what_cannot_be_loaded_is_named(tmp_path):
    path = library(X86_64, tmp_path, "f", "int f(void) { return 7; }")
    program = link(X86_64, tmp_path, "program", "int f(void); int main() { return f(); }", "-lf")
    whole = library(X86_64, tmp_path, "f", "int g;").read_bytes()
    for data, message in [
        (whole, "undefined symbol: f"),
        (whole[:2000], "libf.so: the file is cut short"),
        (b"text", "libf.so: cannot open shared object file"),
    ]:
        path.write_bytes(data)
        result = run(X86_64, program)
        assert result.status == 127
        assert message in result.stderr
