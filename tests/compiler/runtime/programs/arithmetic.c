/* Every operation that some target leaves to a helper. */
#include "seeded.h"

#ifdef __riscv
typedef long double Quad;
#else
typedef _Float128 Quad;
#endif

static void show(const void *value, int size, int is_nan)
{
    Long words[2] = {0};
    memcpy(words, value, is_nan ? 0 : size);
    printf(is_nan ? " nan" : " %llx:%llx", words[1], words[0]);
}

#define SHOW(Type, formula) do { Type shown = formula; show(&shown, sizeof shown, shown != shown); } while (0)

/* Exponents are often extreme, or close to 1 and so to each other. */
static void make(void *value, int size, int exponent_bits)
{
    Long words[2], top = (1ull << exponent_bits) - 1, field = below(top + 1);
    words[0] = below(8) ? patterned() : 0;
    words[1] = below(8) ? patterned() : 0;
    int kind = below(8), width = size == 4 ? 32 : 64, place = width - 1 - exponent_bits;
    field = kind == 0 ? field % 3 : kind == 1 ? top - field % 3 : kind < 4 ? top / 2 + field % 3
            : kind < 6 ? top / 2 + field % 120 - 50 : field;
    words[size / 16] = (words[size / 16] & ((1ull << place) - 1)) | (below(2) * (top + 1) + field) << place;
    memcpy(value, words, size);
}

#define FLOATS(Type, exponent_bits) \
    do { \
        Type a, b; \
        make(&a, sizeof a, exponent_bits); \
        make(&b, sizeof b, exponent_bits); \
        Long n = patterned(); \
        printf(#Type); \
        SHOW(Type, a); SHOW(Type, b); SHOW(Type, a + b); SHOW(Type, a - b); SHOW(Type, a - a); \
        SHOW(Type, a * b); SHOW(Type, a / b); SHOW(Type, -a); \
        SHOW(float, a); SHOW(double, a); SHOW(Quad, a); \
        SHOW(Type, n); SHOW(Type, (long long)n); SHOW(Type, (int)n); SHOW(Type, (unsigned)n); \
        printf(" %d%d%d%d%d%d", a < b, a <= b, a == b, a != b, a >= b, a > b); \
        if (a > -0x1p31 && a < 0x1p31) printf(" %d", (int)a); \
        if (a > -1 && a < 0x1p32) printf(" %u", (unsigned)a); \
        if (a >= -0x1p63 && a < 0x1p63) printf(" %lld", (long long)a); \
        if (a > -1 && a < 0x1p64) printf(" %llu", (Long)a); \
        puts(""); \
    } while (0)

static void integers(void)
{
    Long a = patterned(), b = patterned();
    unsigned x = a, y = b, count = below(64);
    printf("%llx %llx %x %llx %llx %llx", a, a * b, x * y, a << count, a >> count, (long long)a >> count);
    if (b && b != -1ull)
        printf(" %llx %llx %llx %llx", a / b, a % b, (long long)a / (long long)b, (long long)a % (long long)b);
    if (y && y != -1u)
        printf(" %x %x %x %x", x / y, x % y, (int)x / (int)y, (int)x % (int)y);
    if (x)
        printf(" %d %d %d %d", __builtin_clz(x), __builtin_ctz(x), __builtin_clzll(a), __builtin_ctzll(a));
    printf(" %d %d %d %d %x %llx\n", __builtin_popcount(x), __builtin_popcountll(a), __builtin_parityll(a),
           __builtin_ffsll(a), __builtin_bswap32(x), (Long)__builtin_bswap64(a));
}

int main(int argc, char **argv)
{
    for (int round = ROUNDS(600); round--;) {
        integers();
        FLOATS(float, 8);
        FLOATS(double, 11);
        FLOATS(Quad, 15);
    }
}
