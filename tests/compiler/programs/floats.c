/* Floating arithmetic, comparisons and conversions, in all three types. */
#include "check.h"

#define EXERCISE(name, type) \
    static type name##_half(type x) { return x / 2; } \
    static void name(void) \
    { \
        type x = 1.5, nan = __builtin_nan(""), zero = 0; \
        BOTH((type)1.5, +, (type)2.25, 3.75); \
        BOTH((type)1.5, -, 2, -0.5); \
        BOTH((type)1.5, *, (type)-4, -6); \
        BOTH((type)-1, <, (type)0.5, 1); \
        CHECK(name##_half(5) == 2.5 && x++ == 1.5 && --x == 1.5 && (x *= x) == 2.25); \
        CHECK(nan != nan && !(nan == nan) && !(nan < x) && !(nan >= x) && nan && !!nan); \
        CHECK(!-zero && __builtin_signbit(-zero) && !__builtin_signbit(-zero + 0)); \
        CHECK((zero ? 1 : x) == 2.25 && (x && !zero) && 1 / zero > 1e30); \
        CONVERTS((type)-2.75, int, -2); \
        CONVERTS((type)200.5, unsigned char, 200); \
        CONVERTS((type)4e9, unsigned, 4000000000u); \
        CONVERTS((type)0x1.8p63, unsigned long long, 3ull << 62); \
        CONVERTS((type)0.25, _Bool, 1); \
        CONVERTS(3ull << 62, type, 0x1.8p63); \
        CONVERTS(0x80000000u, type, 0x1p31); \
        CONVERTS((signed char)-3, type, -3); \
    }

EXERCISE(single, float)
EXERCISE(twice, double)
EXERCISE(extended, long double)

int main(void)
{
    single();
    twice();
    extended();
    CONVERTS(0.1, float, 0.1f);
    CONVERTS(16777217, float, 16777216);
    CHECK(HIDE(0.1f) != 0.1 && HIDE(0.1) != 0.1L && HIDE(1.0L) + 0x1p-60 > 1);
    HAS_TYPE(1.f + 1ll, float);
    HAS_TYPE(1 ? 1.f : 1., double);
    return failures;
}
