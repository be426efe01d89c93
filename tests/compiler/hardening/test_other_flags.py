"""Landing pads, stack probes, filled variables, cleared registers, and flags that bind the code."""

import re
import struct

import pytest

import binutils
import compiler
from tests.compiler.hardening.compare import bodies, functions_with
from tests.compiler.support import (
    I386,
    LEVELS,
    MACHINES,
    RV32,
    X86_64,
    built,
    compile_and_run,
    pycc,
    run,
)

JUMPS = """
#include <setjmp.h>
#define APART __attribute__((noipa))
jmp_buf place;
APART static int called(int n) { return n + 1; }
APART static int passed(int n) { longjmp(place, n); }
APART static int listed(int n) { return n * 2; }
int (*volatile list[2])(int) = {listed};
APART static int computed(int n) {
    void *volatile labels[] = {&&one, &&two};
    goto *labels[n];
    one: return called(1);
    two: return called(2) + 1;
}
APART static int table(int n) {
    switch (n) {
    case 0: return called(3); case 1: return called(n) * 3; case 2: return called(9) - n;
    case 3: return list[0](n); case 4: return computed(1); case 5: return 8; default: return 0;
    }
}
int main(void) {
    list[1] = passed;
    if (!setjmp(place)) list[1](1);
    return table(3) + table(4);
}
"""
# It forbids one page of the stack, below which there is more.
CLASH = r"""
#include <stdlib.h>
#include <sys/mman.h>
#define APART __attribute__((noipa))
APART int use(volatile char *at) { return *at = 1; }
APART int small(int n) { char room[3000]; return use(room); }
APART int unrolled(int n) { char room[14000]; return use(room); }
APART static int looped(int n, int a, int b) {
    char room[100000];
    return use(room) + n + a - b - 36000;
}
APART int passing(int n) { return looped(n, 5, 5); }
APART int leaf(int n) { volatile char room[50000]; return room[n & 1] = 1; }
APART int variable(int n) { char room[n]; return use(room); }
APART int aligned(int n) { return use(__builtin_alloca_with_align(n, 8 * 8192)); }
int (*const all[])(int) = {small, unrolled, passing, leaf, variable, aligned};
int main(int count, char **words) {
    for (int i = 0; i < 6; i++)
        if (all[i](36000) != 1) return 1 + i;
    if (count > 1) {
        char here;
        mprotect((void *)(((unsigned long)&here & -4096) - 2 * 4096), 4096, PROT_NONE);
        all[atoi(words[1])](36000);
    }
    return 0;
}
"""
FILLED = r"""
#include <stdio.h>
#define SHOW(x) show(&x, sizeof x)
__attribute__((noipa)) void show(volatile void *at, int size) {
    volatile unsigned char *bytes = at;
    for (int i = size > 16 ? size - 2 : 0; i < size; i++) printf("%02x", bytes[i]);
    while (size--) bytes[size] = 0x55;
    printf(" ");
}
int main(int count, char **words) {
    for (int turn = 0; turn < 2; turn++) {
        short number; _Bool truth; float real; volatile char port; int given = 1;
        struct { char c; short s; unsigned char bits : 3; } record;
        char text[3], large[1000], sized[count + 1];
        long long unread;
        SHOW(number); SHOW(truth); SHOW(real); SHOW(port); SHOW(given); SHOW(record);
        SHOW(text); SHOW(large); SHOW(sized);
        printf("%llx\n", unread);
        unread = 5;
    }
}
"""
FILLS = {  # As by GCC.
    "zero": "0000 00 00000000 00 01000000 000000000000 000000 0000 0000 0\n",
    "pattern": "fefe 00 fefefefe fe 01000000 fe00fefe0600 fefefe fefe fefe fefefefefefefefe\n",
}


def features(data):
    note = binutils.open_elf(data).section(".note.gnu.property")
    found = note and re.search(rb"(?s)\x02\0\0\xc0\x04\0\0\0(....)", note.raw())
    return struct.unpack("<I", found[1])[0] if found else 0


@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
def test_landing_pads_are_where_indirect_jumps_arrive(machine, tmp_path):
    code = compiler.compile_to_assembly(JUMPS, [*machine.flags, "-O2", "-fcf-protection"])
    counts = {name: body.count("endbr") for name, body in bodies(code).items()}
    assert counts == {"called": 0, "passed": 1, "listed": 1, "computed": 2, "table": 0, "main": 2}
    assert functions_with(code, "notrack jmp") == {"table"}
    assert re.search(r"setjmp\S*\n\tendbr", code) and len(re.findall(r"proc\n\tendbr", code)) == 3
    program = built(machine, tmp_path, JUMPS, "--libc=bundled", "-fcf-protection")
    assert run(machine, program).status == run(machine, program, emulated=True).status == 10
    assert features(program) == 0  # That library's `longjmp` knows of no shadow stack.


@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
def test_the_note_survives_the_helpers(machine, tmp_path):
    for number, word in enumerate(["none", "branch", "return", "full"]):
        flags = [*machine.flags, f"-fcf-protection={word}"]
        assert features(compiler.compile_c("int x;", flags)) == number
        assert compiler.preprocess_c("__CET__", [*flags, "-P"]).strip() == str(number or "__CET__")
    text = "__float128 third(__float128 x) { return x / 3; }"
    assert features(built(machine, tmp_path, text, "--libc=bundled", "-shared", flags[-1])) == 3


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_no_frame_steps_over_a_guard_page(machine, level, tmp_path):
    program = built(machine, tmp_path, CLASH, "--libc=bundled", level)
    assert [run(machine, program, case).status for case in range(6)] == [0] * 6
    built(machine, tmp_path, CLASH, "--libc=bundled", level, "-fstack-clash-protection")
    assert [run(machine, program, case).status != 0 for case in range(6)] == [False] + [True] * 5


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("fill", FILLS)
def test_variables_are_filled_at_each_declaration(machine, level, fill, tmp_path):
    result = compile_and_run(machine, tmp_path, FILLED, level, f"-ftrivial-auto-var-init={fill}")
    assert result.stdout.decode() == 2 * FILLS[fill]


def test_a_variable_may_opt_out():
    text = "void use(char *); void f(void) { char a[999] __attribute__((uninitialized)); use(a); }"
    flags = ["-O2", "-ftrivial-auto-var-init=pattern"]
    assert compiler.compile_to_assembly(text, flags) == compiler.compile_to_assembly(text, ["-O2"])


@pytest.mark.parametrize(
    ("choice", "cleared"),
    [
        ("skip", ""),
        ("used-gpr", "esi edi"),
        ("all-gpr-arg", "ecx edx esi edi r8d r9d"),
        ("all-gpr", "ecx edx esi edi r8d r9d r10d r11d"),
    ],
)
def test_registers_are_cleared(choice, cleared):
    text = "int sum(int a, int b) { return a + b; }"
    code = compiler.compile_to_assembly(text, ["-O2", f"-fzero-call-used-regs={choice}"])
    assert re.findall(r"xorl\t%(\w+)", code) == cleared.split()


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("level", LEVELS)
def test_all_together_change_no_result(machine, level, tmp_path):
    text = """
    #define APART __attribute__((noinline)) static
    struct pair { long a; double b; };
    APART long long wide(int n) { return n * 0x100000001LL; }
    APART long double real(double x) { char room[20000]; return x * 2 + room[(int)x]; }
    APART struct pair both(int n) { return (struct pair){n, n / 2.0}; }
    int main(int n, char **words) {
        long kept = n * 7;
        return (wide(n + 1) >> 32) + real(n + 2) + both(n + 3).b + both(n).a + kept;
    }"""
    flags = [
        "-g",
        "-fstack-protector-all",
        "-fstack-clash-protection",
        "-ftrivial-auto-var-init=zero",
        "-fzero-call-used-regs=all",
    ] + ["-fcf-protection"] * (machine != RV32)
    assert compile_and_run(machine, tmp_path, text, level, *flags).status == 18


@pytest.mark.parametrize(
    ("flags", "wanted", "unwanted"),
    [
        ("-fPIC -ftls-model=initial-exec", "own@gottpoff", "tlsgd"),
        ("-fPIC", "fixed@gottpoff", "own@gottpoff"),
        ("-falign-functions=48", ".balign\t64", ".balign\t48"),
        ("-O2 -fno-tree-loop-distribute-patterns", "movb", "memset"),
        ("-fno-asynchronous-unwind-tables -funwind-tables", ".cfi_startproc", ".debug_frame"),
    ],
)
def test_flags_that_programs_count_on(flags, wanted, unwanted):
    text = """
    __thread int own, fixed __attribute__((tls_model("initial-exec")));
    int f(char *to, long n) { for (long i = 0; i < n; i++) to[i] = 0; return own + fixed; }"""
    code = compiler.compile_to_assembly(text, flags.split())
    assert wanted in code and unwanted not in code


@pytest.mark.parametrize(
    "flags",
    [
        "-march=rv32g -fcf-protection",
        "-fcf-protection=some",
        "-fstack-protector-most",
        "-mstack-protector-guard=sysreg",
        "--param=ssp-buffer-size=many",
        "-ftrivial-auto-var-init=one",
        "-fzero-call-used-regs=few",
        "-fno-toplevel-reorder",
        "-mfpmath=387",
        "-msseregparm",
        "-specs=nano.specs",
    ],
)
def test_what_cannot_be_honoured_is_refused(flags):
    result = pycc("-c", "absent.c", *flags.split())
    assert result.status == 1 and flags.split()[-1] in result.stderr


CLEANED = "void end(int *), g(void); void f(void) { int n __attribute__((cleanup(end))); g(); }"
UNTRACKED = "void f(void (*g)(void) __attribute__((nocf_check))) { g(); }"


@pytest.mark.parametrize(
    ("source", "attribute", "flag", "undoing"),
    [
        (CLEANED, "cleanup", "-fexceptions", "-fno-exceptions"),
        (UNTRACKED, "nocf_check", "-fcf-protection", "-fcf-protection=return"),
    ],
)
def test_an_attribute_is_refused_where_a_flag_asks_more_of_it(source, attribute, flag, undoing):
    flags = [*X86_64.flags, flag]
    with pytest.raises(binutils.BinutilsError, match=f"'{attribute}' is not supported with {flag}"):
        compiler.compile_to_assembly(source, flags)
    assert "call" in compiler.compile_to_assembly(source, [*flags, undoing])
