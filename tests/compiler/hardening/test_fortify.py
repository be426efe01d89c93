"""`__builtin_object_size`, and _FORTIFY_SOURCE."""

import pytest

from tests.compiler.support import (
    I386,
    MACHINES,
    RV32,
    X86_64,
    built,
    compile_and_run,
    gcc,
    on_x86_linux,
    pycc,
    run,
)

SIZES = r"""
#include <stdio.h>
#include <stdlib.h>
#define SHOW(p) printf("%ld %ld %ld %ld\n", (long)__builtin_object_size(p, 0), \
    (long)__builtin_object_size(p, 1), (long)__builtin_dynamic_object_size(p, 0), \
    (long)__builtin_dynamic_object_size(p, 1))
struct record { int id; char name[12], more[4], last[4]; } global;
extern char declared[30];
__attribute__((alloc_size(1, 2), noipa))
void *take(int count, int size) { return calloc(count, size); }
__attribute__((noipa)) void show(struct record *far, int n) {
    char text[40], *fixed = malloc(24), *varying = malloc(n), *own = take(n, 3), sized[n];
    SHOW(text + 5); SHOW(global.name); SHOW(&global.name[2]); SHOW(far->name); SHOW(far->last);
    SHOW(declared); SHOW(fixed + 4); SHOW(varying); SHOW(varying + 2); SHOW(own); SHOW(sized);
    SHOW(text + 40);
    printf("%ld\n", (long)__builtin_dynamic_object_size(text + n, 0));
    printf("%ld\n", (long)__builtin_dynamic_object_size(varying + 2 * n, 0));
    printf("%ld\n", (long)__builtin_object_size(n ? text : fixed, 0));
}
int main(void) { show(&global, 7); }
char declared[30];
"""
AS_BY_GCC = """35 35 35 35, 20 12 20 12, 18 10 18 10, -1 12 -1 12, -1 -1 -1 -1, 30 30 30 30,
    20 20 20 20, -1 -1 7 7, -1 -1 5 5, -1 -1 21 21, -1 -1 7 7, 0 0 0 0, 33, 0, 40"""
# Each case is run with a count that fits, and with one more.
CASES = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
struct record { char name[8], more[64]; } record, *far = &record;
void *volatile kept;
#ifdef __riscv
#define ORDER 123
#else
#define ORDER 321
#endif
int calls;
static int order(int digit) { calls = 10 * calls + digit; return 0; }
int main(int count, char **words) {
    volatile int eight = 8;
    int n = atoi(words[2]), size = eight;
    const char *text = "0123456789" + 11 - n;
    char local[8], *fixed = kept = malloc(8), *varying = kept = malloc(size), sized[size];
    char *end = local;
    kept = local, kept = sized;
    switch (atoi(words[1])) {
    case 0: memcpy(local, text, n); break;
    case 1: strcpy(local, text); break;
    case 2: sprintf(local, "%s", text); break;
    case 3: snprintf(local, n, "%d", n); break;
    case 4: return read(0, local, n);
    case 5: sprintf(end++, "%s", text); return end != local + 1;
    case 6: snprintf(order(1) + local, order(2) + n, "%d", order(3)); return calls != ORDER;
    case 7: memset(fixed, 1, n); break;
    case 8: strcpy(record.name, text); break;
    case 9: strncpy(far->name, text, n); break;
    case 10: sprintf(far->name, "%s!", text + 1); break;
    case 11: sprintf(far++->name, "%s", text); return far != &record + 1;
    case 12: memmove(varying, text, n); break;
    case 13: strcpy(sized, text); break;
    case 14: memcpy(local + size - 1, text, n - 7); break;
    case 15: memcpy(far->name, text, n); break;
    }
    __asm__ volatile("" : : : "memory");
    return 0;
}
"""
STOPPED = {1: 8, 2: 12, 3: 15}  # How many of the first cases each level stops, as with GCC.


def stopped_cases(machine, program):
    assert [run(machine, program, case, 8).status for case in range(16)] == [0] * 16
    results = [run(machine, program, case, 9) for case in range(16)]
    return [case for case, each in enumerate(results) if "buffer overflow detected" in each.stderr]


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("level", ["-O1", "-O2"])
def test_sizes(machine, level, tmp_path):
    lines = compile_and_run(machine, tmp_path, SIZES, level).stdout.decode().splitlines()
    assert lines == [each.strip() for each in AS_BY_GCC.split(",")]


@on_x86_linux
@pytest.mark.parametrize(("machine", "level"), [(I386, 1), (X86_64, 2), (X86_64, 3)], ids=str)
def test_glibc_stops_overflows(machine, level, tmp_path):
    gcc(machine, "--version")
    program = built(machine, tmp_path, CASES, "-O2", "-Werror", f"-D_FORTIFY_SOURCE={level}")
    assert stopped_cases(machine, program) == list(range(STOPPED[level]))


@pytest.mark.parametrize(("machine", "level"), [(X86_64, 1), (I386, 2), (RV32, 3)], ids=str)
def test_the_bundled_library_stops_the_same(machine, level, tmp_path):
    flags = ["--libc=bundled", "-Os", "-Werror", f"-D_FORTIFY_SOURCE={level}"]
    program = built(machine, tmp_path, CASES, *flags)
    assert stopped_cases(machine, program) == list(range(STOPPED[level]))


@on_x86_linux
@pytest.mark.parametrize("flags", ["-O0", "-O2 -D_FORTIFY_SOURCE=2"])
def test_a_format_from_outside_is_refused_on_request(flags, tmp_path):
    source = tmp_path / "a.c"
    source.write_text("#include <stdio.h>\nvoid f(char *s) { printf(s); printf(s, 1); }")
    result = pycc("-fsyntax-only", "-Wformat", "-Werror=format-security", *flags.split(), source)
    assert result.status == 1 and result.stderr.count("format not a string literal") == 1


@on_x86_linux
def test_gcc_agrees(tmp_path):
    source, program = tmp_path / "a.c", tmp_path / "a"
    source.write_text(SIZES)
    gcc(X86_64, "-O2", source, "-o", program)
    assert run(X86_64, program).stdout.decode().split() == AS_BY_GCC.replace(",", "").split()
    source.write_text(CASES)
    for level, count in STOPPED.items():
        gcc(X86_64, "-O2", f"-D_FORTIFY_SOURCE={level}", source, "-o", program)
        assert stopped_cases(X86_64, program) == list(range(count))
