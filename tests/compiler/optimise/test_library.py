"""Calls of the standard library, `__builtin_constant_p` and `__builtin_object_size`."""

from functools import partial

import pytest

from tests.compiler.fitting.support import assert_passes
from tests.compiler.optimise.flow_text import Optimised
from tests.compiler.support import MACHINES, X86_64, build, on_x86_linux, run
from tests.support import require

HEAD = """typedef __SIZE_TYPE__ size_t; void *memcpy(void *, const void *, size_t),
*memmove(void *, const void *, size_t), *memset(void *, int, size_t); size_t strlen(const char *);
int memcmp(const void *, const void *, size_t), abs(int), strcmp(const char *, const char *);
char *strcpy(char *, const char *); double sqrt(double), fabs(double);
"""
CALLS = """int f(char *p, char *q, int a) {
    const char *text = "four";
    memcpy(p, q, 6); memmove(p, p + 1, 8); memset(q, 7, 12); memset(p, 0, 16); strcpy(q, text);
    return !memcmp(p, q, 4) + strlen(text) + abs(a) + strcmp(text, "five") + fabs(a);
}"""


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    make = partial(Optimised, tmp_path, monkeypatch)
    return lambda source, *flags, **more: make(HEAD + source, *flags, **more)


def test_calls_of_known_size_are_opened_unless_that_is_turned_off(optimised):
    assert not optimised(CALLS).callees()
    assert len(optimised(CALLS, "-fno-builtin").callees()) == 10
    explicit = "void f(char *p, char *q) { __builtin_memcpy(p, q, 4); }"
    assert not optimised(explicit, "-fno-builtin").callees()


def test_a_programs_own_function_of_such_a_name_is_called(optimised):
    own = (
        "__attribute__((noinline)) int abs(int a) { return a * a; } int f(int a) { return abs(a); }"
    )
    assert optimised(own).callees() == ["abs"]


def test_memcmp_stays_where_its_sign_matters(optimised):
    assert optimised("int f(char *p, char *q) { return memcmp(p, q, 4) < 0; }").callees()


def test_sqrt_is_called_only_to_set_errno(optimised):
    source = "double f(double x) { return sqrt(x); }"
    ir = optimised(source)
    assert ir.count("square_root") and ir.count("branch") == 1 and ir.callees() == ["sqrt"]
    assert not optimised(source, "-fno-math-errno").callees()


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_results(machine, tmp_path):
    text = """
    #include <errno.h>
    #define ALWAYS static inline __attribute__((always_inline))
    ALWAYS int known(int a) { return __builtin_constant_p(a + 1); }
    ALWAYS size_t room(void *p) { return __builtin_object_size(p, 0); }
    char text[16] = "abcdefghijklmno", *volatile hidden = text;
    volatile int minus = -4;
    int main(void) {
        char local[10], *p = hidden;
        int count = 0, fixed[__builtin_constant_p(count) ? 1 : 2];
        CHECK(known(3) && !known(minus) && !__builtin_constant_p(count++) && count == 0);
        CHECK(room(local + 3) == 7 && room(text) == 16 && room(p) == -1 && sizeof fixed == 8);
        memmove(p + 1, p, 7);
        memset(p + 8, 'z', 3);
        CHECK(!memcmp(p, "aabcdefgzzzl", 12) && memcmp(p + 1, "abd", 3));
        CHECK(memcmp(p, "\\xff", 1) < 0);
        CHECK(abs(minus) == 4 && strcmp(p, "") > 0 && !strcmp("", p + 15));
        errno = 0;
        CHECK(sqrt(-minus) == 2 && errno == 0 && 1 / fabs(minus * 0.0) > 0);
        CHECK(sqrt(minus) != sqrt(minus) && errno == EDOM);
        return 0;
    }"""
    assert_passes(machine, tmp_path, HEAD + text, "-O2")


@on_x86_linux
def test_fortified_calls_stop_an_overflow(tmp_path):
    require("gcc")
    (tmp_path / "a.c").write_text("""
    #include <stdio.h>
    #include <string.h>
    #include <unistd.h>
    int main(int count, char **words) {
        char line[8], copy[8];
        strcpy(line, words[1]);
        memcpy(copy, line, sizeof copy);
        snprintf(line, sizeof line, "%s!", copy);
        return (read(0, copy, count) != 0) + (puts(line) < 0);
    }""")
    build(X86_64, "-O2", "-D_FORTIFY_SOURCE=2", tmp_path / "a.c", "-o", tmp_path / "a")
    fitting, too_long = (run(X86_64, tmp_path / "a", word) for word in ("short", "far too long"))
    assert (fitting.status, fitting.stdout) == (0, b"short!\n")
    assert too_long.status != 0 and "buffer overflow detected" in too_long.stderr
