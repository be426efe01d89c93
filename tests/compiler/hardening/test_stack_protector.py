"""-fstack-protector: which functions get a guard, and that overflows in them abort."""

import pytest

import compiler
from tests.compiler.hardening.compare import functions_with, guarded_functions
from tests.compiler.support import (
    I386,
    LEVELS,
    MACHINES,
    RV32,
    X86_64,
    built,
    gcc,
    on_x86_linux,
    run,
)

KINDS = """
void use(void *);
struct big { long words[8]; } give(void);
int nothing(int n) { return n + 1; }
void buffer(void) { char text[8]; use(text); }
void short_text(void) { char text[4]; use(text); }
void nested(void) { struct { int n; struct { char text[20]; } inner; } outer; use(&outer); }
void numbers(void) { int list[20]; use(list); }
int indexed(int n) {
    int list[20]; for (int i = 0; i < n; i++) list[i] = i * n; return list[n / 2];
}
void address(void) { int n; use(&n); }
long result(void) { return give().words[1]; }
int members(int n) { struct { int a, b; } pair = {n, n}; return pair.a + pair.b; }
void variable(int n) { int list[n]; use(list); }
void allocated(int n) { use(__builtin_alloca(n)); }
__attribute__((stack_protect)) void asked(void) { use(0); }
__attribute__((no_stack_protector)) void refused(void) { char text[99]; use(text); }
__attribute__((optimize("no-stack-protector"))) void lax(void) { char text[99]; use(text); }
"""
PLAIN = "buffer nested variable allocated asked"
STRONG = f"{PLAIN} short_text numbers indexed address result"
GUARDED = {  # As by GCC.
    "-fstack-protector": PLAIN,
    "-fstack-protector --param=ssp-buffer-size=4": f"{PLAIN} short_text",
    "-fstack-protector-strong": STRONG,
    "-fstack-protector-all": f"{STRONG} nothing members",
    "-fstack-protector-explicit": "asked",
    "-fstack-protector-all -fno-stack-protector": "",
}
# Each function is run with a count that fits, and then with one that reaches the guard.
OVERFLOWS = r"""
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noipa))
struct three { long a, b, c; };
APART void fill(void *to, int count) { for (volatile char *at = to; count--;) *at++ = 'A'; }
APART int last(int a, int b) { return a + b; }
static inline int inner(int n) { char text[16]; fill(text, n); return text[0]; }

APART int inlined(int n) { return inner(n); }
APART int leaf(int n) {
    volatile char text[16]; for (int i = 0; i < n; i++) text[i] = 65; return *text;
}
APART int tail(int n) {
    volatile char text[16]; for (int i = 0; i < n; i++) text[i] = 1; return last(60, 5);
}
APART int early(int n) {
    char text[16]; if (n < 0) return 0; fill(text, n); if (n & 1) return 1; return 65;
}
APART int ordered(int n) {
    int small = 60, list[5] = {5}; char text[16];
    fill(&small, 0); fill(list, 0); fill(text, n);
    if (small + *list != 65) _Exit(9);
    return 65;
}
APART int far(int n) { char text[9008]; fill(text + 8992, n); return text[8992]; }
APART int sized(int n) {
    volatile int count = 16;
    char text[16], more[count];
    fill(more, 16); fill(text, n); return *more;
}
APART double real_value(int n) { char text[16]; fill(text, n); return *text; }
APART int real(int n) { return real_value(n); }
APART struct three whole_value(int n) {
    char text[16]; fill(text, n); return (struct three){1, 2, *text};
}
APART int whole(int n) { return whole_value(n).c; }
APART int variadic_value(int n, ...) {
    char text[16]; va_list rest; va_start(rest, n); int more = va_arg(rest, int);
    fill(text, n); return more;
}
APART int variadic(int n) { return variadic_value(n, 65); }

int (*const all[])(int) = {inlined, leaf, tail, early, ordered, far, sized, real, whole, variadic};
int main(int count, char **words) {
    for (int i = 0; i < 10; i++)
        if (all[i](16) != 65) return 1 + i;
    if (count > 1) all[atoi(words[1])](18);
    return 0;
}
"""
SECRET = r"""
#include <stdio.h>
int main(void) {
    unsigned long guard;
#if defined __x86_64__
    __asm__("mov %%fs:40, %0" : "=r"(guard));
#elif defined __i386__
    __asm__("mov %%gs:20, %0" : "=r"(guard));
#else
    extern unsigned long __stack_chk_guard;
    guard = __stack_chk_guard;
#endif
    printf("%lx", guard);
}
"""


def is_stopped(result):
    return result.status in (-6, 134) and "stack smashing detected" in result.stderr


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_which_functions_are_guarded(machine, level):
    for flags, names in GUARDED.items():
        text = compiler.compile_to_assembly(KINDS, [*machine.flags, level, *flags.split()])
        assert guarded_functions(text) == set(names.split()), flags


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_gcc_guards_the_same(level, tmp_path):
    (tmp_path / "a.c").write_text(KINDS)
    for flags, names in GUARDED.items():
        text = gcc(X86_64, level, *flags.split(), "-S", "-o-", tmp_path / "a.c").stdout.decode()
        assert guarded_functions(text) == set(names.split()), flags


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("level", LEVELS)
def test_an_overflow_of_two_bytes_aborts(machine, level, tmp_path):
    flags = ["--libc=bundled", "-fstack-protector-strong", level, *["-static"] * (level > "-O1")]
    program = built(machine, tmp_path, OVERFLOWS, *flags)
    assert run(machine, program).status == 0
    assert [case for case in range(10) if not is_stopped(run(machine, program, case))] == []


@on_x86_linux
@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
@pytest.mark.parametrize(
    "flags", ["-pie", "-static", "-fno-pie -no-pie", "-mstack-protector-guard=global"]
)
def test_with_glibc(machine, flags, tmp_path):
    gcc(machine, "--version")
    program = built(machine, tmp_path, OVERFLOWS, "-O2", "-g", "-fstack-protector", *flags.split())
    assert run(machine, program).status == 0
    assert is_stopped(run(machine, program, 0)) and is_stopped(run(machine, program, 2))


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("mode", ["-static", "-pie"])
def test_the_secret_is_random_and_starts_with_a_zero(machine, mode, tmp_path):
    program = built(machine, tmp_path, SECRET, "--libc=bundled", "-fstack-protector-all", mode)
    runs = [run(machine, program, emulated=way) for way in (False, False, True)]
    secrets = {int(each.stdout, 16) for each in runs}
    assert len(secrets) == 3 and all(each and each % 256 == 0 for each in secrets)


def test_firmware_brings_its_own_guard_and_handler(tmp_path):
    text = """
    const unsigned long __stack_chk_guard = 0x12345678;
    static void leave(int status) {
        __asm__ volatile("mv a0, %0; li a7, 93; ecall" :: "r"(status));
    }
    void __stack_chk_fail(void) { leave(7); }
    __attribute__((noipa)) void smash(int n) { volatile char text[8]; while (n--) text[n] = 1; }
    void _start(void) { smash(8); smash(9); leave(0); }
    """
    flags = ["-nostdlib", "-Os", "-fstack-protector-strong", "-mno-relax"]
    assert run(RV32, built(RV32, tmp_path, text, *flags), emulated=True).status == 7


def test_a_function_without_a_guard_takes_in_none_that_needs_one():
    text = """
    void use(void *);
    static void inner(void) { char text[20]; use(text); }
    __attribute__((no_stack_protector)) void outer(void) { inner(); }
    """
    code = compiler.compile_to_assembly(text, ["-O2", "-fstack-protector"])
    assert guarded_functions(code) == {"inner"}


@pytest.mark.parametrize(
    ("flags", "operand"),
    [
        ("-mstack-protector-guard-reg=gs -mstack-protector-guard-offset=0x10", "%gs:16"),
        ("-march=rv32i -mstack-protector-guard=tls -mstack-protector-guard-offset=8", "8(tp)"),
    ],
)
def test_the_secret_may_lie_elsewhere(flags, operand):
    code = compiler.compile_to_assembly(KINDS, ["-fstack-protector", *flags.split()])
    assert functions_with(code, operand) == set(PLAIN.split())


def test_macros():
    text = "__SSP__ __SSP_ALL__ __SSP_STRONG__ __SSP_EXPLICIT__"
    for number, suffix in enumerate(["", "-all", "-strong", "-explicit"]):
        words = text.split()
        words[number] = str(number + 1)
        assert compiler.preprocess_c(text, ["-P", f"-fstack-protector{suffix}"]).split() == words
