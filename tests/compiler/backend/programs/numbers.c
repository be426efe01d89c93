#include "check.h"

#define COMPARISONS(type)                                                                  \
    do {                                                                                   \
        volatile type zero = 0, one = 1, two = 2, nan = zero / zero;                       \
        int values[] = {nan == nan, nan != nan, nan < one, nan <= one, nan > one,          \
                        nan >= one, !(nan < one), !nan, (_Bool)nan};                       \
        int expected[] = {0, 1, 0, 0, 0, 0, 1, 0, 1};                                      \
        for (int at = 0; at < 9; at++) CHECK(values[at] == expected[at]);                  \
        if (nan == nan || nan < one || nan <= one || nan > one || nan >= one) CHECK(0);    \
        if (!(nan != nan) || !nan) CHECK(0);                                               \
        CHECK(one < two && one <= one && two > one && two >= two && -zero == zero);        \
        CHECK(one - two == -1 && one / two == 0.5 && one / -zero < 0 && two * two == 4);   \
        CHECK((one > two ? one : two) == 2 && (int)(-one / two * 5) == -2);                \
        volatile unsigned long long large = 0xfffff00000000000;                            \
        volatile type real = large;                                                        \
        CHECK(real == 0xfffffp44 && (unsigned long long)real == large);                    \
        real = 0xfffff000u;                                                                \
        CHECK((unsigned)real == 0xfffff000u && (long long)-real == -0xfffff000LL);         \
    } while (0)

#define ATOMICS(type, start)                                                               \
    do {                                                                                   \
        static type cell = start;                                                          \
        type expected = 0;                                                                 \
        CHECK(__atomic_fetch_add(&cell, 2, 5) == (type)(start));                           \
        CHECK(!__atomic_compare_exchange_n(&cell, &expected, 9, 0, 5, 5));                 \
        CHECK(expected == (type)(start + 2));                                              \
        __atomic_store_n(&cell, (type)-3, 5);                                              \
        CHECK(__atomic_exchange_n(&cell, 4, 5) == (type)-3 && __atomic_load_n(&cell, 5) == 4); \
    } while (0)

static int choose(long long number) {
    switch (number) {
    case -3: return 1;
    case -2: return 2;
    case 0: return 3;
    case 1: return 4;
    case 2 ... 4: return 5;
    case 6: return 6;
    default: return 0;
    }
}

static double ignored(void) { return 1; }
static long double third(long double whole) { return whole / 3; }

int main(void) {
    COMPARISONS(float);
    COMPARISONS(double);
    COMPARISONS(long double);
    ATOMICS(signed char, 126);
    ATOMICS(unsigned short, 65535);
    ATOMICS(int, -1);
    ATOMICS(long long, 0xffffffffLL);
    int total = 0;
    for (int number = -5; number < 9; number++) total = total * 3 + choose(number);
    CHECK(total == 328995 && choose(1LL << 32) == 0);
    /* Results that nobody wants must still leave the x87's stack. */
    for (int round = 0; round < 20; round++) ignored(), third(1);
    CHECK(third(1) * 3 == 1 && third(1) != (double)third(1));
    volatile long long big = 0x123456789abcdef0;
    CHECK(big / 0x100000001 == 0x12345678 && -big % 10 == 0 && (big & -0x80000001LL) != big);
    return DONE();
}
