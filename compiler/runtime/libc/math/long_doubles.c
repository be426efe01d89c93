/* The few functions for long double: its sign and its exponent. */
#include "../stdlib/real.h"
#include <math.h>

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
