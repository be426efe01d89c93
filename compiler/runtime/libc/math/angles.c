/* The trigonometric functions and their inverses. */
#include "pairs.h"

/* The binary digits of 2 / pi, after three words of zeros. */
static const unsigned two_over_pi[] = {
    0, 0, 0,
    0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab, 0xf0cfbc20, 0x9af4361d,
};

/* Multiplies by 2 / pi in integers, leaving out the digits that only add whole turns. The top two
   bits of the product are the quadrant. */
static Pair reduce_large(double x, int *quadrant)
{
    enum { WORDS = 7 };
    int exponent;
    Bits significand = (long long)(frexp(x, &exponent) * 0x1p53);
    unsigned first_bit = exponent - 53 - 2 + 96, product[WORDS] = {0};
    for (int half = 0; half < 2; half++) {
        Bits carry = 0, factor = (unsigned)(significand >> 32 * half);
        for (int i = WORDS - 1; i >= half; i--, carry >>= 32) {
            const unsigned *at = two_over_pi + first_bit / 32 + i;
            unsigned digits = ((Bits)at[0] << 32 | at[1]) >> (32 - first_bit % 32);
            product[i - half] = carry += factor * digits + product[i - half];
        }
    }
    *quadrant = (product[0] + (1u << 29)) >> 30;
    Pair rest = PAIR((int)(product[0] - ((unsigned)*quadrant << 30)) * 0x1p-30);
    double weight = 0x1p-62;
    for (int i = 1; i < WORDS - 1; i++, weight *= 0x1p-32)
        rest = __plus(rest, PAIR(product[i] * weight));
    return __times(rest, HALF_PI);
}

/* Takes the nearest multiple of a right angle from a positive one. */
static Pair reduce(double x, int *quadrant)
{
    if (x >= 0x1p20)
        return reduce_large(x, quadrant);
    double count = *quadrant = x * M_2_PI + 0.5;
    if (!count)
        return PAIR(x);
    /* Half of pi, in parts so short that their multiples are exact. */
    Pair rest = __sum(x - count * 0x1.921fb544p+0, -count * 0x1.0b4611a6p-34);
    return __minus(rest, (Pair){count * 0x1.3198a2ep-69, count * 0x1.b839a252049c1p-104});
}

Pair __sine(Pair angle, int quadrant)
{
    static const double odd[] = {
        -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800, 1. / 6227020800,
        -1. / 1307674368000, 1. / 355687428096000,
    };
    static const double even[] = {
        1. / 24, -1. / 720, 1. / 40320, -1. / 3628800, 1. / 479001600, -1. / 87178291200,
        1. / 20922789888000, -1. / 6402373705728000,
    };
    double x = angle.high, square = x * x;
    Pair result;
    if (quadrant & 1) {
        result = __sum(1, -square / 2);
        double rest = square * square * SERIES(square, even) - x * angle.low;
        result = __sum(result.high, result.low - __product(x, x).low / 2 + rest);
    } else {
        result = __sum(x, angle.low * (1 - square / 2) + x * square * SERIES(square, odd));
    }
    return quadrant & 2 ? TIMES(result, -1) : result;
}

static double without_value(double x) { return x == x ? __undefined() : x; }

double sin(double x)
{
    if (x == 0 || !isfinite(x))
        return x == 0 ? x : without_value(x);
    int quadrant;
    Pair angle = reduce(fabs(x), &quadrant);
    return __sine(angle, quadrant + (x < 0 ? 2 : 0)).high;
}

double cos(double x)
{
    if (!isfinite(x))
        return without_value(x);
    int quadrant;
    Pair angle = reduce(fabs(x), &quadrant);
    return __sine(angle, quadrant + 1).high;
}

double tan(double x)
{
    if (fabs(x) < 0x1p-30 || !isfinite(x))
        return isfinite(x) ? x : without_value(x);
    int quadrant;
    Pair angle = reduce(fabs(x), &quadrant);
    return __over(__sine(angle, quadrant + (x < 0 ? 2 : 0)), __sine(angle, quadrant + 1)).high;
}

void sincos(double x, double *sine, double *cosine)
{
    *sine = sin(x);
    *cosine = cos(x);
}

/* The angle of a slope from 0 to 1: that of the nearest eighth, and a series for the rest. */
static Pair gentle_angle(Pair slope)
{
    static const Pair eighths[] = {
        {0, 0},
        {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
        {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
        {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
        {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
        {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
        {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
        {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
        {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
    };
    static const double terms[] = {-1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13, -1. / 15};
    int index = slope.high * 8 + 0.5;
    Pair near = PAIR(index / 8.), rest = slope;
    if (index)
        rest = __over(__minus(slope, near), __plus(PAIR(1), __times(slope, near)));
    double square = rest.high * rest.high;
    rest.low += rest.high * square * SERIES(square, terms);
    return __plus(eighths[index], rest);
}

/* Neither is negative, nor are both zero. */
static double angle_of(Pair up, Pair along, int is_backwards)
{
    Pair angle = up.high <= along.high ? gentle_angle(__over(up, along))
                                       : __minus(HALF_PI, gentle_angle(__over(along, up)));
    return is_backwards ? __minus(TIMES(HALF_PI, 2), angle).high : angle.high;
}

double atan2(double y, double x)
{
    if (isunordered(x, y))
        return x + y;
    double up = fabs(y), along = y == 0 ? 1 : fabs(x);
    if (isinf(x) || isinf(y)) {
        up = isinf(y) != 0;
        along = isinf(x) != 0;
    }
    double slope = up / along;
    if (slope == 0 && up != 0 && !signbit(x))
        return __out_of_range(copysign(0, y));
    if (slope < 0x1p-60 || slope > 0x1p60)
        return copysign(slope > 1 ? M_PI_2 : signbit(x) ? M_PI : slope, y);
    int power;
    up = frexp(up, &power);
    return copysign(angle_of(PAIR(up), PAIR(scalbn(along, -power)), signbit(x)), y);
}

double atan(double x) { return atan2(x, 1); }

static Pair other_side(double x) { return __root(__minus(PAIR(1), __product(x, x))); }

double asin(double x)
{
    if (!(fabs(x) <= 1))
        return without_value(x);
    return fabs(x) < 0x1p-30 ? x : copysign(angle_of(PAIR(fabs(x)), other_side(x), 0), x);
}

double acos(double x)
{
    return fabs(x) <= 1 ? angle_of(other_side(x), PAIR(fabs(x)), x < 0) : without_value(x);
}
