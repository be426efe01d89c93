/* Conversions of binary128 and of x87's long double. */
#include "conversions.h"

INTEGER_CONVERSIONS(Quad, tf, int, si)
INTEGER_CONVERSIONS(Quad, tf, long long, di)
WIDER_AND_NARROWER(float, sf, Quad, tf)
WIDER_AND_NARROWER(double, df, Quad, tf)

#ifndef __riscv
/* It has binary128's exponent, and shows the bit that others hide. */
typedef union {
    long double value;
    struct { Long significand; unsigned short head; };
} Extended;

enum { BIAS = 16383, TOP_FIELD = 0x7fff };

static Exact __pycc_unpack_xf(long double value)
{
    Extended x = {value};
    int field = x.head & TOP_FIELD;
    Exact exact = __pycc_from_integer(0, 0, x.significand);
    exact.is_negative = x.head >> 15;
    exact.exponent += (field ? field : 1) - BIAS - 63;
    if (field == TOP_FIELD) {
        exact.high = x.significand << 1;
        exact.kind = exact.high ? NOT_A_NUMBER : INFINITE;
    }
    return exact;
}

static long double __pycc_pack_xf(Exact exact)
{
    const Long top = 1ull << 63;
    int field = exact.kind == ZERO ? 0 : exact.kind == FINITE ? exact.exponent + BIAS : TOP_FIELD;
    Extended x = {0};
    if (exact.kind == FINITE) {
        for (; field < 1; field++) {
            exact.low = exact.high << 63 | exact.low >> 1 | (exact.low & 1);
            exact.high >>= 1;
        }
        x.significand = exact.high + (exact.low > top - (exact.high & 1));
        if (x.significand < exact.high) {
            x.significand = top;
            field++;
        }
        field -= x.significand < top;
    } else if (exact.kind != ZERO) {
        x.significand = exact.kind == INFINITE ? top : top | (top | exact.high) >> 1;
    }
    x.head = exact.is_negative << 15 | field;
    return x.value;
}

WIDER_AND_NARROWER(long double, xf, Quad, tf)
#ifdef __x86_64__
INTEGER_CONVERSIONS(Quad, tf, __int128, ti)
INTEGER_CONVERSIONS(long double, xf, __int128, ti)
#else
INTEGER_CONVERSIONS(long double, xf, long long, di)
#endif
#endif
