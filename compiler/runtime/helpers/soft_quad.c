/* Soft float for binary128, with the 128-bit integer that it needs. */
#include "exact.h"

typedef Quad Float;
typedef struct { Long low, high; } Bits;
#define MODE tf
#define WIDTH 128
#define PRECISION 113
#define WITH_ARITHMETIC

static Bits pair(Long high, Long low) { return (Bits){low, high}; }

#define BITS(number) pair(0, number)
#define LOW(a) ((a).low)

static Bits ADD(Bits a, Bits b)
{
    return pair(a.high + b.high + (a.low + b.low < a.low), a.low + b.low);
}

static Bits SUBTRACT(Bits a, Bits b)
{
    return pair(a.high - b.high - (a.low < b.low), a.low - b.low);
}

static Bits OR(Bits a, Bits b) { return pair(a.high | b.high, a.low | b.low); }
static int LESS(Bits a, Bits b) { return a.high == b.high ? a.low < b.low : a.high < b.high; }
static int ANY(Bits a) { return a.high || a.low; }
static int ZEROS(Bits a) { return a.high ? __builtin_clzll(a.high) : 64 + __builtin_clzll(a.low); }

static Bits LEFT(Bits a, int count)
{
    if (count >= 64)
        return pair(a.low << (count - 64), 0);
    return pair(a.high << count | a.low >> 1 >> (63 - count), a.low << count);
}

static Bits RIGHT(Bits a, int count)
{
    if (count >= 64)
        return pair(0, a.high >> (count - 64));
    return pair(a.high >> count, a.low >> count | a.high << 1 << (63 - count));
}

/* Both factors are below 2 to the 64. */
static Bits TIMES(Bits a, Bits b)
{
    Long a0 = (unsigned)a.low, a1 = a.low >> 32, b0 = (unsigned)b.low, b1 = b.low >> 32;
    return ADD(pair(a1 * b1, a0 * b0), LEFT(ADD(BITS(a0 * b1), BITS(a1 * b0)), 32));
}

#include "soft_float.h"
