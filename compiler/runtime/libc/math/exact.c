/* The functions whose results are exact: signs, exponents, whole parts and remainders. */
#include "pairs.h"
#include <errno.h>
#include <stdlib.h>

#define LEADING_BIT (1ull << 52)

double __undefined(void)
{
    errno = EDOM;
    return NAN;
}

double __out_of_range(double result)
{
    errno = ERANGE;
    return result;
}

double fabs(double x) { return FROM_BITS(BITS(x) & ~SIGN); }
double copysign(double x, double y) { return FROM_BITS((BITS(x) & ~SIGN) | (BITS(y) & SIGN)); }
double fmin(double x, double y) { return x < y || y != y ? x : y; }
double fmax(double x, double y) { return x > y || y != y ? x : y; }
double fdim(double x, double y) { return x <= y ? 0 : x - y; }
double nan(const char *payload) { return NAN; }

double frexp(double x, int *exponent)
{
    *exponent = 0;
    if (x == 0 || !isfinite(x))
        return x;
    int is_tiny = fabs(x) < 0x1p-1022;
    Bits bits = BITS(is_tiny ? x * 0x1p64 : x);
    *exponent = (int)(bits >> 52 & 0x7ff) - 1022 - 64 * is_tiny;
    return FROM_BITS((bits & (SIGN | (LEADING_BIT - 1))) | 1022ull << 52);
}

static double power_of_two(int exponent) { return FROM_BITS((Bits)(exponent + 1023) << 52); }

double scalbn(double x, int count)
{
    if (count > -1023 && count < 1024 && isnormal(x * power_of_two(count)))
        return x * power_of_two(count);
    if (x == 0 || !isfinite(x))
        return x;
    int exponent;
    x = frexp(x, &exponent);
    exponent += count < -4000 ? -4000 : count > 4000 ? 4000 : count;
    exponent = exponent < -1100 ? -1100 : exponent > 1100 ? 1100 : exponent;
    /* Only the second step rounds. */
    x = x * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
    return x == 0 || isinf(x) ? __out_of_range(x) : x;
}

double ldexp(double x, int count) { return scalbn(x, count); }

int ilogb(double x)
{
    int exponent;
    frexp(x, &exponent);
    if (x != 0 && isfinite(x))
        return exponent - 1;
    errno = EDOM;
    return isinf(x) ? 2147483647 : FP_ILOGB0;
}

double logb(double x) { return x == 0 ? -HUGE_VAL : isfinite(x) ? ilogb(x) : x * x; }

double nextafter(double x, double goal)
{
    if (x == goal || isunordered(x, goal))
        return x == x ? goal : x;
    if (x == 0)
        return copysign(0x1p-1074, goal);
    x = FROM_BITS(BITS(x) + ((x < goal) == (x > 0) ? 1 : -1));
    return isnormal(x) ? x : __out_of_range(x);
}

double trunc(double x)
{
    int exponent = (int)(BITS(x) >> 52 & 0x7ff) - 1023;
    if (exponent >= 52)
        return x;
    return FROM_BITS(BITS(x) & (exponent < 0 ? SIGN : -(LEADING_BIT >> exponent)));
}

double floor(double x)
{
    double whole = trunc(x);
    return whole > x ? whole - 1 : whole;
}

double ceil(double x) { return -floor(-x); }

double round(double x)
{
    double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}

double rint(double x) { return fabs(x) < 0x1p52 ? copysign(fabs(x) + 0x1p52 - 0x1p52, x) : x; }
double nearbyint(double x) { return rint(x); }
long lround(double x) { return round(x); }
long lrint(double x) { return rint(x); }
long long llround(double x) { return round(x); }
long long llrint(double x) { return rint(x); }

double modf(double x, double *whole)
{
    *whole = trunc(x);
    return copysign(isinf(x) ? 0 : x - *whole, x);
}

static Bits significand_of(double x, int *exponent)
{
    return (BITS(frexp(x, exponent)) & (LEADING_BIT - 1)) | LEADING_BIT;
}

double fmod(double x, double y)
{
    if (isunordered(x, y))
        return x + y;
    if (isinf(x) || y == 0)
        return __undefined();
    if (fabs(x) < fabs(y))
        return x;
    int place, last;
    Bits rest = significand_of(x, &place), divisor = significand_of(y, &last);
    for (;; place--, rest <<= 1) {
        if (rest >= divisor)
            rest -= divisor;
        if (place == last)
            return copysign(scalbn((long long)rest, last - 53), x);
    }
}

double remainder(double x, double y)
{
    /* Modulo twice the divisor, which tells whether the quotient is odd. */
    double step = fabs(y), rest = fabs(fmod(x, 2 * step));
    int is_odd = rest >= step;
    rest -= is_odd ? step : 0;
    if (rest > step - rest || (rest == step - rest && is_odd))
        rest -= step;
    return signbit(x) ? -rest : rest;
}

#if defined __riscv && __riscv_flen < 64
/* Long-hand, a bit at a time. No root is exactly halfway between two doubles. */
static double __square_root(double x)
{
    if (x == 0 || !isfinite(x))
        return x;
    int exponent;
    Bits rest = significand_of(x, &exponent), root = 0;
    rest <<= --exponent & 1;
    for (Bits bit = LEADING_BIT << 1; bit; bit >>= 1) {
        rest <<= 1;
        if (rest >= 2 * root + bit) {
            rest -= 2 * root + bit;
            root += bit;
        }
    }
    return FROM_BITS(((Bits)((exponent >> 1) + 1022) << 52) + ((root + 1) >> 1));
}
#else
INTERNAL double __square_root(double);
#endif

double sqrt(double x) { return x < 0 ? __undefined() : __square_root(x); }
