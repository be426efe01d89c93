"""Frames, tail calls and the shape of optimised code."""

import re
import subprocess

import pytest

from tests.compiler.support import (
    I386,
    MACHINES,
    RV32,
    X86_64,
    build,
    compile_and_run,
    on_x86_linux,
)
from tests.support import require

each_machine = pytest.mark.parametrize("machine", [X86_64, I386, RV32], ids=str)
CALL = re.compile(r"call\s")


def code_of(machine, folder, text, *flags):
    """The instructions and labels, one a line."""
    source, output = folder / "unit.c", folder / "unit.s"
    source.write_text(text, encoding="utf-8")
    build(machine, "-S", "-fno-pic", "-O2", *flags, source, "-o", output)
    lines = [" ".join(line.split()) for line in output.read_text().splitlines()]
    return [line for line in lines if line.endswith(":") or line[:1].isalpha()]


def hottest_loop(code):
    """From the last label that a later conditional branch names, to that branch."""
    for end in reversed(range(len(code))):
        label = code[end].split()[-1] + ":"
        if label in code[:end] and code[end].split()[0] not in ("j", "jmp"):
            return code[code.index(label) + 1 : end + 1]
    raise AssertionError(code)


def test_a_leaf_has_no_frame(tmp_path):
    text = "long f(long a, long b) { volatile long room[4]; room[a] = b; return room[1]; }"
    assert not [line for line in code_of(X86_64, tmp_path, text) if line.endswith(("sp", "bp"))]
    assert "subq $40, %rsp" in code_of(X86_64, tmp_path, text, "-mno-red-zone")
    assert "movq %rsp, %rbp" in code_of(X86_64, tmp_path, text, "-fno-omit-frame-pointer")


@each_machine
def test_an_early_exit_makes_no_frame(machine, tmp_path):
    text = "int g(int); int f(int *p, int k) { if (*p == k) return 1; return g(k) + g(p[1]); }"
    assert not re.match("push|sub|addi sp", code_of(machine, tmp_path, text)[1])
    assert re.match("push|sub|addi sp", code_of(machine, tmp_path, text, "-fno-shrink-wrap")[1])


@each_machine
def test_a_cold_call_leaves_the_loop_in_registers(machine, tmp_path):
    text = """
    __attribute__((cold)) void complain(void);
    int f(int *p, int *end) {
        int sum = 0;
        do { if (*p < 0) complain(); sum ^= *p; } while (++p != end);
        return sum;
    }"""
    code = code_of(machine, tmp_path, text)
    first_return = code.index("ret")
    assert not any(map(CALL.match, code[:first_return]))
    assert not [line for line in hottest_loop(code[:first_return]) if "sp)" in line]


@each_machine
def test_old_and_new_values_of_a_counter_share_a_register(machine, tmp_path):
    text = "void f(volatile int *d, unsigned n) { while (n--) *d++ = 7; }"
    loop = hottest_loop(code_of(machine, tmp_path, text, "-O1"))
    assert not [line for line in loop if re.fullmatch(r"mv .*|mov[lq] %\w+, %\w+", line)]


def test_constants_leave_a_loop(tmp_path):
    text = "void f(int *p, int n) { for (int i = 0; i < n; i++) p[i] = p[i] * 77777 + 99999; }"
    assert not [line for line in hottest_loop(code_of(RV32, tmp_path, text)) if line[:3] == "li "]


def test_a_load_starts_before_it_is_needed(tmp_path):
    text = "int f(int *p, int a, int b) { int t = (a ^ b) + 3; return (t << 2) + *p; }"
    assert not any(line.startswith("lw") for line in code_of(RV32, tmp_path, text)[-4:])
    assert code_of(RV32, tmp_path, text, "-fno-schedule-insns2")[-3].startswith("lw")


def test_volatile_accesses_keep_their_order(tmp_path):
    text = (
        "int f(volatile int *p, int k) { int a = p[0], b = p[1]; p[2] = k; return b * b / k + a; }"
    )
    accesses = [line.split()[-1] for line in code_of(RV32, tmp_path, text) if "(" in line]
    assert accesses == ["0(a0)", "4(a0)", "8(a0)"]


@each_machine
def test_one_epilogue_for_size(machine, tmp_path):
    text = "int g(int); int f(int a) { if (g(a)) return g(1) + a; if (g(3)) return 7; return -a; }"
    assert code_of(machine, tmp_path, text, "-Os").count("ret") == 1


def test_a_static_callee_leaves_other_registers_alone(tmp_path):
    text = """
    __attribute__((noinline)) static int next(int a) { return a * a + 1; }
    int f(int a, int b, int c) { return next(a) + b * c + b; }"""
    assert not [line for line in code_of(X86_64, tmp_path, text) if "push" in line]
    assert [line for line in code_of(X86_64, tmp_path, text, "-fno-ipa-ra") if "push" in line]


TAIL_CALLS = """
#define KEEP __attribute__((noinline))
typedef long long wide;
#define NINE int a, int b, int c, int d, int e, int f, int g, int h, int i
KEEP wide odd(int n, wide s, NINE);
wide (*volatile again)(int, wide, NINE) = odd;
KEEP wide even(int n, wide s, NINE) {
    if (!n) return s + a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
    return again(n - 1, s + i, b, c, d, e, f, g, h, i, a);
}
KEEP wide odd(int n, wide s, NINE) { return even(n - 1, s, a, b, c, d, e, f, g, h, i); }
int main(void) { return even(3600000, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) != 9000285; }
"""


@pytest.mark.parametrize("machine", MACHINES[:3], ids=str)
def test_tail_calls_take_no_stack(machine, tmp_path):
    assert compile_and_run(machine, tmp_path, TAIL_CALLS, "-O2", "-static").status == 0


WHOLES = """
#include <math.h>
#include <string.h>
double (*volatile library[])(double) = {floor, ceil};
float (*volatile short_library[])(float) = {floorf, ceilf};
volatile double samples[] = {0, 1e-300, .3, .5, .7, 1, 1.5, 2.5, 8388607.5, 8388609, 4294967296.5,
    4503599627370495.5, 4503599627370497, 1e300, INFINITY};
int main(void) {
    for (unsigned n = 0; n < 2 * sizeof samples / sizeof *samples; n++) {
        double x = n & 1 ? -samples[n / 2] : samples[n / 2];
        double ours[] = {floor(x), ceil(x), floorf(x), ceilf(x)};
        double theirs[] = {library[0](x), library[1](x), short_library[0](x), short_library[1](x)};
        if (memcmp(ours, theirs, sizeof ours)) return n + 1;
    }
    return !isnan(floor(samples[0] / samples[0]));
}"""


def test_floor_and_ceiling_need_no_call_on_i386(tmp_path):
    assert compile_and_run(I386, tmp_path, WHOLES, "-O2", "-static").status == 0
    text = "double floor(double); double f(double x) { return floor(x) + 1; }"
    assert not any(map(CALL.match, code_of(I386, tmp_path, text)))


HARDENED = "-fstack-protector-all -fstack-clash-protection -fcf-protection -DROOM=22000"
UNWOUND = """
#ifndef ROOM
#define ROOM 1
#endif
struct pair { int a[5]; };
__attribute__((noinline)) struct pair make(int n) { struct pair p = {{n, n}}; return p; }
int total;
__attribute__((noinline)) int last(int n) {
    volatile char room[ROOM];
    return total += *room = n;
}
__attribute__((noinline)) int walk(int n, int m) {
    if (n > 3) return m;
    int a = make(n).a[1];
    if (a == 1) return last(a + m);
    return walk(n + 1, m + a) * a + m;
}
int main(void) { return walk(1, 2) + walk(2, 2) == 0; }
"""


@on_x86_linux
@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
@pytest.mark.parametrize("flag", ["-fno-pic", "-fPIE", "-Os", "-fno-omit-frame-pointer", HARDENED])
def test_gdb_finds_main_from_every_instruction(machine, flag, tmp_path):
    require("gdb")
    source, program, script = tmp_path / "walk.c", tmp_path / "walk", tmp_path / "script"
    source.write_text(UNWOUND)
    script.write_text("break *main\nrun\nset $top = $sp\nwhile $sp <= $top\nbt\nstepi\nend\n")
    build(machine, "--libc=bundled", "-static", "-O2", *flag.split(), source, "-o", program)
    words = ["gdb", "-nx", "-batch", "-x", script, program]
    output = subprocess.run(words, capture_output=True, text=True, timeout=60).stdout
    traces = [
        re.findall(r"^#\d+ .*?([\w?.]+) \(\)", each, re.M)
        for each in re.split("^(?=#0 )", output, flags=re.M)
    ]
    inner = [trace for trace in traces if trace[:1] in (["walk"], ["make"], ["last"])]
    assert len(inner) > 50
    assert all(trace[-1] == "main" and set(trace[1:-1]) <= {"walk"} for trace in inner)


SCOPES = """
__attribute__((noipa)) int fill(char *to, int n) {
    __builtin_memset(to, n, 100);
    return to[50];
}
static inline int first(int n) { char a[100]; return fill(a, n) + a[1]; }
static inline int second(int n) { char b[100]; return fill(b, n) + b[2]; }
static inline int around(int (*inner)(int)) { char c[100]; return fill(c, 1), inner(2) + c[3]; }
__attribute__((noipa)) int blocks(int n) {
    char outer[100];
    int sum = fill(outer, 1);
    if (n) { char one[400]; sum += fill(one, 2); { char in[100]; sum += fill(in, 3) + *one; } }
    for (int i = 0; i < 2; i++) { int two[100]; sum += fill((char *)two, 4); }
    switch (n) { char three[400]; case 1: sum += fill(three, 5); }
    return sum + *outer;
}
__attribute__((noipa, flatten)) int inlined(int n) { return first(n) + second(n + 1); }
__attribute__((noipa, flatten)) int nested(void) { return around(first); }
int main(void) { return blocks(1) + inlined(1) + nested(); }
"""


@each_machine
def test_variables_that_are_never_alive_at_once_share_room(machine, tmp_path):
    assert compile_and_run(machine, tmp_path, SCOPES, "-Os").status == 22 + 6 + 5

    def frames(*flags):
        code = "\n".join(code_of(machine, tmp_path, SCOPES, *flags))
        return [int(size) // 100 for size in re.findall(r"(?:sub. \$|sp, -)(\d{3,})", code)]

    assert frames() == [6, 1, 2]
    assert frames("-fstack-reuse=none") == [14, 2, 2]


MISALIGNED = r"""
struct __attribute__((aligned(16))) pair { long a, b; };
__attribute__((noipa)) int offset(void *p) { return (long)p & 15; }
int depth(void), call_misaligned(int (*)(struct pair, ...));
#ifdef __x86_64__
__asm__("depth: lea 8(%rsp), %eax; and $15, %eax; ret; call_misaligned: call *%rdi; ret");
#else
__asm__("depth: lea 4(%esp), %eax; and $15, %eax; ret;"
        "call_misaligned: mov 4(%esp), %eax; sub $32, %esp; call *%eax; add $32, %esp; ret");
#endif
MARK int leaf(struct pair p, ...) { _Alignas(16) char a[16], *volatile q = a; return (long)q & 15; }
MARK int last(struct pair p, ...) { return depth(); }
MARK int whole(struct pair p, ...) {
    volatile int n = 3;
    _Alignas(16) char fixed[5000], varying[n];
    return offset(fixed) | offset(varying) | offset(&p) | depth();
}
int main(void) {
    return !!call_misaligned(leaf) + 2 * !!call_misaligned(last) + 4 * !!call_misaligned(whole);
}
"""


@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os"])
def test_a_misaligned_stack_is_put_right_on_request(machine, level, tmp_path):
    def status(*flags):
        return compile_and_run(machine, tmp_path, MISALIGNED, level, *flags).status

    assert status("-DMARK=", "-mstackrealign", "-mno-stackrealign") == 7
    assert status("-DMARK=", "-mstackrealign", "-fstack-protector", "-fstack-clash-protection") == 0
    assert status("-DMARK=__attribute__((force_align_arg_pointer))", "-Werror") == 0


PADDING = """
#include <stdarg.h>
struct padding { __int128 : 100; } none;
long after(long a, long b, long c, long d, long e, struct padding p, ...) {
    va_list list;
    va_start(list, p);
    long in_register = va_arg(list, long);
    return 10 * in_register + va_arg(list, long);
}
int main(void) { return after(0, 0, 0, 0, 0, none, 1L, 2L, 3L, 4L); }
"""


def test_a_struct_of_padding_takes_no_room_before_variable_arguments(tmp_path):
    """GCC's callers give it none either. Its `va_start` skips 16 bytes, and so finds 14."""
    assert compile_and_run(X86_64, tmp_path, PADDING).status == 12


FLOATS = """
typedef struct { float x, y, z; } Vector;
typedef struct { float x, y; int n; } Mixed;
#define OPAQUE __attribute__((noipa))
OPAQUE Vector add(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
#ifdef RUN
OPAQUE Vector turned(Vector a) { return (Vector){a.y, a.x, a.z}; }
OPAQUE Vector with_y(Vector a, float y) { a.y = y; return a; }
OPAQUE Vector with_x(Vector a, float x) { a.x = x; return a; }
OPAQUE Mixed either(Vector a, int n) {
    if (n > 1) return (Mixed){a.z, a.y, n};
    if (n) return (Mixed){add(a, a).y, a.x, 7};
    return (Mixed){1, 2, 3};
}
int main(void) {
    Vector a = {1, 2, 3}, v = add(turned(a), with_x(with_y(a, 20), 10));
    Mixed m = either(v, 2), n = either(v, 1);
    return !(m.x == 6 && m.y == 21 && m.n == 2 && n.x == 42 && n.y == 12 && n.n == 7);
}
#endif
"""


def test_a_struct_of_floats_stays_in_their_registers(tmp_path):
    assert not [line for line in code_of(X86_64, tmp_path, FLOATS) if re.search("%[re]", line)]
    for level in ("-O2", "-Os"):
        assert compile_and_run(X86_64, tmp_path, FLOATS, level, "-DRUN").status == 0
