/* Integer constants, promotions, conversions and operators. */
#include "check.h"

static signed char narrow(int x) { return x; }
static unsigned short unsigned_narrow(long long x) { return x; }
static _Bool truth(long long x) { return x; }

static void constants(void)
{
    HAS_TYPE(2147483647, int);
    HAS_TYPE(0x80000000, unsigned);
    HAS_TYPE(1ull, unsigned long long);
    HAS_TYPE('a', int);
    HAS_TYPE((char)1 + (short)1, int);
    HAS_TYPE(1u + 1ll, long long);
    HAS_TYPE((short)1 << 1ll, int);
    CHECK(sizeof 2147483648 == 8 && 017 == 15 && 0b101 == 5 && '\377' == (char)255);
    CHECK('\x41' == 65 && '\n' == 10 && '\e' == 27 && L'\x1234' == 0x1234 && 'ab' == 0x6162);
}

static void operators(void)
{
    BOTH(-7, /, 2, -3);
    BOTH(-7, %, 2, -1);
    BOTH(-7, /, 2u, 0x7ffffffcu);
    BOTH(0xfffffff9u, %, 8u, 1);
    BOTH(0xfffffff9u, /, 0x80000000u, 1);
    BOTH(-8, >>, 1, -4);
    BOTH(0x80000000u, >>, 31ll, 1);
    BOTH(-1, <, 1u, 0);
    BOTH(-1ll, <, 1u, 1);
    BOTH(5u, >=, 0u, 1);
    BOTH(0x10001u, *, 0x10001u, 0x20001u);
    BOTH(-3, *, 8, -24);
    BOTH(6, &, 3, 2);
    BOTH(6, |, 3, 7);
    BOTH(6, ^, 3, 5);
    BOTH(0, -, 3, -3);
    BOTH(0xffffffffull, +, 1, 0x100000000);
    BOTH(0x100000000, -, 1, 0xffffffff);
    BOTH(0x123456789ll, *, -0x1001ll, -0x123579bdf789ll);
    BOTH(-10000000000ll, /, 7, -1428571428);
    BOTH(-10000000000ll, %, 7, -4);
    BOTH(~0ull, /, 0x100000001ull, 0xffffffff);
    BOTH(1ll, <<, 40, 0x10000000000);
    BOTH(-0x10000000000ll, >>, 33, -128);
    BOTH(0x100000000ll, >, 0xffffffffll, 1);
    BOTH(0x100000000ll, &&, 0x200000000ll, 1);
    CHECK(~HIDE(0u) == 0xffffffff && -HIDE(1ull) == ~0ull && !HIDE(1ll << 32) == 0);
}

static void conversions(void)
{
    CONVERTS(0x180, signed char, -128);
    CONVERTS(-1, unsigned char, 255);
    CONVERTS((signed char)-1, unsigned short, 65535);
    CONVERTS((unsigned short)65535, short, -1);
    CONVERTS((unsigned char)200, short, 200);
    CONVERTS(-1, unsigned long long, ~0ull);
    CONVERTS(0xffffffffu, long long, 0xffffffffll);
    CONVERTS(0x1ffffffffll, int, -1);
    CONVERTS(0x100, _Bool, 1);
    CHECK(narrow(0x1ff) == -1 && unsigned_narrow(-1) == 65535 && truth(1ll << 40) == 1);
}

static void assignments(void)
{
    unsigned char byte = 250;
    short half = 32767;
    _Bool flag = 0;
    int a, b = 7;
    CHECK((byte += 10) == 4 && byte-- == 4 && (byte -= 4) == 255 && ++byte == 0);
    CHECK(half++ == 32767 && half == -32768 && (half >>= 15) == -1);
    CHECK(flag-- == 0 && flag == 1 && ++flag == 1 && (flag ^= 3) == 1 && --flag == 0);
    CHECK((a = byte = 0x123) == 0x23 && a == 0x23);
    CHECK((b *= 1.5) == 10 && (b /= -3) == -3 && (b %= 2u) == 1 && (b <<= 4) == 16);
    CHECK((b |= 3) == 19 && (b &= ~1) == 18 && (b, a, 5) == 5);
}

#ifdef __x86_64__
static unsigned __int128 square(unsigned long long x) { return (unsigned __int128)x * x; }

static void widest(void)
{
    __int128 big = (__int128)HIDE(-3) * ((__int128)1 << 100);
    CHECK(square(~0ull) >> 64 == ~0ull - 1 && (unsigned long long)square(~0ull) == 1);
    CHECK(big < 0 && big >> 100 == -3 && big / 3 == -((__int128)1 << 100) && big++ && big % 2 == -1);
}
#else
static void widest(void) { CHECK(sizeof(long) == 4); }
#endif

int main(void)
{
    constants();
    operators();
    conversions();
    assignments();
    widest();
    return failures;
}
