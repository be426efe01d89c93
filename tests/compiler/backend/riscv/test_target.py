"""What only the RV32 target has: code models, far things, its inline assembly and attributes."""

import subprocess

import pytest

from compiler.backend.riscv import far_jumps
from tests.compiler.fitting.support import assert_passes
from tests.compiler.support import RV32, build, pycc, rv32
from tests.support import require

RV32GC = rv32("rv32gc", "ilp32d")
ADDRESSES = """
int table[2000] = {[1999] = 7};
static double half = 0.5;
extern int absent __attribute__((weak));
_Thread_local int own = 3;
int pick(int n) {
    switch (n) { case 1: return 4; case 2: return 9; case 3: return 2; case 5: return 6;
                 case 6: return 8; }
    return 0;
}
int main(void) {
    int (*indirect)(int) = pick;
    CHECK(table[1999] == 7 && half * 1.25 == 0.625 && !&absent && ++own == 4);
    CHECK(indirect(2) == 9 && pick(4) == 0 && pick(6) == 8 && pick(7) == 0 && pick(-1) == 0);
}
"""
FRAMES = """
struct big { int words[700]; };
int last(int count, ...) {
    volatile char room[70000];
    __builtin_va_list rest;
    __builtin_va_start(rest, count);
    room[0] = room[69999] = 1;
    long long number = 0;
    while (count--) number = __builtin_va_arg(rest, long long);
    return (number >> 32) + room[0] + room[69999];
}
struct big changed(struct big big) { big.words[699]++; return big; }
int main(int count, char **words) {
    struct big big = {{[699] = 4}};
    _Alignas(64) char aligned[3], sized[count + 4000];
    char *taken = __builtin_alloca(count + 20);
    sized[0] = taken[0] = 5;
    CHECK(changed(big).words[699] == 5 && big.words[699] == 4 && (long)aligned % 64 == 0);
    CHECK(last(5, 1ll, 2ll, 3ll, 4ll, 5ll << 32) == 7 && sized[0] == 5 && taken[0] == 5);
    CHECK(__builtin_frame_address(0) > (void *)&big && __builtin_return_address(0));
}
"""
ASSEMBLY = r"""
__attribute__((naked)) int twice(int n) { __asm__("add a0, a0, a0\n ret"); }
int main(void) {
    int sum, cell = 5, old;
    double root;
    __asm__("add%i2 %0, %1, %2" : "=r"(sum) : "r"(cell), "rI"(7));
    CHECK(sum == 12);
    __asm__("add%i2 %0, %z1, %2" : "=r"(sum) : "rJ"(0), "rI"(70000));
    CHECK(sum == 70000);
    __asm__("lw %0, %1\n slli %0, %0, %2\n addi %0, %0, %3" : "=r"(sum) : "m"(cell), "K"(2),"i"(1));
    CHECK(sum == 21);
    __asm__("amoadd.w %0, %2, %1" : "=r"(old), "+A"(cell) : "r"(3) : "memory");
    CHECK(old == 5 && cell == 8);
    __asm__("fsqrt.d %0, %1" : "=f"(root) : "f"(6.25) : "ft0", "x5", "s1");
    CHECK(root == 2.5);
    register int third __asm__("a2") = 40, saved __asm__("s3");
    __asm__("addi s3, a2, 2" : "=r"(saved) : "r"(third));
    CHECK(saved == 42 && twice(4) == 8);
}
"""


def assembly_of(folder, text, *flags):
    (folder / "unit.c").write_text(text)
    return build(RV32GC, "-S", "-w", *flags, folder / "unit.c", "-o", "-").stdout.decode()


@pytest.mark.parametrize("model", ["-fno-pic", "-mcmodel=medany", "-fPIE", "-fPIC"])
def test_code_models(model, tmp_path):
    assert_passes(RV32GC, tmp_path, ADDRESSES, model, "-static")
    assert ("%hi(" in assembly_of(tmp_path, ADDRESSES, model)) == (model == "-fno-pic")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_large_and_changing_frames(level, tmp_path):
    assert_passes(RV32, tmp_path, FRAMES, level)


def test_far_jumps(tmp_path, monkeypatch):
    monkeypatch.setattr(far_jumps, "MOST_INSTRUCTIONS", 0)
    text = """int main(void) {
        int sum = 0;
        for (int n = 0; n < 9; n++)
            switch (n) {
            case 20: __asm__(".space 1100000");
            case 1: sum++; case 2: sum++; case 3: sum++; case 4: sum++; case 5: sum++;
            }
        CHECK(sum == 15);
    }"""
    assert_passes(RV32, tmp_path, text)


def test_inline_assembly(tmp_path):
    assert_passes(RV32GC, tmp_path, ASSEMBLY)


@pytest.mark.parametrize("argument, ending", [("", "mret"), ('("supervisor")', "sret")])
def test_an_interrupt_handler_keeps_every_register(argument, ending, tmp_path):
    text = f"void tick(void); __attribute__((interrupt{argument})) void handler(void) {{ tick(); }}"
    lines = [line.split() for line in assembly_of(tmp_path, text, "-O0").splitlines() if line]
    stored = [line[1:] for line in lines if line[0] in ("sw", "fsd")]
    assert stored == [line[1:] for line in lines if line[0] in ("lw", "fld")]
    assert len(stored) == 1 + 1 + 8 + 7 + 8 + 12  # ra, s0, a*, t*, fa* and ft*.
    assert [ending] in lines


def test_a_naked_function_has_no_variables(tmp_path):
    (tmp_path / "unit.c").write_text("__attribute__((naked)) void f(void) { volatile int n = 1; }")
    result = pycc(*RV32.flags, "-S", tmp_path / "unit.c", "-o", "-")
    assert result.status == 1
    assert "'f' is 'naked'" in result.stderr


@pytest.mark.parametrize("model", ["-fno-pic", "-fPIC"])
@pytest.mark.parametrize("text", [ADDRESSES, FRAMES, ASSEMBLY], ids=["addresses", "frames", "asm"])
def test_gnu_as_takes_the_text(text, model, tmp_path):
    require("riscv64-unknown-elf-as")
    assembly = assembly_of(tmp_path, "#define CHECK(x) if (!(x)) return 1\n" + text, "-g", model)
    command = ["riscv64-unknown-elf-as", *RV32GC.flags, "-o", tmp_path / "unit.o"]
    done = subprocess.run(command, input=assembly, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_t6_is_no_operand_in_a_large_frame(tmp_path):
    text = 'void f(void) { char a[4000]; register char *p asm("t6") = a; asm("" :: "r"(p)); }'
    (tmp_path / "unit.c").write_text(text)
    result = pycc(*RV32.flags, "-S", tmp_path / "unit.c", "-o", "-")
    assert result.status == 1
    assert "cannot be in 't6'" in result.stderr
