/* Exponentials, logarithms, powers, and the hyperbolic functions that are made of them. */
#include "pairs.h"

#define ONE PAIR(1)

/* e to the x, less 1, for an x within half of ln 2. */
static Pair small_growth(Pair x)
{
    static const double terms[] = {
        1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800,
        1. / 39916800, 1. / 479001600, 1. / 6227020800, 1. / 87178291200, 1. / 1307674368000,
    };
    Pair square = __product(x.high, x.high), sum = __sum(x.high, square.high / 2);
    double rest = square.high * x.high * SERIES(x.high, terms);
    return __sum(sum.high, sum.low + square.low / 2 + x.low * (1 + sum.high) + rest);
}

Pair __exponential(Pair x, int *power)
{
    /* The first part is short, so that its multiples are exact. */
    const double ln_2_high = 0x1.62e42fefa0000p-1, ln_2_low = 0x1.cf79abc9e3b3ap-40;
    if (fabs(x.high) > 2000)
        x = PAIR(copysign(2000, x.high));
    *power = x.high * M_LOG2E + (x.high < 0 ? -0.5 : 0.5);
    Pair growth = small_growth(__sum(x.high - *power * ln_2_high, x.low - *power * ln_2_low));
    return __plus(ONE, growth);
}

static double exp_of(Pair x, int doublings)
{
    int power;
    double fraction = __exponential(x, &power).high;
    return scalbn(fraction, power + doublings);
}

/* e to the x, less 1, for an x within 100. */
static Pair growth_of(double x)
{
    if (fabs(x) < 0.34)
        return small_growth(PAIR(x));
    int power;
    Pair fraction = __exponential(PAIR(x), &power);
    double scale = scalbn(1, power);
    return __minus(TIMES(fraction, scale), ONE);
}

double exp(double x) { return isfinite(x) ? exp_of(PAIR(x), 0) : x < 0 ? 0 : x; }

double exp2(double x)
{
    if (!(fabs(x) < 2000))
        return exp(x);
    int whole = x;
    return exp_of(__times(PAIR(x - whole), LN_2), whole);
}

double expm1(double x) { return x == 0 ? x : x < -100 ? -1 : x < 100 ? growth_of(x).high : exp(x); }

/* ln((1 + s) / (1 - s)), which is 2 (s + s^3 / 3 + s^5 / 5 + ...). */
static Pair odd_series(Pair s)
{
    static const double terms[] = {
        1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17, 1. / 19, 1. / 21, 1. / 23,
        1. / 25, 1. / 27,
    };
    Pair square = __times(s, s), factor = __sum(1. / 3, square.high * SERIES(square.high, terms));
    factor.low += 0x1.5555555555555p-56; /* What 1. / 3 lacks. */
    Pair half = __plus(s, __times(__times(s, square), factor));
    return TIMES(half, 2);
}

Pair __logarithm(Pair x)
{
    int power;
    double fraction = frexp(x.high, &power);
    if (fraction < M_SQRT1_2) {
        fraction *= 2;
        power--;
    }
    double low = x.low ? x.low * (fraction / x.high) : 0;
    Pair below = __sum(fraction, 1);
    below.low += low;
    Pair near_one = odd_series(__over(__sum(fraction - 1, low), below));
    return power ? __plus(__times(PAIR(power), LN_2), near_one) : near_one;
}

static double log_times(double x, Pair factor)
{
    if (x > 0 && isfinite(x))
        return x == 1 ? 0 : __times(__logarithm(PAIR(x)), factor).high;
    return x == 0 ? __out_of_range(-HUGE_VAL) : x < 0 ? __undefined() : x;
}

double log(double x) { return log_times(x, ONE); }
double log2(double x) { return log_times(x, (Pair){M_LOG2E, 0x1.777d0ffda0d24p-56}); }
double log10(double x) { return log_times(x, (Pair){M_LOG10E, 0x1.95355baaafad3p-57}); }

double log1p(double x)
{
    if (fabs(x) < 0x1p-54)
        return x;
    return x > -1 && x < 0x1p100 ? __logarithm(__sum(1, x)).high : log(1 + x);
}

double pow(double x, double y)
{
    if (y == 0 || x == 1)
        return 1;
    if (isunordered(x, y))
        return x + y;
    double size = fabs(x);
    if (isinf(y))
        return size == 1 ? 1 : (size > 1) == (y > 0) ? HUGE_VAL : 0;
    int is_whole = trunc(y) == y;
    double sign = signbit(x) && is_whole && trunc(y / 2) != y / 2 ? -1 : 1;
    if (x == 0)
        return y < 0 ? __out_of_range(sign * HUGE_VAL) : sign * 0;
    if (isinf(x))
        return sign * (y < 0 ? 0 : size);
    if (x < 0 && !is_whole)
        return __undefined();
    if (y == 2 && isnormal(x * x))
        return x * x;
    y = fabs(y) < 0x1p100 ? y : copysign(0x1p100, y);
    return sign * exp_of(__times(__logarithm(PAIR(size)), PAIR(y)), 0);
}

double cbrt(double x)
{
    if (x == 0 || !isfinite(x))
        return x;
    return copysign(exp_of(__over(__logarithm(PAIR(fabs(x))), PAIR(3)), 0), x);
}

double hypot(double x, double y)
{
    if (!isfinite(x) || !isfinite(y))
        return isinf(x) || isinf(y) ? HUGE_VAL : x + y;
    double large = fmax(fabs(x), fabs(y)), small = fmin(fabs(x), fabs(y));
    if (small <= large * 0x1p-60)
        return large;
    int power;
    large = frexp(large, &power);
    small = scalbn(small, -power);
    return scalbn(__root(__plus(__product(large, large), __product(small, small))).high, power);
}

double sinh(double x)
{
    if (x == 0 || !isfinite(x) || fabs(x) < 0x1p-30)
        return x;
    if (fabs(x) > 30)
        return copysign(exp_of(PAIR(fabs(x)), -1), x);
    Pair growth = growth_of(fabs(x));
    return copysign(__plus(growth, __over(growth, __plus(growth, ONE))).high / 2, x);
}

double cosh(double x)
{
    if (!(fabs(x) < 30))
        return isfinite(x) ? exp_of(PAIR(fabs(x)), -1) : fabs(x);
    Pair whole = __plus(growth_of(fabs(x)), ONE);
    return __plus(whole, __over(ONE, whole)).high / 2;
}

double tanh(double x)
{
    if (!(fabs(x) > 0x1p-30))
        return x;
    Pair growth = growth_of(2 * fmin(fabs(x), 30));
    return copysign(__over(growth, __plus(growth, PAIR(2))).high, x);
}

/* ln(x + sqrt(x^2 + term)), for a positive x. */
static double area(double x, double term)
{
    if (x > 0x1p40)
        return isinf(x) ? x : __plus(__logarithm(PAIR(x)), LN_2).high;
    return __logarithm(__plus(PAIR(x), __root(__plus(__product(x, x), PAIR(term))))).high;
}

double asinh(double x) { return fabs(x) > 0x1p-30 ? copysign(area(fabs(x), 1), x) : x; }
double acosh(double x) { return x >= 1 ? area(x, -1) : x < 1 ? __undefined() : x; }

double atanh(double x)
{
    if (fabs(x) >= 1)
        return fabs(x) == 1 ? __out_of_range(x * HUGE_VAL) : __undefined();
    return fabs(x) > 0x1p-30 ? __logarithm(__over(__sum(1, x), __sum(1, -x))).high / 2 : x;
}
