/* Integers of up to 128 bits to exact numbers, and back. */
#include "exact.h"

static void negate(Exact *x)
{
    x->high = ~x->high + !x->low;
    x->low = -x->low;
}

Exact __pycc_from_integer(int is_signed, Long high, Long low)
{
    Exact x = {high || low ? FINITE : ZERO, is_signed && high >> 63, 127, high, low};
    if (x.kind == ZERO)
        return x;
    if (x.is_negative)
        negate(&x);
    if (!x.high) {
        x.high = x.low;
        x.low = 0;
        x.exponent = 63;
    }
    int shift = __builtin_clzll(x.high);
    x.high = x.high << shift | x.low >> 1 >> (63 - shift);
    x.low <<= shift;
    x.exponent -= shift;
    return x;
}

Exact __pycc_to_integer(Exact x, int is_signed, int width)
{
    int is_too_large = x.kind >= INFINITE || x.exponent >= width - is_signed;
    if (x.kind == ZERO || (x.kind == FINITE && x.exponent < 0) || (x.is_negative && !is_signed)) {
        x.high = x.low = 0;
        return x;
    }
    if (is_too_large) {
        x.high = x.is_negative ? 1ull << 63 : -1ull;
        x.low = x.is_negative ? 0 : -1ull;
        x.exponent = width - 1 - (is_signed && !x.is_negative);
    }
    if (x.exponent < 64) {
        x.low = x.high >> (63 - x.exponent);
        x.high = 0;
    } else {
        x.low = x.low >> (127 - x.exponent) | x.high << 1 << (x.exponent - 64);
        x.high >>= 127 - x.exponent;
    }
    if (x.is_negative)
        negate(&x);
    return x;
}
