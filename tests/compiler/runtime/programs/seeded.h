/* Seeded numbers that are the same with every library and on every target. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long Long;
#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define ROUNDS(usual) (argc > 1 ? atoi(argv[1]) : (usual))

static Long next(void)
{
    static Long state = 88172645463325252ull;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static unsigned below(unsigned limit) { return (unsigned)(next() >> 20) % limit; }

/* Long runs of ones and of zeros, which is where rounding and carries go wrong. */
static Long patterned(void)
{
    Long bits = next();
    switch (below(6)) {
    case 0: return bits >> below(64);
    case 1: return bits << below(64);
    case 2: return (1ull << below(64)) + (bits % 3 - 1);
    case 3: return -(1ull << below(64)) ^ (bits & 1) << (bits >> 58);
    }
    return bits;
}

static inline double from_bits(Long bits)
{
    double value;
    memcpy(&value, &bits, 8);
    return value;
}

static inline Long bits_of(double value)
{
    Long bits;
    memcpy(&bits, &value, 8);
    return value != value ? -1ull : bits;
}
