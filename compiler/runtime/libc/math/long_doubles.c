/* The functions for long double: those whose results are exact, and the square root. */
#include "../stdlib/real.h"
#include "pairs.h"

long double fabsl(long double x) { return signbit(x) ? -x : x; }
long double copysignl(long double x, long double y) { return !signbit(x) == !signbit(y) ? x : -x; }

long double scalbnl(long double x, int count)
{
    enum { FAR = 1 << 16 };
    Real real = __unpack_real(&__long_double_format, &x);
    real.exponent += count < -FAR ? -FAR : count > FAR ? FAR : count;
    __pack_real(&__long_double_format, real, 0, &x);
    return x;
}

long double ldexpl(long double x, int count) { return scalbnl(x, count); }

long double frexpl(long double x, int *exponent)
{
    Real real = __unpack_real(&__long_double_format, &x);
    int length = real.kind == FINITE ? __bit_length(&real) : 0;
    *exponent = length ? real.exponent + length : 0;
    return scalbnl(x, -*exponent);
}

/* From here on every number is whole. */
#define WHOLE (1 / __LDBL_EPSILON__)

long double rintl(long double x)
{
    return fabsl(x) < WHOLE ? copysignl(fabsl(x) + WHOLE - WHOLE, x) : x;
}

long double floorl(long double x)
{
    long double near = rintl(x);
    return near > x ? near - 1 : near;
}

long double ceill(long double x) { return -floorl(-x); }
long double truncl(long double x) { return x < 0 ? ceill(x) : floorl(x); }
long double fminl(long double x, long double y) { return x < y || y != y ? x : y; }
long double fmaxl(long double x, long double y) { return x > y || y != y ? x : y; }

long double roundl(long double x)
{
    long double whole = truncl(x);
    return fabsl(x - whole) >= 0.5 ? whole + copysignl(1, x) : whole;
}

long double modfl(long double x, long double *whole)
{
    *whole = truncl(x);
    return copysignl(isinf(x) ? 0 : x - *whole, x);
}

long double fmodl(long double x, long double y)
{
    if (isunordered(x, y) || isinf(x) || y == 0)
        return isunordered(x, y) ? x + y : __undefined();
    if (fabsl(x) < fabsl(y))
        return x;
    int place, last;
    long double rest = frexpl(fabsl(x), &place), divisor = frexpl(fabsl(y), &last);
    for (;; place--, rest *= 2) {
        if (rest >= divisor)
            rest -= divisor;
        if (place == last)
            return copysignl(scalbnl(rest, last), x);
    }
}

/* Long-hand. `rest` is what the square still lacks, over twice the next bit. */
long double sqrtl(long double x)
{
    if (!(x > 0) || isinf(x))
        return x < 0 ? __undefined() : x;
    int exponent;
    long double rest = frexpl(x, &exponent), root = 1, bit = 0.5;
    rest = (exponent & 1 ? rest * 2 : rest * 4) - 1;
    for (; bit >= __LDBL_EPSILON__; bit /= 2, rest *= 2) {
        if (rest - root >= bit / 2) {
            rest = rest - root - bit / 2;
            root += bit;
        }
    }
    return scalbnl(rest > root ? root + __LDBL_EPSILON__ : root, (exponent - 1) >> 1);
}
