"""What the fitting passes make of floats, switches, atomics and memory, by running it."""

import pytest

from tests.compiler.fitting.support import MACHINES, assert_passes

FLOATS = """
#define TRY(T) { \\
    volatile T a = 7.5, b = -2, nan = __builtin_nan(""), zero = 0, big = 0x1.8p63; \\
    CHECK(a + b == 5.5 && a - b == 9.5 && a * b == -15 && a / b == -3.75 && 1 / -zero < 0); \\
    CHECK(b < a && b <= a && a > b && a >= a && a != b && !(a < a) && !(b >= a)); \\
    CHECK(!(nan < a || nan <= a || nan > a || nan >= a || nan == nan) && nan != nan); \\
    CHECK((int)-a == -7 && (long long)(b * 0x1p40f) == -(2ll << 40) && (unsigned)a == 7); \\
    CHECK((unsigned long long)big == 3ull << 62 && (unsigned)(big / 0x1p32f) == 3u << 30); \\
    CHECK((T)i == -5 && (T)u == (T)0xfffffffbu && (T)ll == -5 && (T)(u >> 30) == 3); \\
    CHECK((T)tie == (T)0x8000008000000401ull && (T)(tie >> 60) == 8); \\
    CHECK((float)a == 7.5f && (double)a == 7.5 && (long double)a == 7.5L); \\
}
volatile int i = -5; volatile unsigned u = -5; volatile long long ll = -5;
volatile unsigned long long tie = 0x8000008000000401;
int main(void) {
    TRY(float)
    TRY(double)
    TRY(long double)
    TRY(_Float128)
}
"""

SWITCHES = """
#define CHOOSE(name, T, B) int name(T x) { switch (x) { \\
    case -2147483647 - 1: return 1; case 2147483647: return 2; case -900 ... -100: return 3; \\
    case B - 2: case B - 1: return 4; case B: return 5; case B + 2 ... B + 4: return 6; \\
    case B + 5: default: return 0; case B + 6: return 7; case B + 9: return 8; \\
    case 5000: case 6000: return 9; } }
CHOOSE(narrow, int, 0)
CHOOSE(wide, long long, 0)
CHOOSE(far, long long, (1ll << 32))
int expected(long long x, long long base) {
    if (x - base >= -2 && x - base <= 9) return "445066607008"[x - base + 2] - '0';
    if (x == 5000 || x == 6000) return 9;
    return x == -2147483648 ? 1 : x == 2147483647 ? 2 : x >= -900 && x <= -100 ? 3 : 0;
}
long long centres[] = {-2147483648, -900, -100, 0, 5000, 6000, 2147483647, 1ll << 32};
int main(void) {
    for (int n = 0; n < 8; n++)
        for (long long x = centres[n] - 12; x < centres[n] + 12; x++) {
            CHECK(narrow(x) == expected((int)x, 0));
            CHECK(wide(x) == expected(x, 0));
            CHECK(far(x) == expected(x, 1ll << 32));
        }
}
"""

ATOMICS = """
#define TRY(T) for (int n = 0; n < 4; n++) { \\
    T cells[6] = {1, 1, 1, 1, 1, 1}, seen = 9, *cell = cells + n + 1; \\
    __atomic_store_n(cell, -3, 5); \\
    CHECK(!__atomic_compare_exchange_n(cell, &seen, 4, 0, 5, 5) && seen == -3); \\
    CHECK(__atomic_compare_exchange_n(cell, &seen, -1, 0, 5, 5)); \\
    CHECK(__atomic_fetch_add(cell, 3, 5) == -1 && __atomic_load_n(cell, 5) == 2); \\
    CHECK(cell[-1] == 1 && cell[1] == 1); \\
}
int main(void) {
    TRY(signed char)
    TRY(short)
    TRY(int)
    TRY(long long)
}
"""

MEMORY = """
struct __attribute__((packed)) tight { char c; short s; int i; long long l; float f; double d; };
#define TRY(N) { \\
    struct { char before; struct { char bytes[N]; } in; char after; } to = {1, {{0}}, 2}, from; \\
    for (int n = 0; n < N; n++) CHECK(!to.in.bytes[n]), from.in.bytes[n] = n; \\
    to.in = from.in; \\
    for (int n = 0; n < N; n++) CHECK(to.in.bytes[n] == n); \\
    CHECK(to.before == 1 && to.after == 2); \\
}
int main(void) {
    struct tight t;
    t.c = 1, t.s = -2, t.i = -70000, t.l = -5000000000, t.f = 1.5, t.d = 0.1;
    CHECK(t.c == 1 && t.s == -2 && t.i == -70000 && t.l == -5000000000 && t.f == 1.5 && t.d == 0.1);
    TRY(1) TRY(7) TRY(31) TRY(100)
}
"""
PROGRAMS = {"floats": FLOATS, "switches": SWITCHES, "atomics": ATOMICS, "memory": MEMORY}


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("name", PROGRAMS)
def test_program_passes_its_checks(name, machine, tmp_path):
    assert_passes(machine, tmp_path, PROGRAMS[name])
