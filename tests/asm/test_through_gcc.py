"""pyas as GCC's assembler, and on what compilers write."""

import subprocess
import sys

import pytest

from tests.asm.compare import TARGETS, differences
from tests.asm.corpus.cache import Entry
from tests.asm.corpus.cases import all_cases
from tests.support import PACKAGE_HOME, require

# It unwinds its own stack, so the call frames must be right too.
HOSTED = """
#include <stdio.h>
#include <unwind.h>
static __thread int frames;
static _Unwind_Reason_Code count(struct _Unwind_Context *c, void *p) { frames++; return 0; }
static int __attribute__((noinline)) down(int n) {
    volatile int kept = n;
    if (!n) { frames = 0; _Unwind_Backtrace(count, 0); return frames; }
    return down(n - 1) + kept - n;
}
int main(void) { printf("%d %.1f\\n", down(7) - down(0), 2.5); return 42; }
"""
BARE = """
static const char text[] = "7 2.5\\n";
static void call(int number, int first, const void *second, int third) {
    register int a7 asm("a7") = number, a0 asm("a0") = first, a2 asm("a2") = third;
    register const void *a1 asm("a1") = second;
    asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}
void _start(void) { call(64, 1, text, 6); call(93, 42, 0, 0); }
"""
TOOLCHAINS = {
    "x86_64": ("gcc", HOSTED, ""),
    "i386": ("i686-linux-gnu-gcc -static", HOSTED, ""),
    "rv64": ("riscv64-linux-gnu-gcc -static -fasynchronous-unwind-tables", HOSTED, "qemu-riscv64"),
    "rv32": ("riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -nostdlib", BARE, "qemu-riscv32"),
}


@pytest.mark.parametrize("target", TOOLCHAINS)
def test_programs_built_through_gcc_run(tmp_path, target):
    compiler, source, emulator = TOOLCHAINS[target]
    require(compiler.split()[0], *emulator.split())
    script = tmp_path / "pyas"
    script.write_text(
        f"#!{sys.executable}\nimport sys\nsys.path.insert(0, {str(PACKAGE_HOME)!r})\n"
        "from binutils.cli.assembler import main\nmain()\n"
    )
    script.chmod(0o755)
    (tmp_path / "as").symlink_to(script)
    (tmp_path / "a.c").write_text(source)
    command = [*compiler.split(), f"-B{tmp_path}", "-O2", "-g", "-Wa,-v", "a.c", "-o", "a"]
    built = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert built.returncode == 0 and "pyas" in built.stderr, built.stderr
    done = subprocess.run([*emulator.split(), tmp_path / "a"], capture_output=True)
    assert (done.returncode, done.stdout) == (42, b"7 2.5\n")


SAMPLE = [
    *(f"{target}/gcc-O2g/features" for target in TARGETS),
    *(f"{target}/clang-pic/inline_asm" for target in TARGETS),
    "x86_64/gcc-frames/classes",
    "x86_64/clang-O2g/classes",
    "x86_64/gcc-O3/features",
    "i386/gcc-intel/features",
    "i386/gcc-pic/classes",
    "rv64/gcc-frames/classes",
    "rv32/clang-O2g/features",
]


@pytest.mark.parametrize("name", SAMPLE)
def test_compiler_output_gives_gnus_object(tmp_path, name):
    case = next(case for case in all_cases() if case.name == name)
    require(case.command[0], TARGETS[case.target][0])
    entry = Entry(tmp_path, case)
    entry.build()
    assert entry.expected.data is not None
    assert differences(case.target, entry.path, entry.options) == []
